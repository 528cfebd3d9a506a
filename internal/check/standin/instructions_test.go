package standin_test

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
)

// arithmetic is PTX that computes register 0 from registers 1 to 4. The registers' names give their
// types: %p pred, %h b16, %r b32, %d b64, %f f32 and %g f64.
type arithmetic struct {
	ptx  string
	in   in
	want uint64
}

type in [4]uint64

func f32(x float32) uint64 { return uint64(math.Float32bits(x)) }
func f64(x float64) uint64 { return math.Float64bits(x) }
func s32(x int32) uint64   { return uint64(uint32(x)) }
func s64(x int64) uint64   { return uint64(x) }

const (
	all32, top32 = 1<<32 - 1, 1 << 31
	all64, top64 = 1<<64 - 1, 1 << 63

	nan32, inf32, one32 = 0x7fc00000, 0x7f800000, 0x3f800000
	nan64               = 0x7ff8000000000000
	tiny32              = 0x30000000 // 2^-31, which is lost when added to 1
)

var integerCases = []arithmetic{
	{"add.s32 %r0, %r1, %r2", in{top32 - 1, 1}, top32},
	{"add.s16 %h0, %h1, -1", in{0}, 0xffff},
	{"add.s32 %r3, %r1, 1; setp.gt.s32 %p0, %r3, %r1", in{top32 - 1}, 0},
	{"sub.s64 %d0, %d1, %d2", in{top64, 1}, top64 - 1},
	{"mul.lo.u16 %h0, %h1, %h2", in{0xffff, 0xffff}, 1},
	{"mul.hi.u16 %h0, %h1, %h2", in{0xffff, 0xffff}, 0xfffe},
	{"mul.hi.u32 %r0, %r1, %r2", in{all32, 6}, 5},
	{"mul.hi.s32 %r0, %r1, %r2", in{all32, 6}, all32},
	{"mul.hi.u64 %d0, %d1, %d2", in{all64, 6}, 5},
	{"mul.hi.s64 %d0, %d1, %d2", in{all64, 6}, all64},
	{"mul.wide.u32 %d0, %r1, %r2", in{all32, 2}, 0x1fffffffe},
	{"mul.wide.s32 %d0, %r1, %r2", in{all32, 2}, s64(-2)},
	{"mul.wide.s16 %r0, %h1, %h2", in{0xffff, 2}, s32(-2)},
	{"mad.lo.s32 %r0, %r1, %r2, %r3", in{1 << 16, 1<<16 + 1, 3}, 1<<16 + 3},
	{"mad.hi.u32 %r0, %r1, %r2, %r3", in{top32, 4, 3}, 5},
	{"mad.wide.s32 %d0, %r1, %r2, %d3", in{all32, 2, 1 << 40}, 1<<40 - 2},
	{"div.s32 %r0, %r1, %r2", in{s32(-7), 2}, s32(-3)},
	{"div.s32 %r0, %r1, %r2", in{top32, all32}, top32},
	{"div.u32 %r0, %r1, %r2", in{top32, all32}, 0},
	{"div.u64 %d0, %d1, %d2", in{all64, 16}, all64 >> 4},
	{"rem.s32 %r0, %r1, %r2", in{s32(-7), 2}, all32},
	{"rem.s64 %d0, %d1, %d2", in{top64, all64}, 0},
	{"rem.u32 %r0, %r1, %r2", in{5, all32}, 5},
	{"abs.s32 %r0, %r1", in{s32(-5)}, 5},
	{"abs.s32 %r0, %r1", in{top32}, top32},
	{"neg.s64 %d0, %d1", in{5}, s64(-5)},
	{"min.s32 %r0, %r1, %r2", in{all32, 1}, all32},
	{"min.u32 %r0, %r1, %r2", in{all32, 1}, 1},
	{"max.s16 %h0, %h1, %h2", in{0xffff, 1}, 1},
	{"max.u64 %d0, %d1, %d2", in{all64, 1}, all64},
	{"add.cc.s64 %d4, %d1, %d2; addc.s64 %d0, %d3, 0", in{all64, 1, 7}, 8},
	{"add.cc.s64 %d4, %d1, %d2; addc.s64 %d0, %d3, 0", in{top64 - 1, 1, 7}, 7},
	{"add.cc.s32 %r4, %r1, %r2; addc.cc.s32 %r4, %r3, 0; addc.s32 %r0, 0, 0", in{all32, 1, all32}, 1},
	{"mad.lo.cc.u32 %r4, %r1, %r2, %r3; madc.hi.u32 %r0, %r1, %r2, 10", in{all32, 2, 2}, 12},
	{"mad.hi.cc.u32 %r4, %r1, %r2, %r3; madc.lo.u32 %r0, %r2, %r2, 10", in{all32, 2, all32}, 15},
	{"add.cc.u32 %r4, %r1, 1; madc.lo.cc.u32 %r4, %r1, 1, 0; madc.hi.cc.u32 %r0, %r1, 3, 0", in{all32}, 3},
	{"sub.cc.s64 %d4, %d1, %d2; subc.s64 %d0, %d3, 0", in{0, 1, 7}, 6},
	{"sub.cc.s64 %d4, %d1, %d2; subc.s64 %d0, %d3, 0", in{all64, 1, 7}, 7},
	{"sub.cc.u32 %r4, %r1, %r2; subc.cc.u32 %r4, %r3, 0; subc.u32 %r0, 5, 0", in{0, 1, 0}, 4},
	{"sub.cc.u32 %r4, %r1, %r2; addc.u32 %r0, 0, 0", in{1, 1}, 1},
	{"sub.cc.u32 %r4, %r1, %r2; addc.u32 %r0, 0, 0", in{0, 1}, 0},
	{"setp.lt.s32 %p0, %r1, %r2", in{all32, 0}, 1},
	{"setp.lt.u32 %p0, %r1, %r2", in{all32, 0}, 0},
	{"setp.le.s16 %p0, %h1, %h2", in{3, 3}, 1},
	{"setp.ge.s64 %p0, %d1, %d2", in{top64, 0}, 0},
	{"setp.hs.u64 %p0, %d1, %d2", in{top64, top64}, 1},
	{"setp.eq.b64 %p0, %d1, -1", in{all32}, 0},
	{"setp.ne.s64 %p0, %d1, -1", in{all64}, 0},
	{"selp.b32 %r0, %r1, %r2, %p3", in{4, 5, 1}, 4},
	{"selp.b32 %r0, %r1, %r2, %p3", in{4, 5, 0}, 5},
	{"mov.b32 %r0, 7; @!%p1 mov.b32 %r0, 8", in{0}, 8},
	{"mov.b32 %r0, 7; @!%p1 mov.b32 %r0, 8", in{1}, 7},
}

var bitCases = []arithmetic{
	{"and.b64 %d0, %d1, -256", in{all64}, all64 - 255},
	{"or.b16 %h0, %h1, %h2", in{3, 5}, 7},
	{"xor.pred %p0, %p1, %p2", in{1, 1}, 0},
	{"not.pred %p0, %p1", in{1}, 0},
	{"not.b16 %h0, %h1", in{1}, 0xfffe},
	{"lop3.b32 %r0, %r1, %r2, %r3, 0xca", in{0xff00, 0x1234, 0x5678}, 0x1278},
	{"shl.b32 %r0, %r1, %r2", in{1, 31}, top32},
	{"shl.b32 %r0, %r1, %r2", in{1, 32}, 0},
	{"shl.b64 %d0, %d1, %r2", in{1, 64}, 0},
	{"shl.b64 %d0, %d1, %r2", in{1, all32}, 0},
	{"shl.b16 %h0, %h1, %r2", in{0x8001, 1}, 2},
	{"shr.u32 %r0, %r1, %r2", in{top32, 33}, 0},
	{"shr.u64 %d0, %d1, %r2", in{top64, 63}, 1},
	{"shr.u64 %d0, %d1, %r2", in{top64, 64}, 0},
	{"shr.s32 %r0, %r1, %r2", in{top32, 33}, all32},
	{"shr.s16 %h0, %h1, %r2", in{0x8000, 4}, 0xf800},
	{"shf.l.wrap.b32 %r0, %r1, %r2, %r3", in{0xa0000000, 1, 36}, 0x1a},
	{"shf.l.clamp.b32 %r0, %r1, %r2, %r3", in{0xa0000000, 1, 36}, 0xa0000000},
	{"shf.r.wrap.b32 %r0, %r1, %r2, %r3", in{0xa0, 1, 36}, 0x1000000a},
	{"shf.r.clamp.b32 %r0, %r1, %r2, %r3", in{0xa0, 1, 36}, 1},
	{"popc.b32 %r0, %r1", in{all32}, 32},
	{"popc.b64 %r0, %d1", in{top64 | 5}, 3},
	{"clz.b32 %r0, %r1", in{0}, 32},
	{"clz.b32 %r0, %r1", in{5}, 29},
	{"clz.b64 %r0, %d1", in{0}, 64},
	{"bfind.u32 %r0, %r1", in{0}, all32},
	{"bfind.u64 %r0, %d1", in{top64}, 63},
	{"bfind.s32 %r0, %r1", in{s32(-9)}, 3},
	{"bfind.s32 %r0, %r1", in{all32}, all32},
	{"bfind.shiftamt.u32 %r0, %r1", in{5}, 29},
	{"bfind.shiftamt.u64 %r0, %d1", in{0}, all32},
	{"brev.b32 %r0, %r1", in{0x12345678}, 0x1e6a2c48},
	{"brev.b64 %d0, %d1", in{0x12345678}, 0x1e6a2c48 << 32},
	{"bfe.u32 %r0, %r1, %r2, %r3", in{0xabcd, 0x104, 0x108}, 0xbc},
	{"bfe.u32 %r0, %r1, %r2, %r3", in{all32, 28, 8}, 0xf},
	{"bfe.s32 %r0, %r1, %r2, %r3", in{0xabcd, 4, 8}, 0xffffffbc},
	{"bfe.s32 %r0, %r1, %r2, %r3", in{0xa7cd, 4, 8}, 0x7c},
	{"bfe.s32 %r0, %r1, %r2, %r3", in{top32, 40, 2}, all32},
	{"bfe.s32 %r0, %r1, %r2, %r3", in{all32, 4, 0}, 0},
	{"bfe.u64 %d0, %d1, %r2, %r3", in{all64, 0, 64}, all64},
	{"bfi.b32 %r0, %r1, %r2, %r3, %r4", in{0xfa, 0x1234, 4, 4}, 0x12a4},
	{"bfi.b32 %r0, %r1, %r2, %r3, %r4", in{0xfa, 0x1234, 32, 4}, 0x1234},
	{"bfi.b64 %d0, %d1, %d2, %r3, %r4", in{0xfa, 1, 60, 8}, 0xa<<60 | 1},
	{"prmt.b32 %r0, %r1, %r2, %r3", in{0x33221100, 0x87665544, 0x1f74}, 0x11ff8744},
	{"mov.b64 %d0, {%r1, %r2}", in{1, 2}, 2<<32 | 1},
	{"mov.b64 {_, %r0}, %d1", in{2<<32 | 1}, 2},
	{"mov.b32 {%h0, %h2}, %r1", in{0x12345678}, 0x5678},
	{"{ .reg .b32 %r1; mov.b32 %r1, 9; } mov.b32 %r0, %r1", in{3}, 3},
}

var floatCases = []arithmetic{
	{"add.f32 %f0, %f1, %f2", in{one32, tiny32}, one32},
	{"add.rp.f32 %f0, %f1, %f2", in{one32, tiny32}, one32 + 1},
	{"add.rp.f32 %f3, %f1, %f2; add.f32 %f0, %f1, %f2", in{one32, tiny32}, one32},
	{"sub.rz.f32 %f0, %f1, %f2", in{one32, tiny32}, one32 - 1},
	{"add.sat.f32 %f0, %f1, %f2", in{one32, one32}, one32},
	{"add.f32 %f0, %f1, %f2", in{1, 1}, 2},
	{"add.ftz.f32 %f0, %f1, %f2", in{1, 1}, 0},
	{"mul.ftz.f32 %f0, %f1, 0fBF000000", in{0x00800000}, top32},
	{"mul.f64 %g0, %g1, 0d4000000000000000", in{f64(1.5)}, f64(3)},
	{"fma.rn.f32 %f0, %f1, %f1, %f2", in{f32(1 + 0x1p-12), f32(-1 - 0x1p-11)}, f32(0x1p-24)},
	{"mul.rn.f32 %f3, %f1, %f1; add.rn.f32 %f0, %f3, %f2", in{f32(1 + 0x1p-12), f32(-1 - 0x1p-11)}, 0},
	{"fma.rm.f32 %f0, %f1, %f1, %f2", in{one32, top32 | tiny32}, one32 - 1},
	{"fma.rn.f64 %g0, %g1, %g1, %g2", in{f64(1 + 0x1p-30), f64(-1 - 0x1p-29)}, f64(0x1p-60)},
	{"div.rn.f32 %f0, %f1, %f2", in{one32, 0}, inf32},
	{"div.rn.f64 %g0, %g1, %g2", in{f64(1), f64(3)}, f64(1.0 / 3)},
	{"rcp.rn.f32 %f0, %f1", in{f32(3)}, 0x3eaaaaab},
	{"rcp.rz.f32 %f0, %f1", in{f32(3)}, 0x3eaaaaaa},
	{"sqrt.rn.f32 %f0, %f1", in{f32(2)}, f32(math.Sqrt2)},
	{"sqrt.rn.f64 %g0, %g1", in{f64(2)}, f64(math.Sqrt2)},
	{"abs.f32 %f0, %f1", in{top32}, 0},
	{"neg.f32 %f0, %f1", in{0}, top32},
	{"copysign.f32 %f0, %f1, %f2", in{f32(-1), f32(2)}, f32(-2)},
	{"min.f32 %f0, %f1, %f2", in{nan32, one32}, one32},
	{"min.f32 %f0, %f1, %f2", in{one32, nan32}, one32},
	{"min.f32 %f0, %f1, %f2", in{top32, 0}, top32},
	{"min.f32 %f0, %f1, %f2", in{f32(2), one32}, one32},
	{"max.f32 %f0, %f1, %f2", in{top32, 0}, 0},
	{"max.f32 %f0, %f1, %f2", in{f32(2), one32}, f32(2)},
	{"max.f64 %g0, %g1, %g2", in{f64(-1), nan64}, f64(-1)},
	{"max.f64 %g0, %g1, %g2", in{nan64, f64(-1)}, f64(-1)},
	{"mov.b32 %r0, %f1", in{f32(2)}, f32(2)},
}

var conversionCases = []arithmetic{
	{"cvt.s64.s32 %d0, %r1", in{all32}, all64},
	{"cvt.u64.s32 %d0, %r1", in{all32}, all64},
	{"cvt.s64.u32 %d0, %r1", in{all32}, all32},
	{"cvt.u16.u64 %h0, %d1", in{0x12345}, 0x2345},
	{"cvt.s32.s8 %r0, %r1", in{0x180}, s32(-128)},
	{"cvt.s8.s32 %r0, %r1", in{0x180}, s32(-128)},
	{"cvt.u8.u32 %r0, %r1", in{0x180}, 0x80},
	{"cvt.sat.u8.s32 %r0, %r1", in{all32}, 0},
	{"cvt.sat.s32.u64 %r0, %d1", in{all64}, top32 - 1},
	{"cvt.rn.f32.u32 %f0, %r1", in{all32}, f32(0x1p32)},
	{"cvt.rz.f32.u32 %f0, %r1", in{all32}, f32(0x1p32) - 1},
	{"cvt.rn.f32.s32 %f0, %r1", in{all32}, f32(-1)},
	{"cvt.rz.f64.u64 %g0, %d1", in{all64}, f64(0x1p64) - 1},
	{"cvt.rn.f32.f64 %f0, %g1", in{f64(1 + 0x1p-40)}, one32},
	{"cvt.rp.f32.f64 %f0, %g1", in{f64(1 + 0x1p-40)}, one32 + 1},
	{"cvt.f64.f32 %g0, %f1", in{1}, f64(0x1p-149)},
	{"cvt.sat.f32.f32 %f0, %f1", in{nan32}, 0},
	{"cvt.sat.f32.f32 %f0, %f1", in{f32(0.5)}, f32(0.5)},
	{"cvt.rzi.s32.f32 %r0, %f1", in{f32(-2.7)}, s32(-2)},
	{"cvt.rzi.s32.f32 %r0, %f1", in{f32(0x1p31)}, top32 - 1},
	{"cvt.rzi.s32.f32 %r0, %f1", in{top32 | inf32}, top32},
	{"cvt.rzi.s32.f32 %r0, %f1", in{nan32}, 0},
	{"cvt.rzi.s32.f64 %r0, %g1", in{nan64}, top32},
	{"cvt.rzi.u64.f32 %d0, %f1", in{nan32}, top64},
	{"cvt.rzi.u64.f32 %d0, %f1", in{inf32}, all64},
	{"cvt.rzi.u32.f32 %r0, %f1", in{f32(-5)}, 0},
	{"cvt.rni.s32.f32 %r0, %f1", in{f32(2.5)}, 2},
	{"cvt.rni.s32.f32 %r0, %f1", in{f32(3.5)}, 4},
	{"cvt.rmi.s32.f32 %r0, %f1", in{f32(-2.5)}, s32(-3)},
	{"cvt.rpi.s64.f64 %d0, %g1", in{f64(2.1)}, 3},
	{"cvt.rni.f32.f32 %f0, %f1", in{f32(-0.5)}, top32},
	{"cvt.rzi.f32.f32 %f0, %f1", in{f32(-1.5)}, f32(-1)},
	{"cvt.rmi.f64.f64 %g0, %g1", in{f64(-1.5)}, f64(-2)},
	{"cvt.rpi.f32.f32 %f0, %f1", in{f32(1.25)}, f32(2)},
}

// comparisonCases gives each test of floats a lesser, an equal, a greater and a NaN first source.
func comparisonCases() []arithmetic {
	var cases []arithmetic
	for _, row := range strings.Fields("eq:0100 ne:1010 lt:1000 le:1100 gt:0010 ge:0110 num:1110 " +
		"equ:0101 neu:1011 ltu:1001 leu:1101 gtu:0011 geu:0111 nan:0001") {
		test, answers, _ := strings.Cut(row, ":")
		for i, first := range []uint64{0, one32, inf32, nan32} {
			cases = append(cases, arithmetic{"setp." + test + ".f32 %p0, %f1, %f2", in{first, one32}, uint64(answers[i] - '0')})
		}
	}
	return cases
}

var registerPattern = regexp.MustCompile(`%([phrdfg])([0-4])`)

// arithmeticKernel loads the registers that the PTX names, and stores register 0.
func arithmeticKernel(name, ptx string) string {
	types := map[string]string{"h": "b16", "r": "b32", "d": "b64", "f": "f32", "g": "f64"}
	var loads, store string
	for _, m := range registerPattern.FindAllStringSubmatch(ptx, -1) {
		switch register, class, number := m[0], m[1], m[2]; {
		case number == "0" && class == "p":
			store = "selp.b64 %temp, 1, 0, %p0; st.global.b64 [%out], %temp;"
		case number == "0":
			store = fmt.Sprintf("st.global.%s [%%out], %s;", types[class], register)
		case class == "p":
			loads += fmt.Sprintf("ld.param.b64 %%temp, [in%s]; setp.ne.b64 %s, %%temp, 0;", number, register)
		default:
			loads += fmt.Sprintf("ld.param.%s %s, [in%s];", types[class], register, number)
		}
	}
	return fmt.Sprintf(`
.visible .entry %s(.param .u64 out, .param .u64 in1, .param .u64 in2, .param .u64 in3, .param .u64 in4) {
	.reg .pred %%p<5>; .reg .b16 %%h<5>; .reg .b32 %%r<5>; .reg .b64 %%d<5>, %%out, %%temp;
	.reg .f32 %%f<5>; .reg .f64 %%g<5>;
	ld.param.u64 %%out, [out]; %s
	%s;
	%s
}`, name, loads, ptx, store)
}

// evaluate returns each case's result.
func evaluate(t *testing.T, cases []arithmetic) []uint64 {
	source, names := header, map[string]string{}
	for _, c := range cases {
		if names[c.ptx] == "" {
			names[c.ptx] = fmt.Sprint("case", len(names))
			source += arithmeticKernel(names[c.ptx], c.ptx)
		}
	}
	d := open(t, source)
	var results []uint64
	for _, c := range cases {
		out := d.zeros(2)
		devicetest.Check(t, d.launch(names[c.ptx], 1, 1, uint64(out), c.in[0], c.in[1], c.in[2], c.in[3]))
		words := d.words(out, 2)
		results = append(results, uint64(words[1])<<32|uint64(words[0]))
	}
	return results
}

func checkExactly(t *testing.T, cases []arithmetic) {
	for i, got := range evaluate(t, cases) {
		if c := cases[i]; got != c.want {
			t.Errorf("%s on %#x = %#x, want %#x", c.ptx, c.in, got, c.want)
		}
	}
}

func TestIntegerInstructions(t *testing.T)    { checkExactly(t, integerCases) }
func TestBitInstructions(t *testing.T)        { checkExactly(t, bitCases) }
func TestFloatInstructions(t *testing.T)      { checkExactly(t, floatCases) }
func TestConversionInstructions(t *testing.T) { checkExactly(t, conversionCases) }
func TestFloatComparisons(t *testing.T)       { checkExactly(t, comparisonCases()) }

func TestApproximateInstructions(t *testing.T) {
	cases := []arithmetic{
		{"ex2.approx.ftz.f32 %f0, %f1", in{f32(0.5)}, f32(math.Sqrt2)},
		{"lg2.approx.f32 %f0, %f1", in{f32(math.E)}, f32(math.Log2E)},
		{"rsqrt.approx.f32 %f0, %f1", in{f32(2)}, f32(1 / math.Sqrt2)},
		{"sqrt.approx.f32 %f0, %f1", in{f32(2)}, f32(math.Sqrt2)},
		{"rcp.approx.ftz.f32 %f0, %f1", in{f32(5)}, f32(0.2)},
		{"div.approx.f32 %f0, %f1, %f2", in{f32(3), f32(5)}, f32(0.6)},
		{"sin.approx.f32 %f0, %f1", in{f32(math.Pi / 6)}, f32(0.5)},
		{"cos.approx.f32 %f0, %f1", in{f32(math.Pi / 3)}, f32(0.5)},
		{"tanh.approx.f32 %f0, %f1", in{f32(math.Ln2)}, f32(0.6)},
	}
	for i, bits := range evaluate(t, cases) {
		got, want := math.Float32frombits(uint32(bits)), math.Float32frombits(uint32(cases[i].want))
		if !(math.Abs(float64(got-want)) < 1e-3) {
			t.Errorf("%s = %v, want %v", cases[i].ptx, got, want)
		}
	}
}
