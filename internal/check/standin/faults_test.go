package standin_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device/gpu/cuda"
)

// The tests here plant faults, so they run in a child on the stand-in even where there is a GPU.

const (
	illegal    = "(CUDA_ERROR_ILLEGAL_ADDRESS)"
	misaligned = "(CUDA_ERROR_MISALIGNED_ADDRESS)"
	failed     = "(CUDA_ERROR_LAUNCH_FAILED)"
)

// accessors are kernels that touch memory at the offset in their argument.
var accessors = header + `
.func (.param .b64 result) escape(.param .b64 callers) {
	.local .u32 mine; .reg .b64 %d; .reg .pred %p;
	ld.param.b64 %d, [callers]; setp.eq.b64 %p, %d, 0; @%p cvta.local.u64 %d, mine; st.param.b64 [result], %d; ret;
}` +
	kernel("store", "", "add.s64 %d0, %out, %wide; st.volatile.global.u32 [%d0], 1;") +
	kernel("load4", "", "add.s64 %d0, %out, %wide; ld.global.nc.v4.f32 {%f0, %f1, %f2, %f3}, [%d0];") +
	kernel("count", "", "add.s64 %d0, %out, %wide; red.add.u32 [%d0], 1;") +
	kernel("masked", "", "and.b64 %d0, %out, %wide; ld.global.u32 %r0, [%d0];") +
	kernel("shared", "", `.shared .align 8 .b8 first[20], second[20];
		st.shared.u32 [second], 0; mov.u32 %r0, first; add.s32 %r0, %r0, %n; st.shared.u64 [%r0], 1;`) +
	kernel("loosely_aligned", "", `.shared .align 4 .b8 loose[16]; .shared .align 16 .b8 tight[16];
		mov.u32 %r0, loose; setp.eq.u32 %p0, %n, 16; @%p0 mov.u32 %r0, tight; st.shared.v4.u32 [%r0], {0, 0, 0, 0};`) +
	kernel("local", "", ".local .align 4 .b8 depot[16]; mov.u64 %d0, depot; add.s64 %d0, %d0, %wide; st.local.u32 [%d0], 1;") +
	kernel("generic", "", ".shared .align 4 .b8 s[16]; cvta.shared.u64 %d0, s; add.s64 %d0, %d0, %wide; st.u32 [%d0], 1;") +
	kernel("returned", "", `.local .u32 l; cvta.local.u64 %d0, l; and.b64 %d0, %d0, %wide;
		{ .param .b64 a, b; st.param.b64 [a], %d0; call (b), escape, (a); ld.param.b64 %d0, [b]; } st.u32 [%d0], 1;`) +
	kernel("stale_shared", "", `.shared .u32 s; cvta.shared.u64 %d0, s; atom.global.exch.b64 %d1, [%out], %d0;
		and.b64 %d1, %d1, %wide; setp.ne.b64 %p0, %d1, 0; selp.b64 %d0, %d1, %d0, %p0; st.u32 [%d0], 1;`) +
	kernel("stale_local", "", `.local .u32 l; cvta.local.u64 %d0, l; atom.global.exch.b64 %d1, [%out], %d0;
		and.b64 %d1, %d1, %wide; setp.ne.b64 %p0, %d1, 0; selp.b64 %d0, %d1, %d0, %p0; st.u32 [%d0], 1;`)

// fault is a kernel that passes with one argument and fails with another.
type fault struct {
	kernel        string
	good, bad     int64
	message, code string
}

func checkFaults(t *testing.T, source string, blocks, threads int, faults []fault) {
	for _, f := range faults {
		t.Run(fmt.Sprint(f.kernel, f.bad), func(t *testing.T) {
			d := open(t, source)
			devicetest.Check(t, d.launch(f.kernel, blocks, threads, uint64(d.zeros(10)), uint64(f.good)))
			err := d.launch(f.kernel, blocks, threads, uint64(d.zeros(10)), uint64(f.bad))
			wantError(t, err, f.message, "in "+f.kernel+" at PTX line ", f.code)
		})
	}
}

func TestBadAccessesAreCaught(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	checkFaults(t, accessors, 2, 1, []fault{
		{"store", 36, 40, "out-of-bounds global access: 4 bytes at offset 40 of an allocation, which has 40", illegal},
		{"store", 0, -4, "out-of-bounds global access: 4 bytes at offset -4", illegal},
		{"store", 0, 1 << 32, "out-of-bounds global access: 4 bytes at offset 4294967296", illegal},
		{"load4", 16, 32, "out-of-bounds global access: 16 bytes at offset 32", illegal},
		{"count", 36, 40, "out-of-bounds global access: 4 bytes at offset 40", illegal},
		{"masked", -1, 0, "global access of 4 bytes at 0, which belongs to nothing", illegal},
		{"masked", -1, all32, "global access of 4 bytes at 0x100, which belongs to nothing", illegal},
		{"store", 4, 2, "misaligned global access: 4 bytes at offset 2", misaligned},
		{"load4", 16, 8, "misaligned global access: 16 bytes at offset 8", misaligned},
		{"shared", 8, 16, "out-of-bounds shared access: 8 bytes at offset 16 of first, which has 20", illegal},
		{"shared", 0, -8, "out-of-bounds shared access: 8 bytes at offset -8 of first", illegal},
		{"shared", 8, 4, "misaligned shared access: 8 bytes at offset 4 of first", misaligned},
		{"loosely_aligned", 16, 4, "16 bytes at offset 0 of loose, which is aligned to 4", misaligned},
		{"generic", 12, 16, "out-of-bounds shared access: 4 bytes at offset 16 of s", illegal},
		{"local", 12, 16, "out-of-bounds local access: 4 bytes at offset 16 of depot, which has 16", illegal},
		{"local", 4, 1, "misaligned local access: 4 bytes at offset 1 of depot", misaligned},
		{"returned", -1, 0, "use after free: local access to a function that has returned", illegal},
		{"stale_shared", 0, -1, "use after free: shared access to another block's memory", illegal},
		{"stale_local", 0, -1, "use after free: local access to another thread's memory", illegal},
	})
}

func TestUseAfterFreeIsCaught(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	d, owner := open(t, accessors), open(t, accessors)
	p := owner.zeros(1)
	devicetest.Check(t, d.launch("store", 1, 1, uint64(p), 0))
	devicetest.Check(t, owner.Close())
	d.zeros(1) // must not take the freed address
	wantError(t, d.launch("store", 1, 1, uint64(p), 0), "use after free: global access to freed memory", illegal)
}

func TestAFaultSticksUntilTheContextIsClosed(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	d := open(t, accessors)
	p := d.zeros(1)
	wantError(t, d.launch("store", 1, 1, uint64(p), 4), illegal)
	_, err := d.Alloc(4)
	for _, err := range []error{err, d.Sync(), d.Zero(p, 4), d.Download(make([]byte, 4), p), d.Close()} {
		wantError(t, err, "offset 4", illegal)
	}
	if got := open(t, accessors).run("store", 1, 1, 0); got[0] != 1 {
		t.Errorf("a new context computed %v", got)
	}
}

func TestDivergenceIsCaught(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	const split = "setp.lt.u32 %p0, %t, %n;"
	source := header +
		kernel("skips", "", split+"@%p0 bar.sync 0;") +
		kernel("parts", "", split+"@%p0 bar.sync 0;\n@!%p0 bar.sync 0;") +
		kernel("half_shuffles", "", split+"@%p0 shfl.sync.bfly.b32 %r0, %t, 1, 31, -1; bar.sync 0;") +
		kernel("mixed", "", split+"@%p0 shfl.sync.bfly.b32 %r0, %t, 1, 31, -1; @!%p0 vote.sync.ballot.b32 %r0, %p0, -1;") +
		kernel("outside", "", "bar.warp.sync %n;") +
		kernel("traps", "", "setp.eq.u32 %p0, %t, %n; @%p0 trap;")
	checkFaults(t, source, 1, 64, []fault{
		{"skips", 64, 32, "divergent barrier: thread (32,0,0) has exited", failed},
		{"parts", 64, 16, "divergent barrier: thread (16,0,0) waits at line", failed},
		{"half_shuffles", 32, 16, "divergent warp: shfl.sync.bfly.b32 waits for lanes of mask 0xffffffff", failed},
		{"mixed", 32, 16, "divergent warp: vote.sync.ballot.b32 waits", failed},
		{"outside", -1, -2, "lane 0 is not in its own mask 0xfffffffe", failed},
		{"traps", 64, 5, "block (0,0,0), thread (5,0,0)", failed},
	})
}

func TestWhatWasNeverWrittenIsPoison(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	// With the argument 0 each skips the step that would give it the value 7.
	bodies := map[string]string{
		"register":    "@%p0 mov.u32 %r0, 7;",
		"float":       "@%p0 mov.b32 %f0, 7; mov.b32 %r0, %f0;",
		"local":       ".local .u32 l; @%p0 st.local.u32 [l], 7; ld.local.u32 %r0, [l];",
		"shared":      ".shared .u32 s; @%p0 st.shared.u32 [s], 7; ld.shared.u32 %r0, [s]; st.shared.u32 [s], 7;",
		"quotient":    "div.u32 %r0, 7, %n;",
		"remainder":   "mul.lo.u32 %r1, %n, 8; rem.u32 %r0, 7, %r1;",
		"absent_lane": "selp.u32 %r1, 0, 1, %p0; shfl.sync.idx.b32 %r0, 7, %r1, 31, -1;",
	}
	for name, body := range bodies {
		t.Run(name, func(t *testing.T) {
			d := open(t, header+kernel("k", "", "setp.ne.u32 %p0, %n, 0;"+body+"st.volatile.global.u32 [%out], %r0;"))
			if written, unwritten := d.run("k", 2, 1, 1)[0], d.run("k", 2, 1, 0)[0]; written != 7 || unwritten != poison {
				t.Errorf("read %#x when written and %#x when not", written, unwritten)
			}
		})
	}
	d := open(t, accessors)
	p, err := d.Alloc(12)
	devicetest.Check(t, err)
	devicetest.Check(t, d.Zero(p, 4))
	if got := d.words(p, 3); !slices.Equal(got, []uint32{0, poison, poison}) {
		t.Errorf("partly cleared global memory holds %#x", got)
	}
}

func TestLaunchesPastTheLimitsAreRefused(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	d := open(t, header+kernel("free", "", "")+kernel("bounded", ".maxntid 128, 1, 1", "")+kernel("exact", ".reqntid 8, 4", "")+
		kernel("full", "", ".shared .b8 a[49152]; st.shared.u8 [a], 0;")+
		kernel("overfull", "", ".shared .b8 a[49152], b[1]; st.shared.u8 [a], 0; st.shared.u8 [b], 0;"))
	type size = [3]int
	type launch struct {
		kernel      string
		grid, block size
	}
	one := size{1}
	for _, c := range []struct {
		good, bad launch
		message   string
	}{
		{launch{"free", size{1, 65535}, one}, launch{"free", size{1, 65536}, one}, "the grid is outside the limit"},
		{launch{"free", size{1, 1, 65535}, one}, launch{"free", size{1, 1, 65536}, one}, "the grid is outside the limit"},
		{launch{"free", one, size{1024}}, launch{"free", one, size{1025}}, "the block is outside the limit"},
		{launch{"free", one, size{32, 32}}, launch{"free", one, size{32, 33}}, "the block is outside the limit"},
		{launch{"free", one, size{1, 1, 64}}, launch{"free", one, size{1, 1, 65}}, "the block is outside the limit"},
		{launch{"bounded", one, size{64, 2}}, launch{"bounded", one, size{43, 3}}, "over the launch bound of 128 threads"},
		{launch{"exact", one, size{8, 4}}, launch{"exact", one, size{4, 8}}, "not the required 8 x 4 x 1"},
		{launch{"full", one, one}, launch{"overfull", one, one}, "49153 bytes of shared memory are over the limit"},
	} {
		_, err := d.capture(c.bad.kernel, c.bad.grid, c.bad.block, 0, 0)
		wantError(t, err, c.message, "(CUDA_ERROR_INVALID_VALUE)")
		graph, err := d.capture(c.good.kernel, c.good.grid, c.good.block, 0, 0)
		devicetest.Check(t, err)
		devicetest.Check(t, graph.Launch())
		devicetest.Check(t, d.Sync())
	}
}

func TestOnlyTranslatedImagesLoad(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	fatbin, err := os.ReadFile("../../../kernels/gen/match3.fatbin")
	devicetest.Check(t, err)
	d := open(t, accessors)
	_, err = d.Load(string(fatbin))
	devicetest.Check(t, err)
	fatbin[len(fatbin)-1] ^= 1
	for _, image := range []string{string(fatbin), strings.Replace(accessors, "[%d0], 1", "[%d0], 2", 1)} {
		_, err = d.Load(image)
		wantError(t, err, "not one whose PTX was translated", "(CUDA_ERROR_INVALID_IMAGE)")
	}
}

func TestWorkWaitsForASynchronizeAndIsCounted(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	d := open(t, accessors)
	p := d.zeros(1)
	graph, err := d.capture("count", [3]int{1}, [3]int{1}, uint64(p), 0)
	devicetest.Check(t, err)
	want := func(copies, kernels, graphs int64) {
		t.Helper()
		got, _ := standin.Counts()
		if n, ok := standin.Copies(); !ok || n != copies || got.KernelLaunches != kernels || got.GraphLaunches != graphs {
			t.Errorf("counted %+v, want %d copies, %d kernels and %d graphs", got, copies, kernels, graphs)
		}
	}
	devicetest.Check(t, graph.Launch())
	devicetest.Check(t, graph.Launch())
	want(0, 0, 2)
	devicetest.Check(t, d.Sync())
	want(0, 2, 2)
	devicetest.Check(t, d.Upload(p, []byte{1}))
	want(1, 2, 2)
	d.words(p, 1)
	want(2, 2, 2)
	if traffic := d.Traffic(); traffic != (cuda.Traffic{Uploads: 1, Downloads: 1, Bytes: 5, GraphLaunches: 2}) {
		t.Errorf("the context counted %+v", traffic)
	}
}
