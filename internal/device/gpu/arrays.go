package gpu

import (
	"fmt"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/gpu/cuda"
)

// arrayTask is taskOf for the C library's operations.
func (d *Device) arrayTask(op device.Op) task {
	switch op := op.(type) {
	case device.Accept:
		return kernelTask("accept_actions", op.Boards.Count, 1, op.Boards.Count, op.Boards.Layout.Actions(), out(op.Actions), out(op.Call))
	case device.Conclude:
		return d.boardTask("conclude", op.Boards, op.Series, op.MaxIllegal,
			out(op.Boards.Buffer), out(op.Progress), out(op.Outcomes), out(op.Streaks), out(op.Call))
	case device.Deliver:
		// It writes no buffer that the schedule knows, and so keeps its place among the others.
		return d.boardTask("deliver", op.Boards, map[bool]int{true: 1}[op.Compact], op.Boards.Buffer, op.Outcomes, op.Call)
	default:
		panic(fmt.Sprintf("gpu: unknown operation %T", op))
	}
}

// The methods below work on a caller's memory, by its address. A wrong address or a refused
// allocation fails the call, and leaves the device in use.

// Address returns where a buffer is on the card.
func (d *Device) Address(b device.Span) uint64 { return uint64(address(b)) }

// Lend allocates memory that lasts until Close.
func (d *Device) Lend(bytes int) (uint64, error) {
	ptr, err := d.context.Alloc(bytes)
	return uint64(ptr), err
}

// Copy copies within the card, after earlier work. The copy is done on return.
func (d *Device) Copy(to, from uint64, bytes int) error {
	if err := d.Wait(); err != nil {
		return err
	}
	return d.context.Copy(cuda.Ptr(to), cuda.Ptr(from), bytes)
}

// Fetch copies to the host, after earlier work.
func (d *Device) Fetch(to []byte, from uint64) error {
	if err := d.Wait(); err != nil {
		return err
	}
	return d.context.Download(to, cuda.Ptr(from))
}

// WaitForOthers waits for every stream of the primary context, which PyTorch and others share.
func (d *Device) WaitForOthers() error { return d.context.SyncAll() }
