package general

import (
	"math"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
)

const (
	// rivalWeight is that of the differences between rival games, beside those between the moves of one board.
	rivalWeight = 0.25
	// anchorWeight is that of the error that rival games share. It is small, because that error is mostly the
	// level's own difficulty. Fitting it would teach that work and moves left hardly matter, since a level with
	// more work is given more moves.
	anchorWeight = 0.04

	// leastVariance bounds the extra weight of a game that is nearly won or lost.
	leastVariance = 0.01
	// A comparison's weight grows with this power of the moves left.
	horizonPower = 1.3
)

// comparison is some afterstates of one level with the same number of moves left, each with its target.
type comparison struct {
	examples []device.Example
	// ofRivals tells that they are from different games. Otherwise they are a board's best moves, whose
	// targets met the same luck.
	ofRivals bool
}

func asFraction(chance int32) float32 { return float32(chance) / device.SureWin }

// lossGradient is that of a cross-entropy, with respect to the afterstates' log odds. It leaves out the
// error that they share, on which no choice depends. Rivals keep a little of that, so that the value is a chance.
func (c *comparison) lossGradient(logOdds, gradient []float32) {
	var errors [compared]float32
	var count, meanChance, sharedError, logMoves float32
	for i := range c.examples {
		example := &c.examples[i]
		if example.Exists == 1 {
			chance := float32(1 / (1 + math.Exp2(-float64(logOdds[i]))))
			errors[i] = chance - asFraction(example.Target)
			count++
			meanChance += chance
			sharedError += errors[i]
			logMoves = float32(example.Inputs[0]) / (1 << abi.ActivationBits)
		}
	}
	meanChance /= max(count, 1)
	sharedError /= max(count, 1)

	weight := weightOf(meanChance, logMoves)
	clear(gradient)
	for i := range c.examples {
		if c.examples[i].Exists == 0 {
			continue
		}
		slope := errors[i] - sharedError
		if c.ofRivals {
			slope = rivalWeight*slope + anchorWeight*sharedError
		}
		gradient[i] = weight * slope
	}
}

// weightOf is higher where errors are small, but the game must still be played well. That is so when it is nearly
// won or lost, and above all when many moves are left. The luck of the last few would otherwise drown out the rest.
func weightOf(chance, logMoves float32) float32 {
	variance := float64(chance*(1-chance) + leastVariance)
	const logUsualMoves = 3.6
	return float32(math.Pow(variance, -0.25) * math.Exp2(horizonPower*float64(logMoves-logUsualMoves)))
}
