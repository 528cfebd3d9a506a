package ptx

import (
	"slices"
	"strings"
	"sync"
)

// form describes opcodes that compute one register from others.
type form struct {
	// opcodes has alternatives in braces, as in a shell.
	opcodes string
	// types lists the result's type, then each source's. T is the opcode's last type, W is twice as
	// wide, and D is the one before the last.
	types string
	// cpp is the result in terms of the sources $1 to $4 and the type $D; see instructions.h. The
	// float modifiers .ftz, .sat, .rz, .rm and .rp are applied around it.
	cpp string
}

const (
	signed    = ".{s16,s32,s64}"
	unsigned  = ".{u16,u32,u64}"
	integer   = ".{s16,s32,s64,u16,u32,u64}"
	word      = ".{s32,s64,u32,u64}"
	narrow    = ".{s16,s32,u16,u32}"
	anyInt    = ".{s8,s16,s32,s64,u8,u16,u32,u64}"
	rawBits   = ".{b16,b32,b64}"
	logical   = ".{pred,b16,b32,b64}"
	anyValue  = ".{b16,b32,b64,s16,s32,s64,u16,u32,u64,f32,f64}"
	float     = ".{f32,ftz.f32,f64}"
	floatSat  = ".{f32,ftz.f32,sat.f32,ftz.sat.f32,f64}"
	single    = ".{f32,ftz.f32}"
	rounded   = ".{rn,rz,rm,rp}"
	mayRound  = "{,.rn,.rz,.rm,.rp}"
	mayFtzSat = "{,.ftz}{,.sat}"
)

var forms = []form{
	// Integer arithmetic. The C++ is compiled with -fwrapv.
	{"add" + integer, "T T T", "$1 + $2"},
	{"sub" + integer, "T T T", "$1 - $2"},
	{"mul.lo" + integer, "T T T", "$1 * $2"},
	{"mul.hi" + integer, "T T T", "mul_hi($1, $2)"},
	{"mul.wide" + narrow, "W T T", "mul_wide($1, $2)"},
	{"mad.lo" + integer, "T T T T", "$1 * $2 + $3"},
	{"mad.hi" + integer, "T T T T", "mul_hi($1, $2) + $3"},
	{"mad.wide" + narrow, "W T T W", "mul_wide($1, $2) + $3"},
	{"div" + integer, "T T T", "quotient($1, $2)"},
	{"rem" + integer, "T T T", "remainder($1, $2)"},
	{"abs" + signed, "T T", "$1 < 0 ? -$1 : $1"},
	{"neg" + signed, "T T", "-$1"},
	{"min" + integer, "T T T", "$1 < $2 ? $1 : $2"},
	{"max" + integer, "T T T", "$1 > $2 ? $1 : $2"},
	{"add.cc" + word, "T T T", "add_carrying($1, $2, false, carry)"},
	{"addc.cc" + word, "T T T", "add_carrying($1, $2, carry, carry)"},
	{"addc" + word, "T T T", "$1 + $2 + carry"},
	{"mad.lo.cc" + word, "T T T T", "add_carrying($1 * $2, $3, false, carry)"},
	{"mad.hi.cc" + word, "T T T T", "add_carrying(mul_hi($1, $2), $3, false, carry)"},
	{"madc.lo.cc" + word, "T T T T", "add_carrying($1 * $2, $3, carry, carry)"},
	{"madc.hi.cc" + word, "T T T T", "add_carrying(mul_hi($1, $2), $3, carry, carry)"},
	{"madc.lo" + word, "T T T T", "$1 * $2 + $3 + carry"},
	{"madc.hi" + word, "T T T T", "mul_hi($1, $2) + $3 + carry"},
	// The flag is the carry of a + ~b + 1, so it is set when there is no borrow. The manual suggests
	// the opposite, but nvcc's 128-bit division reads it this way, with addc.
	{"sub.cc" + word, "T T T", "add_carrying($1, ~$2, true, carry)"},
	{"subc.cc" + word, "T T T", "add_carrying($1, ~$2, carry, carry)"},
	{"subc" + word, "T T T", "$1 + ~$2 + carry"},

	// Bits.
	{"and" + logical, "T T T", "$1 & $2"},
	{"or" + logical, "T T T", "$1 | $2"},
	{"xor" + logical, "T T T", "$1 ^ $2"},
	{"not" + rawBits, "T T", "~$1"},
	{"not.pred", "T T", "!$1"},
	{"lop3.b32", "T T T T T", "lop3($1, $2, $3, $4)"},
	{"shl" + rawBits, "T T u32", "shl($1, $2)"},
	{"shr" + rawBits, "T T u32", "shr($1, $2)"},
	{"shr" + integer, "T T u32", "shr($1, $2)"},
	{"shf.l.wrap.b32", "T T T u32", "join($1, $2) << ($3 & 31) >> 32"},
	{"shf.l.clamp.b32", "T T T u32", "join($1, $2) << ($3 < 32 ? $3 : 32) >> 32"},
	{"shf.r.wrap.b32", "T T T u32", "join($1, $2) >> ($3 & 31)"},
	{"shf.r.clamp.b32", "T T T u32", "join($1, $2) >> ($3 < 32 ? $3 : 32)"},
	{"popc.{b32,b64}", "u32 T", "__builtin_popcountll($1)"},
	{"clz.{b32,b64}", "u32 T", "clz($1)"},
	{"bfind" + word, "u32 T", "bfind($1)"},
	{"bfind.shiftamt" + word, "u32 T", "bfind_shiftamt($1)"},
	{"brev.{b32,b64}", "T T", "brev($1)"},
	{"bfe" + word, "T T u32 u32", "bfe($1, $2, $3)"},
	{"bfi.{b32,b64}", "T T T u32 u32", "bfi($1, $2, $3, $4)"},
	{"prmt.b32", "T T T T", "prmt($1, $2, $3)"},

	// Floating point. The approximate forms come out more exact than on a GPU.
	{"add" + mayRound + floatSat, "T T T", "$1 + $2"},
	{"sub" + mayRound + floatSat, "T T T", "$1 - $2"},
	{"mul" + mayRound + floatSat, "T T T", "$1 * $2"},
	{"{fma,mad}" + rounded + floatSat, "T T T T", "fma($1, $2, $3)"},
	{"div" + rounded + float, "T T T", "$1 / $2"},
	{"div.{approx,full}" + single, "T T T", "$1 / $2"},
	{"rcp" + rounded + float, "T T", "1 / $1"},
	{"rcp.approx.{f32,ftz.f32,ftz.f64}", "T T", "1 / $1"},
	{"sqrt" + rounded + float, "T T", "sqrt($1)"},
	{"sqrt.approx" + single, "T T", "sqrt($1)"},
	{"rsqrt.approx{,.ftz}.{f32,f64}", "T T", "1 / sqrt(f64($1))"},
	{"ex2.approx" + single, "T T", "__builtin_exp2f($1)"},
	{"lg2.approx" + single, "T T", "__builtin_log2f($1)"},
	{"sin.approx" + single, "T T", "__builtin_sinf($1)"},
	{"cos.approx" + single, "T T", "__builtin_cosf($1)"},
	{"tanh.approx.f32", "T T", "__builtin_tanhf($1)"},
	{"abs" + float, "T T", "__builtin_fabs($1)"},
	{"neg" + float, "T T", "-$1"},
	{"min" + float, "T T T", "float_min($1, $2)"},
	{"max" + float, "T T T", "float_max($1, $2)"},
	{"copysign.{f32,f64}", "T T T", "__builtin_copysign($2, $1)"},

	// Comparison and choice. With a NaN the ordered tests are false, even ne, and the others true.
	{"setp.eq" + anyValue, "pred T T", "$1 == $2"},
	{"setp.eq.ftz.f32", "pred T T", "$1 == $2"},
	{"setp.ne" + integer, "pred T T", "$1 != $2"},
	{"setp.ne" + rawBits, "pred T T", "$1 != $2"},
	{"setp.ne" + float, "pred T T", "$1 < $2 || $1 > $2"},
	{"setp.lt" + integer, "pred T T", "$1 < $2"},
	{"setp.le" + integer, "pred T T", "$1 <= $2"},
	{"setp.gt" + integer, "pred T T", "$1 > $2"},
	{"setp.ge" + integer, "pred T T", "$1 >= $2"},
	{"setp.lo" + unsigned, "pred T T", "$1 < $2"},
	{"setp.ls" + unsigned, "pred T T", "$1 <= $2"},
	{"setp.hi" + unsigned, "pred T T", "$1 > $2"},
	{"setp.hs" + unsigned, "pred T T", "$1 >= $2"},
	{"setp.lt" + float, "pred T T", "$1 < $2"},
	{"setp.le" + float, "pred T T", "$1 <= $2"},
	{"setp.gt" + float, "pred T T", "$1 > $2"},
	{"setp.ge" + float, "pred T T", "$1 >= $2"},
	{"setp.equ" + float, "pred T T", "!($1 < $2 || $1 > $2)"},
	{"setp.neu" + float, "pred T T", "$1 != $2"},
	{"setp.ltu" + float, "pred T T", "!($1 >= $2)"},
	{"setp.leu" + float, "pred T T", "!($1 > $2)"},
	{"setp.gtu" + float, "pred T T", "!($1 <= $2)"},
	{"setp.geu" + float, "pred T T", "!($1 < $2)"},
	{"setp.num" + float, "pred T T", "!__builtin_isunordered($1, $2)"},
	{"setp.nan" + float, "pred T T", "__builtin_isunordered($1, $2)"},
	{"selp" + anyValue, "T T T pred", "$3 ? $1 : $2"},
	{"mov" + anyValue, "T T", "$1"},
	{"mov.pred", "T T", "$1"},

	// Conversion.
	{"cvt" + anyInt + anyInt, "D T", "$1"},
	{"cvt.sat" + anyInt + anyInt, "D T", "clamp_to<$D>($1)"},
	{"cvt" + rounded + mayFtzSat + ".{f32,f64}" + anyInt, "D T", "$1"},
	{"cvt" + rounded + mayFtzSat + ".f32.f64", "D T", "$1"},
	{"cvt" + mayFtzSat + ".{f32.f32,f64.f32,f64.f64}", "D T", "$1"},
	{"cvt.rni" + mayFtzSat + anyInt + ".{f32,f64}", "D T", "to_integer<$D>(round_even($1))"},
	{"cvt.rzi" + mayFtzSat + anyInt + ".{f32,f64}", "D T", "to_integer<$D>($1)"},
	{"cvt.rmi" + mayFtzSat + anyInt + ".{f32,f64}", "D T", "to_integer<$D>(round_down($1))"},
	{"cvt.rpi" + mayFtzSat + anyInt + ".{f32,f64}", "D T", "to_integer<$D>(round_up($1))"},
	{"cvt.rni" + mayFtzSat + ".{f32.f32,f64.f64}", "D T", "round_even($1)"},
	{"cvt.rzi" + mayFtzSat + ".{f32.f32,f64.f64}", "D T", "__builtin_trunc($1)"},
	{"cvt.rmi" + mayFtzSat + ".{f32.f32,f64.f64}", "D T", "round_down($1)"},
	{"cvt.rpi" + mayFtzSat + ".{f32.f32,f64.f64}", "D T", "round_up($1)"},
	{"cvt.rn.bf16x2.f32", "b32 T T", "to_bf16($1) << 16 | to_bf16($2)"},

	// Addresses.
	{"cvta{,.to}.{global,const}.u64", "T T", "$1"},
	{"cvta.shared.u64", "T T", "shared_to_generic(thread, $1)"},
	{"cvta.local.u64", "T T", "local_to_generic(thread, $1)"},
	{"cvta.to.shared.u64", "T T", "generic_to_shared(thread, $1)"},
	{"cvta.to.local.u64", "T T", "generic_to_local(thread, $1)"},

	// Lanes need not run together, so each may find itself alone.
	{"activemask.b32", "T", "1u << thread.lane"},
}

var formOf = sync.OnceValue(func() map[string]form {
	byOpcode := map[string]form{}
	for _, f := range forms {
		for _, opcode := range expand(f.opcodes) {
			byOpcode[opcode] = f
		}
	}
	return byOpcode
})

// expand turns "a.{b,c}" into "a.b" and "a.c".
func expand(pattern string) []string {
	head, rest, found := strings.Cut(pattern, "{")
	if !found {
		return []string{pattern}
	}
	choices, rest, _ := strings.Cut(rest, "}")
	tails := expand(rest)
	var all []string
	for choice := range strings.SplitSeq(choices, ",") {
		for _, tail := range tails {
			all = append(all, head+choice+tail)
		}
	}
	return all
}

var roundingModes = map[string]string{"rz": "kTowardZero", "rm": "kDownward", "rp": "kUpward"}

// compute translates an instruction that has a form.
func (e *emitter) compute(in *instruction, f form) string {
	modifiers := strings.Split(in.opcode, ".")
	types := f.operandTypes(modifiers)
	e.wantOperands(in, len(types))

	var rounding string
	for _, m := range modifiers {
		rounding += roundingModes[m]
	}
	// The modifier concerns only f32, unless the opcode has no other type.
	flushes := func(t dataType) bool {
		return slices.Contains(modifiers, "ftz") && (t == "f32" || t == "f64" && modifiers[0] != "cvt")
	}

	result := types[0]
	cpp := strings.ReplaceAll(f.cpp, "$D", string(result))
	var sources []string
	for i := 1; i < len(types); i++ {
		source := e.read(in.operands[i], types[i])
		if flushes(types[i]) {
			source = "flush(" + source + ")"
		}
		if rounding != "" {
			source = "opaque(" + source + ")"
		}
		sources = append(sources, "$"+string(rune('0'+i)), source)
	}
	cpp = strings.NewReplacer(sources...).Replace(cpp)

	if rounding != "" {
		cpp = "(begin_rounding(" + rounding + "), end_rounding<" + string(result) + ">(" + cpp + "))"
	}
	if flushes(result) {
		cpp = "flush<" + string(result) + ">(" + cpp + ")"
	}
	if result.isFloat() && slices.Contains(modifiers, "sat") {
		cpp = "saturate<" + string(result) + ">(" + cpp + ")"
	}
	return e.write(in.operands[0], result, cpp)
}

func (f form) operandTypes(modifiers []string) []dataType {
	last := dataType(modifiers[len(modifiers)-1])
	var types []dataType
	for name := range strings.FieldsSeq(f.types) {
		t := dataType(name)
		switch name {
		case "T":
			t = last
		case "W":
			t = last.sized(2 * last.bytes())
		case "D":
			t = dataType(modifiers[len(modifiers)-2])
		}
		types = append(types, t)
	}
	return types
}
