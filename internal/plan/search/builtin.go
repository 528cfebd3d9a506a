package search

import "github.com/match3-sim/match3/game"

// Reward returns what a move's score is worth, which is nothing on a level with goals.
func (v Value) Reward(score int) int64 { return v.reward(score) }

// BuiltIn returns the built-in value of a state or an afterstate.
func (v Value) BuiltIn(state game.State) int64 { return v.heuristic(state) }
