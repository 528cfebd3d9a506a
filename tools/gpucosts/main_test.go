package main

import (
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/check/standin"
)

// listing has the form of nvdisasm's output. The assembler has moved line 21 out of its loop.
const listing = `
.text.k:
	//## File ".nv_debug_ptx_txt", line 10
        /*0000*/                   S2R R0, SR_TID.X ;
        /*0010*/                   MOV R1, 0x1 ;
	//## File ".nv_debug_ptx_txt", line 21
        /*0020*/                   MOV R2, 0x2 ;
.L_x_0:
	//## File ".nv_debug_ptx_txt", line 20
        /*0030*/                   CALL.REL.NOINC ($__internal_0_$__cuda_sm20_div_s64) ;
        /*0040*/                   CALL.REL.NOINC ($__internal_1_$__cuda_sm3x_div_rn_noftz_f32_slowpath) ;
        /*0050*/               @P0 BRA (.L_x_0) ;
	//## File ".nv_debug_ptx_txt", line 30
        /*0060*/                   EXIT ;
	//## File ".nv_debug_ptx_txt", line 40
        /*0070*/                   EXIT ;
$__internal_0_$__cuda_sm20_div_s64:
        /*0080*/                   IADD3 R16, P1, RZ, R0, RZ ;
        /*0090*/                   RET.REL.NODEC R16 (k) ;
$__internal_1_$__cuda_sm3x_div_rn_noftz_f32_slowpath:
        /*00a0*/                   RET.REL.NODEC R16 (k) ;
        /*00b0*/                   NOP;
`

func TestMachineInstructionsAreWeighedByTheirBlocks(t *testing.T) {
	launch := standin.Launch{Code: []standin.BasicBlock{
		{FirstLine: 10, LastLine: 11, Instructions: 2, Warps: 1, Lanes: 32},
		{FirstLine: 20, LastLine: 22, Instructions: 3, Warps: 100, Lanes: 800},
		{FirstLine: 30, LastLine: 30, Instructions: 1, Warps: 1, Lanes: 32},
	}}
	got := costsOf(launch, parseListing(listing))
	// The loop has three instructions of its own, and two in the routine that divides.
	want := costs{launches: 1, instructions: 3 + 5*100 + 1, laneInstructions: 3*32 + 5*800 + 32, ptxInstructions: 303}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestEachLimitCanFail(t *testing.T) {
	limited := row{name: "row", limits: limits{instructions: 10, launches: 2, bytes: 30}}
	if err := limited.check(costs{instructions: 10, launches: 2, bytes: 30}); err != nil {
		t.Error(err)
	}
	for want, step := range map[string]costs{
		"11 warp instructions": {instructions: 11},
		"3 launches":           {launches: 3},
		"31 bytes":             {bytes: 31},
	} {
		if err := limited.check(step); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want an error with %q", err, want)
		}
	}
}

func TestAnUnknownRowIsRefused(t *testing.T) {
	_, err := options{only: "classic,slow"}.chosenRows()
	if err == nil || !strings.Contains(err.Error(), `no row "slow"`) {
		t.Errorf("got %v", err)
	}
}
