// Package arrayenv is the batch env behind the C library. Unlike batch.Env it reads and writes its
// caller's own arrays, which are on the env's device. cmd/libmatch3/match3.h has the contract.
package arrayenv

import (
	"fmt"
	"math"

	"github.com/match3-sim/match3/batch"
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/backend"
	"github.com/match3-sim/match3/internal/device/gpu"
	"github.com/match3-sim/match3/internal/format/picture"
	"github.com/match3-sim/match3/internal/plan/agents"
)

const maxThreads = 1024

// Mistake is an error in a caller's arguments. The call has changed nothing.
type Mistake struct{ error }

// Mistakef returns a Mistake.
func Mistakef(format string, args ...any) error { return Mistake{fmt.Errorf(format, args...)} }

// Config says what an Env plays, and where.
type Config struct {
	Level                       *game.Level
	Device                      string
	Boards, Threads, MaxIllegal int
	Compact                     bool
}

func (c Config) check() error {
	within := func(name string, value, low, high int) error {
		if value < low || value > high {
			return Mistakef("%s is %d; it must be from %d to %d", name, value, low, high)
		}
		return nil
	}
	if choice, err := backend.Parse(c.Device); err != nil || choice.CPU && choice.CUDA {
		return Mistakef("unknown device %q; use cpu, cuda or cuda:N", c.Device)
	}
	if err := within("the number of boards", c.Boards, 1, batch.MaxBoards); err != nil {
		return err
	}
	if err := within("threads", c.Threads, 0, maxThreads); err != nil {
		return err
	}
	return within("max_illegal", c.MaxIllegal, 1, math.MaxInt32)
}

// Env is a batch of games. One goroutine may use it at a time.
type Env struct {
	config Config
	device device.Device
	// card is the device if that is a GPU, and otherwise nil.
	card    *gpu.Device
	state   device.Env
	streaks device.Buffer[device.Streak]
	call    device.Buffer[device.Call]
	// staged holds the actions on a card while they are checked.
	staged device.Span

	reset, accept, step device.Program
	deliver             [2]device.Program         // by batch.View
	suggest             map[string]agents.Program // by name, for the agents asked so far
	painter             *picture.Painter
}

// New opens a device, and deals the games of seed 0.
func New(config Config) (*Env, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	d, _, err := backend.Open(config.Device, config.Threads)
	if err != nil {
		return nil, err
	}
	e := &Env{
		config: config, device: d, state: device.NewEnv(d, config.Level, config.Boards),
		streaks: device.Make[device.Streak](d, config.Boards), call: device.Make[device.Call](d, 1),
	}
	if e.card, _ = d.(*gpu.Device); e.card != nil {
		e.staged = device.Make[int64](d, config.Boards).Span
	}
	if err = e.compile(); err == nil {
		err = e.Reset(device.Series{}, device.Arrays{})
	}
	if err != nil {
		_ = d.Close() // The first failure is the one to report.
		return nil, err
	}
	return e, nil
}

func (e *Env) compile() (err error) {
	// compile does nothing after a failure, which it leaves in err.
	compile := func(ops ...device.Op) (program device.Program) {
		if err == nil {
			program, err = e.device.Compile(ops...)
		}
		return program
	}
	s := e.state
	deliver := func(boards device.Boards) device.Op {
		return device.Deliver{Boards: boards, Compact: e.config.Compact, Outcomes: s.Outcomes.View(), Call: e.call.View()}
	}
	e.reset = compile(device.Reset{Env: s}, device.CopyAll(s.After.Boards().Buffer, s.Boards.Buffer.View()), deliver(s.Boards))
	e.accept = compile(device.Accept{Env: s, Call: e.call})
	e.step = compile(device.Step{Env: s}, device.Conclude{Env: s, MaxIllegal: e.config.MaxIllegal, Streaks: e.streaks, Call: e.call}, deliver(s.Boards))
	e.deliver = [2]device.Program{batch.Current: compile(deliver(s.Boards)), batch.AfterStep: compile(deliver(s.After.Boards()))}
	e.suggest = map[string]agents.Program{}
	return err
}

// Config returns what the Env was opened with.
func (e *Env) Config() Config { return e.config }

// Planes returns the number of planes in an observation.
func (e *Env) Planes() int {
	if e.config.Compact {
		return e.state.Boards.Layout.CompactPlanes()
	}
	return e.state.Boards.Layout.Planes()
}

// Reset deals a new series of games, and fills the arrays.
func (e *Env) Reset(series device.Series, out device.Arrays) error {
	if err := e.waitForCaller(); err != nil {
		return err
	}
	if err := device.Write(e.device, e.state.Series, series); err != nil {
		return err
	}
	if err := device.Clear(e.device, e.state.Outcomes); err != nil {
		return err
	}
	if err := device.Clear(e.device, e.streaks); err != nil {
		return err
	}
	_, err := e.run(e.reset, device.Call{Out: out})
	return err
}

// Step plays the actions, unless one is out of range, and fills the arrays.
func (e *Env) Step(actions Actions, out device.Arrays) (anyEnded bool, err error) {
	call := device.Call{Out: out, ActionBytes: uint64(actions.Bytes)}
	if call.Actions, err = e.stage(actions); err != nil {
		return false, err
	}
	if call, err = e.run(e.accept, call); err != nil {
		return false, err
	}
	if call.Refused != 0 {
		return false, e.refuse(actions, int(call.Refused-1))
	}
	call, err = e.answer(e.step)
	return call.AnyEnded != 0, err
}

// Read fills the arrays from either view.
func (e *Env) Read(view batch.View, out device.Arrays) error {
	if err := checkView(view); err != nil {
		return err
	}
	if err := e.waitForCaller(); err != nil {
		return err
	}
	_, err := e.run(e.deliver[view], device.Call{Out: out})
	return err
}

func checkView(view batch.View) error {
	if view != batch.Current && view != batch.AfterStep {
		return Mistakef("unknown view %d", view)
	}
	return nil
}

func (e *Env) run(program device.Program, call device.Call) (device.Call, error) {
	if err := device.Write(e.device, e.call, call); err != nil {
		return call, err
	}
	return e.answer(program)
}

// answer runs a program to its end, and returns the Call as it left it.
func (e *Env) answer(program device.Program) (device.Call, error) {
	var call [1]device.Call
	err := program()
	if err == nil {
		err = e.device.Download(device.Cast[byte](call[:]), e.call.Span)
	}
	return call[0], err
}

// Close frees the device's memory, that of Alloc included. It does not wait for the whole context,
// which would ruin a capture that another library is making: a garbage collector calls it at any time.
func (e *Env) Close() error { return e.device.Close() }
