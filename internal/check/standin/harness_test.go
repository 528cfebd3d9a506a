package standin_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device/gpu/cuda"
)

func TestMain(m *testing.M) { standin.Main(m) }

const (
	header = ".version 7.0\n.target sm_75\n.address_size 64\n"
	poison = 0x7ffda5a5
)

// kernel wraps a body in a kernel of two parameters. The body starts with %out pointing at 32-bit
// words, %mine at the one for its thread, the thread's number in %t and the argument in %n and
// %wide. It has the registers %p<4>, %r<8>, %d<8> and %f<4>.
func kernel(name, bounds, body string) string {
	return fmt.Sprintf(`
.visible .entry %s(.param .u64 out, .param .u64 n) %s {
	.reg .pred %%p<4>; .reg .b32 %%r<8>, %%t, %%n; .reg .b64 %%d<8>, %%out, %%mine, %%wide; .reg .f32 %%f<4>;
	ld.param.u64 %%out, [out]; ld.param.u64 %%wide, [n]; cvt.u32.u64 %%n, %%wide;
	mov.u32 %%t, %%tid.x; mad.wide.u32 %%mine, %%t, 4, %%out;
	%s
	ret;
}
`, name, bounds, body)
}

// card is an open context with one module.
type card struct {
	*cuda.Context
	t      *testing.T
	module *cuda.Module
}

// open loads PTX in a context that lasts as long as the test.
func open(t *testing.T, source string) card {
	t.Helper()
	standin.Require(t)
	standin.Admit(t, source)
	c, err := cuda.Open(0)
	devicetest.Check(t, err)
	t.Cleanup(func() { _ = c.Close() }) // after a planted fault it repeats the fault
	module, err := c.Load(source)
	devicetest.Check(t, err)
	return card{c, t, module}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v; want one with %q", err, part)
		}
	}
}

// zeros allocates 32-bit words.
func (d card) zeros(words int) cuda.Ptr {
	d.t.Helper()
	p, err := d.Alloc(4 * words)
	devicetest.Check(d.t, err)
	devicetest.Check(d.t, d.Zero(p, 4*words))
	return p
}

func (d card) capture(name string, grid, block [3]int, args ...uint64) (*cuda.Graph, error) {
	d.t.Helper()
	k, err := d.module.Kernel(name)
	devicetest.Check(d.t, err)
	return d.NewGraph([]cuda.Launch{{Kernel: k, Grid: grid, Block: block, Args: args}})
}

// launch runs a kernel to its end.
func (d card) launch(name string, blocks, threads int, args ...uint64) error {
	d.t.Helper()
	graph, err := d.capture(name, [3]int{blocks}, [3]int{threads}, args...)
	devicetest.Check(d.t, err)
	devicetest.Check(d.t, graph.Launch())
	return d.Sync()
}

func (d card) words(p cuda.Ptr, count int) []uint32 {
	d.t.Helper()
	bytes := make([]byte, 4*count)
	devicetest.Check(d.t, d.Download(bytes, p))
	words := make([]uint32, count)
	_, err := binary.Decode(bytes, binary.LittleEndian, words)
	devicetest.Check(d.t, err)
	return words
}

// run launches a kernel made by kernel, and returns a word for each thread of a block.
func (d card) run(name string, blocks, threads int, n uint64) []uint32 {
	d.t.Helper()
	out := d.zeros(threads)
	devicetest.Check(d.t, d.launch(name, blocks, threads, uint64(out), n))
	return d.words(out, threads)
}
