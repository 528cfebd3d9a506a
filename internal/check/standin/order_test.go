package standin_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
)

func TestOrderIsShuffledByTheSeed(t *testing.T) {
	const fileVariable = "ORDER_FILE"
	var orders []string
	for _, seed := range []string{"1", "1", "2"} {
		file := filepath.Join(t.TempDir(), "order")
		if standin.InChild(t, "MATCH3_STANDIN_SEED="+seed, fileVariable+"="+file) {
			devicetest.Check(t, os.WriteFile(os.Getenv(fileVariable), []byte(observeOrders(t)), 0o600))
			return
		}
		order, err := os.ReadFile(file)
		devicetest.Check(t, err)
		orders = append(orders, string(order))
	}
	if orders[0] != orders[1] || orders[0] == orders[2] {
		t.Errorf("the seeds 1, 1 and 2 gave:\n%s\n%s\n%s", orders[0], orders[1], orders[2])
	}
}

// observeOrders has blocks, threads and fibers each draw tickets.
func observeOrders(t *testing.T) string {
	const draw = `mov.u32 %r1, %ctaid.x; add.u32 %r1, %r1, %t; mad.wide.u32 %d0, %r1, 4, %out;
		atom.global.add.u32 %r0, [%wide], 1; st.global.u32 [%d0], %r0;`
	d := open(t, header+kernel("plain", "", draw)+kernel("on_fibers", "", "bar.sync 0;"+draw))
	var orders [][]uint32
	for _, c := range []struct {
		kernel          string
		blocks, threads int
	}{{"plain", 32, 1}, {"plain", 1, 32}, {"on_fibers", 1, 32}} {
		out := d.zeros(32)
		devicetest.Check(t, d.launch(c.kernel, c.blocks, c.threads, uint64(out), uint64(d.zeros(1))))
		tickets := d.words(out, 32)
		if slices.IsSorted(tickets) {
			t.Errorf("%+v ran in order", c)
		}
		orders = append(orders, tickets)
	}
	return fmt.Sprint(orders)
}
