package standin_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/gpu/cuda"
)

const mma = "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%f0, %f1, %f2, %f3}, {%r0, %r1, %r2, %r3}, {%r4, %r5}, {%f0, %f1, %f2, %f3};"

// fragments is one lane's record for the kernel `product`, which replaces C with D.
type fragments struct {
	A [8]uint16
	B [4]uint16
	_ [2]uint32
	C [4]float32
}

var tensorKernels = strings.Replace(header, "sm_75", "sm_80", 1) +
	kernel("product", "", `mad.wide.u32 %d0, %t, 48, %out;
		ld.global.v4.b32 {%r0, %r1, %r2, %r3}, [%d0]; ld.global.v2.b32 {%r4, %r5}, [%d0+16];
		ld.global.v4.f32 {%f0, %f1, %f2, %f3}, [%d0+32]; `+mma+` st.global.v4.f32 [%d0+32], {%f0, %f1, %f2, %f3};`) +
	kernel("round", "", "mov.b64 {%f1, %f0}, %wide; cvt.rn.bf16x2.f32 %r0, %f0, %f1; st.global.u32 [%mine], %r0;") +
	kernel("one_exits", "", "setp.eq.u32 %p0, %t, %n; @%p0 ret; "+mma) +
	kernel("one_strays", "", "setp.eq.u32 %p0, %t, %n; @%p0 "+mma+"\n@!%p0 "+mma) +
	kernel("one_waits", "", "setp.eq.u32 %p0, %t, %n; @!%p0 "+mma+" bar.sync 0;")

// openTensor opens the stand-in or a card that has bf16. For an older card, the test runs in a child.
func openTensor(t *testing.T) (d card, here bool) {
	if open(t, header+kernel("empty", "", "")).Capability() < 80 && !standin.InChild(t) {
		return d, false
	}
	return open(t, tensorKernels), true
}

func (d card) multiply(lanes []fragments) {
	bytes := device.Cast[byte](lanes)
	p := d.zeros(len(bytes) / 4)
	devicetest.Check(d.t, d.Upload(p, bytes))
	devicetest.Check(d.t, d.launch("product", 1, len(lanes), uint64(p), 0))
	devicetest.Check(d.t, d.Download(bytes, p))
}

func bf16(x float32) uint16 { return uint16(math.Float32bits(x) >> 16) }

// The places come from the PTX manual's "Matrix Fragments for mma.m16n8k16 with floating point
// type". They are the (row, column) of each of lane 0's elements. Every four lanes go one row down
// in A and C, and one column right in B; each lane among the four goes two along the other way.
var (
	placesInA = [8][2]int{{0, 0}, {0, 1}, {8, 0}, {8, 1}, {0, 8}, {0, 9}, {8, 8}, {8, 9}}
	placesInB = [4][2]int{{0, 0}, {1, 0}, {8, 0}, {9, 0}}
	placesInC = [4][2]int{{0, 0}, {0, 1}, {8, 0}, {8, 1}}
)

func TestMMAHasTheManualsFragmentLayouts(t *testing.T) {
	d, here := openTensor(t)
	if !here {
		return
	}
	// Each of two warps has its own matrices, of whole numbers that use all of bf16's bits.
	r := rand.New(rand.NewPCG(1, 2))
	var a, b, c [2][16][16]float32
	for i := range 2 * 16 * 16 {
		warp, row, col := i/256, i/16%16, i%16
		a[warp][row][col], b[warp][row][col], c[warp][row][col] = float32(r.IntN(511)-255), float32(r.IntN(511)-255), float32(r.IntN(1<<20))
	}
	lanes, want := make([]fragments, 64), make([][4]float32, 64)
	for thread := range lanes {
		warp, group, pair, mine := thread/32, thread%32>>2, thread%4*2, &lanes[thread]
		for i, at := range placesInA {
			mine.A[i] = bf16(a[warp][at[0]+group][at[1]+pair])
		}
		for i, at := range placesInB {
			mine.B[i] = bf16(b[warp][at[0]+pair][at[1]+group])
		}
		for i, at := range placesInC {
			row, col := at[0]+group, at[1]+pair
			mine.C[i], want[thread][i] = c[warp][row][col], c[warp][row][col]
			for k := range 16 {
				want[thread][i] += a[warp][row][k] * b[warp][k][col]
			}
		}
	}
	d.multiply(lanes)
	for thread, got := range lanes {
		if got.C != want[thread] {
			t.Fatalf("thread %d has %v, want %v", thread, got.C, want[thread])
		}
	}
}

func TestMMAKeepsProductsAndSumsInSinglePrecision(t *testing.T) {
	d, here := openTensor(t)
	if !here {
		return
	}
	// Lane 0 has the first elements of A, B and C, and lane 4 those of A's and C's next row.
	lanes := make([]fragments, 32)
	lanes[0].A[0], lanes[0].B[0], lanes[0].C[0] = bf16(1+0x1p-7), bf16(1+0x1p-7), 0x1p-22
	lanes[4].A[0] = bf16(float32(math.NaN()))
	d.multiply(lanes)
	if exact, nan := lanes[0].C[0], lanes[4].C[0]; exact != 1+0x1p-6+0x1p-14+0x1p-22 || nan == nan {
		t.Errorf("got %x and %v", exact, nan)
	}
}

// The manual puts the first source in the upper half, and .rn rounds a tie to the even value.
func TestRoundingToBF16(t *testing.T) {
	d, here := openTensor(t)
	if !here {
		return
	}
	for sources, want := range map[uint64]uint32{
		0x3f800000_c0000000: 0x3f80_c000,
		0x3f807fff_3f808001: 0x3f80_3f81, // on both sides of a tie
		0x3f808000_bf818000: 0x3f80_bf82, // ties
		0x7f7fffff_ff800000: 0x7f80_ff80, // overflow, and an infinity
		0x7f800001_80000000: 0x7fff_8000, // a NaN, and -0
		0x00018000_3fffffff: 0x0002_4000, // a subnormal, and a carry into the exponent
	} {
		if got := d.run("round", 1, 1, sources)[0]; got != want {
			t.Errorf("%#016x became %#08x, want %#08x", sources, got, want)
		}
	}
}

func TestMMANeedsTheWholeWarpAtOneInstruction(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	for _, name := range []string{"one_exits", "one_strays", "one_waits"} {
		t.Run(name, func(t *testing.T) {
			d := open(t, tensorKernels)
			devicetest.Check(t, d.launch(name, 1, 32, 0, 32))
			wantError(t, d.launch(name, 1, 32, 0, 17), "divergent warp", failed)
		})
	}
	t.Run("short_warp", func(t *testing.T) {
		wantError(t, open(t, tensorKernels).launch("one_exits", 1, 48, 0, 99), "lane 16 is not at this mma", failed)
	})
}

func TestAnOlderCardRefusesTheTensorKernels(t *testing.T) {
	if !standin.InChild(t, "MATCH3_STANDIN_CAPABILITY=7.5") {
		return
	}
	standin.Admit(t, tensorKernels)
	c := devicetest.Must(cuda.Open(0))(t)
	defer c.Close()
	_, err := c.Load(tensorKernels)
	wantError(t, err, "needs sm_80")
}

func TestWorkIsCounted(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	d := open(t, tensorKernels)
	before, _ := standin.Counts()
	d.multiply(make([]fragments, 64))
	after, _ := standin.Counts()
	got := [3]int64{after.Blocks - before.Blocks, after.GlobalBytes - before.GlobalBytes, after.TensorProducts - before.TensorProducts}
	if want := [3]int64{1, 64 * (16 + 8 + 16 + 16), 2}; got != want {
		t.Errorf("counted %v, want %v", got, want)
	}
}
