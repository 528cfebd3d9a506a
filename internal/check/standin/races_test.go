package standin_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
)

// race is a kernel body that is sound while %p0 is true, and races while %p0 is false. It starts
// with its block's number in %b, and with %s pointing at 64 shared words.
type race struct {
	name            string
	blocks, threads int
	body, message   string
}

const (
	sharedRace  = "race on shared memory: no barrier orders"
	threadsRace = "race on global memory: no barrier orders"
	blocksRace  = "race on global memory: no fences and atomic order"
)

// by has only one thread of each block run an instruction.
func by(thread int, instruction string) string {
	return fmt.Sprintf("setp.eq.u32 %%p1, %%t, %d; @%%p1 %s;", thread, instruction)
}

// syncLanes is a __syncwarp among the lanes in a mask of the first warp.
func syncLanes(mask string) string {
	return fmt.Sprintf(`shl.b32 %%r7, 1, %%t; and.b32 %%r7, %%r7, %[1]s; setp.ne.u32 %%p1, %%r7, 0;
		@%%p1 bar.warp.sync %[1]s;`, mask)
}

// lastBlock is how kernels/nn/gemm.cuh adds up parts: four blocks each touch memory and count
// themselves in word 0, and the one that counts last goes on to the ending.
func lastBlock(beginning, release, count, acquire, ending string) string {
	return beginning + release + "bar.sync 0; mov.u32 %r1, 0; setp.eq.u32 %p1, %t, 0;" + count +
		"setp.eq.u32 %p2, %r1, 3; bar.red.or.pred %p2, 0, %p2; @!%p2 ret;" + acquire + ending
}

const (
	storePart   = "mad.wide.u32 %d0, %b, 256, %mine; st.global.cg.u32 [%d0+16], 1;"
	loadParts   = "ld.u32 %r0, [%mine+16]; ld.u32 %r0, [%mine+272]; ld.u32 %r0, [%mine+528]; ld.u32 %r0, [%mine+784];"
	countBlock  = "@%p1 atom.global.inc.u32 %r1, [%out], 3;"
	fence       = "membar.gl;"
	fenceIfGood = "@%p0 membar.gl;"
	writeShared = "st.shared.u32 [%s], 1"
	readShared  = "ld.shared.u32 %r0, [%s]"
)

var races = []race{
	{"write_then_read", 1, 64, by(3, writeShared) + "@%p0 bar.sync 0;" + by(40, readShared), sharedRace},
	{"same_value_twice", 1, 64, by(3, writeShared) + "@%p0 bar.sync 0;" + by(4, writeShared), sharedRace},
	{"many_reads_then_write", 1, 64, readShared + "; @%p0 bar.sync 0;" + by(9, writeShared), sharedRace},
	{"atomic_and_read", 1, 64, "red.shared.add.u32 [%s], 1; @%p0 bar.sync 0;" + by(9, readShared), sharedRace},
	{"generic_address", 1, 64,
		"cvta.shared.u64 %d0, words;" + by(3, "st.u32 [%d0], 1") + "@%p0 bar.sync 0;" + by(40, readShared), sharedRace},
	{"sync_warp_across_warps", 1, 64,
		by(3, writeShared) + "bar.warp.sync -1; @%p0 bar.sync 0;" + by(40, readShared), sharedRace},
	{"shuffle_orders_nothing", 1, 32,
		by(3, writeShared) + "shfl.sync.bfly.b32 %r0, %t, 1, 31, -1; @%p0 bar.warp.sync -1;" + by(2, readShared), sharedRace},
	{"one_reader_outside_the_mask", 1, 32,
		readShared + "; selp.b32 %r1, -1, 0xffffffdf, %p0;" + syncLanes("%r1") + by(9, writeShared), sharedRace},
	{"chain_of_masks", 1, 32,
		by(0, writeShared) + syncLanes("3") + "selp.b32 %r1, 6, 12, %p0;" + syncLanes("%r1") + by(2, readShared), sharedRace},
	{"bytes_of_one_word", 1, 4, "selp.b32 %r1, 3, 2, %p0; and.b32 %r1, %r1, %t; add.u32 %r1, %r1, %s; st.shared.u8 [%r1], 1;", sharedRace},
	{"byte_in_a_vector", 1, 2, "selp.b32 %r1, 16, 15, %p0; add.u32 %r1, %r1, %s;" +
		by(0, "st.shared.u8 [%r1], 1") + by(1, "ld.shared.v4.u32 {%r0, %r1, %r2, %r3}, [%s]"), sharedRace},
	{"rest_of_a_word_overwritten_in_part", 1, 2, by(0, writeShared) + by(0, "st.shared.u8 [%s], 2") +
		"@%p0 bar.sync 0;" + by(1, "ld.shared.u8 %r0, [%s+3]"), sharedRace},

	{"global_in_one_block", 1, 64,
		by(3, "st.global.u32 [%out], 1") + "@%p0 bar.sync 0;" + by(40, "ld.global.u32 %r0, [%out]"), threadsRace},
	{"flag_from_every_block", 4, 1, "@%p0 red.global.or.b32 [%out], 1; @!%p0 st.global.u32 [%out], 1;", blocksRace},
	{"bytes_from_blocks", 4, 1,
		"selp.b32 %r1, 3, 2, %p0; and.b32 %r1, %r1, %b; mad.wide.u32 %d0, %r1, 1, %out; st.global.u8 [%d0], 1;", blocksRace},
	{"one_block_writes_what_all_read", 8, 1,
		"ld.global.u32 %r0, [%out]; setp.eq.u32 %p1, %b, 5; @%p0 ret; @%p1 st.global.u32 [%out], 1;", blocksRace},

	{"no_fence_before_the_count", 4, 64, lastBlock(storePart, fenceIfGood, countBlock, fence, loadParts), blocksRace},
	{"no_fence_after_the_count", 4, 64, lastBlock(storePart, fence, countBlock, fenceIfGood, loadParts), blocksRace},
	{"fence_for_one_block", 4, 64, lastBlock(storePart, fenceIfGood+"membar.cta;", countBlock, fence, loadParts), blocksRace},
	{"store_after_the_fence", 4, 64, lastBlock(fence+storePart, fenceIfGood, countBlock, fence, loadParts), blocksRace},
	{"only_one_thread_fences", 4, 64,
		lastBlock(storePart, "@%p0 bar.sync 0;"+by(0, "membar.gl"), countBlock, fence, loadParts), blocksRace},
	{"count_is_not_atomic", 4, 64, lastBlock(storePart, fence, `@!%p1 bra counted; @%p0 atom.global.inc.u32 %r1, [%out], 3;
		@%p0 bra counted; ld.global.u32 %r1, [%out]; add.u32 %r2, %r1, 1; st.global.u32 [%out], %r2; counted:`,
		fence, loadParts), blocksRace},
	{"no_count", 4, 64, lastBlock(storePart, fence, "@!%p0 mov.u32 %r1, %b; and.pred %p1, %p1, %p0;"+countBlock,
		fence, loadParts), blocksRace},
	{"count_neither_releases_nor_acquires", 4, 64, lastBlock(storePart, "", `@!%p1 bra counted;
		@%p0 atom.acq_rel.gpu.global.inc.u32 %r1, [%out], 3; @!%p0 atom.global.inc.u32 %r1, [%out], 3; counted:`,
		"", loadParts), blocksRace},
	{"one_read_of_many_is_not_fenced", 4, 64, lastBlock("ld.global.u32 %r0, [%out+4];",
		"setp.ne.u32 %p1, %t, 40; or.pred %p1, %p1, %p0; @%p1 membar.gl;", countBlock, fence,
		by(0, "st.global.u32 [%out+4], 1")), blocksRace},
}

func TestRacesAreFoundInEveryOrder(t *testing.T) {
	const prologue = `.reg .b32 %b, %s; .shared .align 16 .b8 words[256];
		mov.u32 %b, %ctaid.x; mov.u32 %s, words; setp.ne.u32 %p0, %n, 0;`
	source := header
	for _, r := range races {
		source += kernel(r.name, "", prologue+strings.ReplaceAll(r.body, ";", ";\n"))
	}
	for seed := 1; seed <= 6; seed++ {
		if !standin.InChild(t, fmt.Sprint("MATCH3_STANDIN_SEED=", seed)) {
			continue
		}
		for _, r := range races {
			t.Run(r.name, func(t *testing.T) {
				d := open(t, source)
				out := uint64(d.zeros(512))
				// The end of a launch orders everything, so the second does not race with the first.
				devicetest.Check(t, d.launch(r.name, r.blocks, r.threads, out, 1))
				devicetest.Check(t, d.launch(r.name, r.blocks, r.threads, out, 1))
				wantError(t, d.launch(r.name, r.blocks, r.threads, out, 0), r.message, "in "+r.name+" at PTX line ", failed)
			})
		}
		return
	}
}
