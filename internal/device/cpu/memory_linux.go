package cpu

import (
	"math"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

var memoryLimit = sync.OnceValue(func() int {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return math.MaxInt
	}
	return int(info.Totalram+info.Totalswap) * int(info.Unit)
})

// preferHugePages spares the matrix products most of their TLB misses.
func preferHugePages(block []byte) {
	const hugePage = 2 << 20
	if len(block) >= hugePage {
		toPage := -uintptr(unsafe.Pointer(&block[0])) % uintptr(os.Getpagesize())
		_ = unix.Madvise(block[toPage:], unix.MADV_HUGEPAGE) // Only a hint.
	}
}
