package gpuenv_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/match3-sim/match3/batch"
	"github.com/match3-sim/match3/cpuenv"
	"github.com/match3-sim/match3/gpuenv"
	"github.com/match3-sim/match3/internal/check/standin"
)

func TestMain(m *testing.M) { standin.Main(m) }

// This takes a GPU if there is one. The games are the same either way.
func Example() {
	config := batch.Config{Boards: 4096, Seed: 1}
	env, err := gpuenv.New(config, 0)
	if err != nil {
		env, err = cpuenv.New(config, 0)
	}
	if err != nil {
		log.Fatal(err)
	}
	defer env.Close()

	actions, err := env.RandomActions()
	if err != nil {
		log.Fatal(err)
	}
	results, err := env.Step(actions)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the last board scored", results[4095].Score)
	// Output: the last board scored 3
}
