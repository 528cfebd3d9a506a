// Package game defines levels, actions and replays, and is the reference env: the rules of
// docs/rules.md in plain Go, written to be read beside them. The fast envs, cpuenv and gpuenv,
// share only constants with it and must agree with it bit for bit.
//
// Structs here may gain fields, so name the fields in literals.
package game
