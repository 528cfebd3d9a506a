package ptx

import (
	"os"
	"strings"
	"testing"
)

// What instructions mean is tested in package standin, which can run them.

func inKernel(body string) string {
	return ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry k(.param .u64 p) {\n" +
		".reg .b32 %r<2>; .reg .b64 %d<2>; .reg .f32 %f<2>; .reg .pred %p<2>;\n" + body + "\n}"
}

func TestShippedPTXTranslatesWhole(t *testing.T) {
	source, err := os.ReadFile("../../../../kernels/gen/match3.ptx")
	if err != nil {
		t.Fatal(err)
	}
	cpp, err := Translate(string(source), "")
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Count(string(source), ".entry ")
	if got := strings.Count(cpp, "const u8* parameters) {"); got != want || want == 0 {
		t.Errorf("translated %d of %d kernels", got, want)
	}
}

func TestWhatIsUnknownStopsTheTranslation(t *testing.T) {
	for _, c := range []struct{ known, unknown, message string }{
		{"add.s32 %r0, %r0, 1;", "sad.s32 %r0, %r0, 1, 1;", "PTX line 6: unknown opcode sad.s32 in k"},
		{"add.s32 %r0, %r0, 1;", "add.sat.s32 %r0, %r0, 1;", "unknown opcode add.sat.s32"},
		{"min.f32 %f0, %f0, %f1;", "min.NaN.f32 %f0, %f0, %f1;", "unknown opcode min.NaN.f32"},
		{"ld.global.nc.u32 %r0, [%d0];", "ld.global.L2::64B.u32 %r0, [%d0];", "unknown opcode ld.global.L2::64B.u32"},
		{"red.add.u32 [%d0], 1;", "red.add.f16x2 [%d0], 1;", "unknown opcode red.add.f16x2"},
		{"setp.eq.s32 %p0, 1, 1;", "setp.eq.s32 %p0|%p1, 1, 1;", "a form that this opcode does not take"},
		{"cvt.rn.bf16x2.f32 %r0, %f0, %f1;", "cvt.rz.bf16x2.f32 %r0, %f0, %f1;", "unknown opcode cvt.rz.bf16x2.f32"},
		{"", "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 %f0, %r0, %r0, %f0;", "needs .target sm_80"},
		{"bar.sync 0;", "bar.sync 1;", "only barrier 0"},
		{"bar.sync 0;", "bar.sync 0, 32;", "with 1 operands, not 2"},
		{"mov.u32 %r1, %laneid;", "mov.u32 %r1, %clock;", "unknown operand %clock"},
		{"mov.u32 %r1, 0;", "mov.u32 %r2, 0;", "unknown operand %r2"},
		{"mov.b32 %r0, %f0;", "mov.b64 %d0, %f0;", "a .f32 is used as a .b64"},
		{"ld.param.u32 %r0, [p+4];", "ld.param.u32 %r0, [p+8];", "not within a named parameter"},
		{"ld.v2.u32 {%r0, %r1}, [%d0];", "ld.v4.u32 {%r0, %r1}, [%d0];", "expected 4 elements, found 2"},
		{"bra a; a:", "bra b; a:", "there is no label b"},
		{"a: b:", "a: a:", "the label a is defined twice"},
		{`.pragma "nounroll";`, `.pragma "other";`, `unknown directive .pragma "other"`},
		{"/* .loc 1 2 3 */", ".loc 1 2 3", "unknown directive .loc"},
		{".reg .b16 %h;", ".reg .f16 %h;", "unknown type .f16"},
		{".local .b8 l[65536];", ".local .b8 l[65537];", "larger than the stand-in's 65536 bytes"},
		{"} .func f() {", "} .extern .func f(); .func g() {", "unknown directive .extern"},
		{"call f, (); } .func f() {", "call g, (); } .func f() {", "only direct calls"},
		{"} .entry j() .maxnreg 32 {", "} .entry j() .explicitcluster {", "unknown directive .explicitcluster"},
		{"{ }", "{", "the text ends early"},
	} {
		if _, err := Translate(inKernel(c.known), ""); err != nil {
			t.Errorf("%s: %v", c.known, err)
		}
		if cpp, err := Translate(inKernel(c.unknown), ""); cpp != "" || err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%s: got the error %v, want one with %q", c.unknown, err, c.message)
		}
	}
}

func TestOneErrorListsEachUnknownOpcodeOnce(t *testing.T) {
	_, err := Translate(inKernel("dp4a.u32.u32 %r0, 1, 1, 1;\nfns.b32 %r0, 1, 1, 1;\nfns.b32 %r0, 1, 1, 1;"), "")
	want := "PTX line 6: unknown opcode dp4a.u32.u32 in k\nPTX line 7: unknown opcode fns.b32 in k\n" + howToAddOpcodes
	if err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestOnlyKernelsThatWaitGetFibers(t *testing.T) {
	for body, want := range map[string]string{
		"red.add.u32 [%d0], 1;":                "false",
		"bar.sync 0;":                          "true",
		"vote.sync.any.pred %p0, %p1, -1;":     "true",
		"call f, (); } .func f() {bar.sync 0;": "true",
		"} .func f() {bar.sync 0;":             "false",
	} {
		cpp, err := Translate(inKernel(body), "")
		if err != nil || !strings.Contains(cpp, "{0, 0, 0}, "+want+",") {
			t.Errorf("%s: waits is not %s (%v)", body, want, err)
		}
	}
}

func TestNoOpcodeHasTwoForms(t *testing.T) {
	seen := map[string]bool{}
	for _, f := range forms {
		for _, opcode := range expand(f.opcodes) {
			if seen[opcode] {
				t.Errorf("%s has two forms", opcode)
			}
			seen[opcode] = true
		}
	}
}
