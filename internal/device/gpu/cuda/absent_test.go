//go:build !(match3_cuda && cgo)

package cuda

import (
	"strings"
	"testing"
)

func TestOpenSaysHowToGetCUDASupport(t *testing.T) {
	c, err := Open(0)
	if c != nil || err == nil || !strings.Contains(err.Error(), "no CUDA support; run `make toolchain` and `make`") {
		t.Errorf("Open(0) = %v, %v", c, err)
	}
}
