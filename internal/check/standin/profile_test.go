package standin_test

import (
	"slices"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
)

func TestProfilesCountDivergence(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	const (
		work  = "add.u32 %r0, %r0, 1;"
		split = "setp.lt.u32 %p0, %t, 8;"
		// What the harness adds to every kernel.
		harness = 6
	)
	cases := []struct {
		name, body   string
		warps, lanes int64 // instructions for one warp
	}{
		{"straight", work + work, 2, 2 * 32},
		{"skipped_by_all", "setp.lt.u32 %p0, %t, 99; @%p0 bra end;" + work + "end:", 2, 2 * 32},
		{"both_sides", split + "@%p0 bra low;" + work + "bra end; low:" + work + "end:" + work, 6, 3*32 + 2*24 + 8},
		// Lane t goes round t + 1 times, and all wait for the last before the work.
		{"loop", "mov.u32 %r0, 0; again:" + work + "setp.le.u32 %p0, %r0, %t; @%p0 bra again;" + work,
			2 + 3*32, 2*32 + 3*(32*33/2)},
		// All go round twice. A break that none takes does not keep the sides of a branch apart.
		{"break", "mov.u32 %r0, 0; again:" + split + "@%p0 bra low; setp.gt.u32 %p0, %t, 99; @%p0 bra end; low:" +
			work + "setp.lt.u32 %p0, %r0, 2; @%p0 bra again; end:", 1 + 2*7, 32 + 2*(5*32+2*24)},
		// The two sides do not meet in the function that both call.
		{"calls", split + "@%p0 bra low; call leaf, (); bra end; low: call leaf, (); end:", 7, 2*32 + 3*24 + 2*8},
		{"barrier", split + "@%p0 bra end;" + work + "end: bar.sync 0;" + work, 5, 4*32 + 24},
	}
	source := header + ".func leaf() { ret; }"
	for _, c := range cases {
		source += kernel(c.name, "", c.body)
	}
	d := open(t, source)
	for _, c := range cases {
		const blocks = 3
		launches, err := standin.Profile(standin.RunRepeats, func() error { return d.launch(c.name, blocks, 32, 0, 0) })
		devicetest.Check(t, err)
		if len(launches) != 1 || launches[0].Kernel != c.name || launches[0].Blocks != blocks {
			t.Fatalf("%s: the profile is %+v", c.name, launches)
		}
		var warps, lanes int64
		for _, b := range launches[0].Code {
			warps += b.Warps * int64(b.Instructions)
			lanes += b.Lanes * int64(b.Instructions)
		}
		wantWarps, wantLanes := blocks*(harness+c.warps), blocks*(32*harness+c.lanes)
		if warps != wantWarps || lanes != wantLanes {
			t.Errorf("%s: %d instructions by warps and %d by lanes, want %d and %d", c.name, warps, lanes, wantWarps, wantLanes)
		}
	}
}

func TestProfilesCanSkipRepeats(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	d := open(t, header+kernel("count", "", "red.global.add.u32 [%out], 1;"))
	blocksRun := d.zeros(1)
	grids := []int{1, 2, 3, 1, 2, 3, 1, 2, 4}
	launches, err := standin.Profile(standin.SkipRepeats, func() error {
		for _, blocks := range grids {
			devicetest.Check(t, d.launch("count", blocks, 1, uint64(blocksRun), 0))
		}
		return nil
	})
	devicetest.Check(t, err)
	var originals, blocks []int
	for _, launch := range launches {
		originals = append(originals, launch.Original)
		blocks = append(blocks, int(launch.Blocks))
	}
	if !slices.Equal(originals, []int{0, 1, 2, 3, 4, 2, 3, 4, 8}) || !slices.Equal(blocks, grids) {
		t.Errorf("the originals are %v, with %v blocks", originals, blocks)
	}
	if got := d.words(blocksRun, 1)[0]; got != 1+2+3+1+2+4 {
		t.Errorf("%d blocks ran", got)
	}
}
