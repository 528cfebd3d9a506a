package arrayenv

import (
	"context"
	"strings"

	"github.com/match3-sim/match3/internal/plan/agents"
)

// Suggest writes the choices of an agent from the table of names into an array of int32.
func (e *Env) Suggest(agent string, to Actions) error {
	entry, found := agents.Find(agent)
	if !found {
		return Mistakef("unknown agent %q; use %s", agent, strings.Join(agents.Names(), ", "))
	}
	choose, err := e.programOf(entry)
	if err != nil {
		return err
	}
	if err := e.memory.waitForCaller(); err != nil {
		return err
	}
	if err := choose(context.Background(), nil); err != nil {
		return err
	}
	return e.memory.giveActions(to, e.state.Actions)
}

// programOf compiles an agent when it is first asked, so that an env pays only for those that it uses.
func (e *Env) programOf(entry agents.Entry) (agents.Program, error) {
	if program, compiled := e.suggest[entry.Name]; compiled {
		return program, nil
	}
	if err := entry.Agent.Check(e.config.Level); err != nil {
		return nil, Mistakef("%s cannot play this level: %w", entry.Name, err)
	}
	program, err := agents.Compile(entry.Agent, e.device, e.state, agents.Options{Threads: e.config.Threads})
	if err != nil {
		return nil, err
	}
	e.suggest[entry.Name] = program
	return program, nil
}
