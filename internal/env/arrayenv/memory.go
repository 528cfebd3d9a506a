package arrayenv

import (
	"unsafe"

	"github.com/match3-sim/match3/internal/device"
)

// Actions is a caller's array with a signed integer of Bytes, 4 or 8, for each board. It is at Host
// in the host's memory, or else at Card in the GPU's.
type Actions struct {
	Host  unsafe.Pointer
	Card  uint64
	Bytes int
}

var errNoCard = Mistakef("this needs GPU memory, and the env is on the CPU")

// waitForCaller lets the caller's work on the card finish. On a stream that we cannot know, it may
// still be writing the actions, or reading an array that is about to be filled again.
func (e *Env) waitForCaller() error {
	if e.card == nil {
		return nil
	}
	return e.card.WaitForOthers()
}

func (e *Env) onHost(a Actions) []byte { return unsafe.Slice((*byte)(a.Host), a.Bytes*e.config.Boards) }

// stage returns the address at which the device can read the actions. The driver copies those on a
// card: it refuses a wrong address, where a kernel would ruin the context for all who share it.
func (e *Env) stage(a Actions) (uint64, error) {
	if e.card == nil && a.Host == nil {
		return 0, errNoCard
	}
	if e.card == nil {
		return uint64(uintptr(a.Host)), nil
	}
	staged := e.card.Address(e.staged)
	if err := e.waitForCaller(); err != nil {
		return 0, err
	}
	if a.Host != nil {
		return staged, e.device.Upload(e.staged, e.onHost(a))
	}
	return staged, e.card.Copy(staged, a.Card, a.Bytes*e.config.Boards)
}

// refuse names a staged action that is out of range.
func (e *Env) refuse(a Actions, board int) error {
	var wide [1]int64
	bytes := device.Cast[byte](wide[:])[:a.Bytes]
	if a.Host != nil {
		copy(bytes, e.onHost(a)[board*a.Bytes:])
	} else if err := e.device.Download(bytes, e.staged.From(board*a.Bytes)); err != nil {
		return err
	}
	if a.Bytes == 4 {
		wide[0] = int64(device.Cast[int32](bytes)[0])
	}
	return Mistakef("action %d on board %d is out of range; this level has actions 0 to %d", wide[0], board, e.config.Level.Actions()-1)
}

// OnCard tells whether the env's arrays are in a GPU's memory.
func (e *Env) OnCard() bool { return e.card != nil }

// Alloc returns GPU memory that lasts until Close.
func (e *Env) Alloc(bytes int) (uint64, error) {
	if e.card == nil {
		return 0, errNoCard
	}
	return e.card.Lend(bytes)
}

// Download copies GPU memory to the host.
func (e *Env) Download(to []byte, from uint64) error {
	if e.card == nil {
		return errNoCard
	}
	if err := e.waitForCaller(); err != nil {
		return err
	}
	return e.card.Fetch(to, from)
}
