package abi

import "github.com/match3-sim/match3/internal/device"

// This file goes with kernels/search/general_value.h, general_inputs.h, general_bombs.h and kernels/learn/backup.h.

const (
	ValueInputCount = device.ValueInputCount
	// LogInputCount is the number of the first inputs, of which the network takes the logarithm.
	LogInputCount = 160
	FirstHidden   = device.FirstHidden
	SecondHidden  = device.SecondHidden
	// GeneralTag is the first word of a general value's weights. No weight of any other value is so large.
	GeneralTag = 0x7fffa11e
	// ActivationBits and WeightBits count the binary places of the general value's numbers.
	ActivationBits = 10
	WeightBits     = 12
)

type Example = device.Example

// GeneralWeights is how a general value lies in a buffer of weights. The weights of two inputs in a row
// lie side by side, as in [input / 2][output][input % 2]. A bias has the binary places of a product.
type GeneralWeights struct {
	Tag, OutputBias int32
	// Unused keeps the rest on whole cache lines.
	Unused       [14]int32
	FirstBiases  [FirstHidden]int32
	First        [ValueInputCount * FirstHidden]int16
	SecondBiases [SecondHidden]int32
	Second       [FirstHidden * SecondHidden]int16
	Output       [SecondHidden]int16
}

// ValueInputs are the counts by which the general value knows an afterstate. None is negative. Their
// order and meanings are part of its file format. docs/value.md defines the terms.
type ValueInputs struct {
	// The moves left, whether there are none, and how far into the last four the game is.
	Moves, NoMoves, LastMoves int32

	// The level's rules. Supplies are rough counts of what the spawners bring in 16 moves.
	Colors, EarnsSpecials, Squares, Taps, ConveyorCells int32
	BlockSupply, BombSupply, SpecialSupply, NewTimer    int32

	// The room for matches, and how much of it the refill will change.
	ActiveCells, EasyCells, RoomForFives int32
	Blanks, EasyBlanks, EmptyCells       int32

	// The cells where a swap would make a match or earn a special, and where only the right piece is lacking.
	Matches, Fours, Crosses, Fives    int32
	NearFours, NearCrosses, NearFives int32
	// The pieces that are beside one of their color, and the blanks that could complete a run.
	PairedPieces, ChanceMatches, ChanceSpecials int32

	// Work is a rough total over all goals.
	Work int32
	// The aims, and those that need at least two hits and at least four.
	Aims, DeepAims, DeeperAims int32
	// The hits that the aims need, by how hard they are to land.
	Hits, EasyHits, AwkwardHits, RemoteHits, DistantHits int32
	StrandedHits, HiddenHits, LockedHits, CrampedHits    int32
	// How the aims lie, and what is on and beside them.
	FloorLayers, LoneAims, AimRows, AimColumns, HotAims, PairedAims int32
	BlanksNearAims, LayersNearAims, EarningNearAims                 int32

	// The obstacles. A dam is above an empty cell, and an explosive has an effect.
	Blocks, BlockLayers, CoverLayers, WallLayers         int32
	ThinFrontier, HotObstacles, FallingBlocks, DamLayers int32
	Explosives, ExplosiveLayers, PrimedExplosives        int32
	SpreadingTiles, SpreadsNow, Makers, Threatened       int32
	ChestLayers, Keys, HotKeys                           int32

	// The ingredients that are still wanted, and their routes to the exits.
	RouteCells, RouteLayers, HotRoute, AwkwardRoute, RemoteRoute int32
	IngredientsLeft, IngredientsPresent                          int32
	NearestExit, FarthestExit, ExitDistances, Detours            int32
	DistancesToCome                                              int32

	// What is left of the goals that count score, colors, tiles and pieces.
	ScoreLeft                                              int32
	CollectLeft, MostOfOneColor, CollectToCome, HotCollect int32
	TilesLeft, TilesToCome, SpareTiles, SpreadLeft         int32
	PieceWork, PieceWorkLacking                            int32
	StripedWanted, WrappedWanted, ColorBombsWanted         int32
	CombinationsLeft                                       int32

	// The specials that a move could fire, and those that it could not.
	Striped, Wrapped, Fish, ColorBombs int32
	CoveredSpecials, IdleSpecials      int32
	// What their blasts would hit. A special is ready if a known match would fire it.
	TargetsInRange, RemoteInRange, ObstaclesInRange int32
	EarningNearSpecials                             int32
	ReadySpecials, ReadyTargets, ColorTargets       int32
	// The combinations that are one or two swaps away.
	CloseSpecials, PairedSpecials, StripedByWrapped, WrappedByWrapped  int32
	StripedByColorBomb, WrappedByColorBomb, TwoColorBombs, PairTargets int32

	// The bombs that could go off before the game ends. One that is due shows 1.
	Exploded, Bombs, Urgency, DueBombs int32
	// The cold bombs, which no next move is known to remove, by how hard they are to reach.
	ColdUrgency, ColdAndDue, SoonestCold, AwkwardUrgency, RemoteUrgency int32
	LonelyUrgency, UnpairedUrgency, UrgencyOutOfRange                   int32

	// A file of format version 2 has no weights for the inputs from here on.

	// The room that there will be once the obstacles are gone, and the layers that a match could hit now.
	CellsToOpen, FrontierLayers int32
	// The hits on cells where no run will ever have room, where only rows or only columns will, and where two will cross.
	IsolatedHits, OneWayHits, CentralHits int32
	// What the next match may set off. The targets are the aims and the routes.
	MatchesNearTargets, StirredCells, StirredTargets int32
	// What the refill may set off. Clumping grows with the square of each color's pieces.
	BlankPairs, LayersByBlanks, SpecialsByBlanks, ColorClumping int32
	// What the specials may hit. A beam is near if its striped piece is a step from having it.
	SpecialsWithFriends, TargetsNearBeams, HitsInRange, BlastedTargets int32

	// How soon the first bomb that is not cold goes off, and the second that is.
	SoonestHot, SecondCold int32
	// The threat is the cold bomb that goes off first, and its friends are the pieces of its color.
	ThreatNearness                                                         int32
	FriendsTouching, FriendsAround, FriendsInReach, FriendsInColumns       int32
	BlanksNearThreat, StruckNearThreat, StruckBelowThreat                  int32
	RoomNearThreat, RoomBelowThreat, EarningNearThreat, SpecialsNearThreat int32
	// The cells where one more friend would let the threat be matched, and those whose pieces may soon change.
	ThreatGaps, ChangingGaps int32

	// These repeat some counts in proportion, with ActivationBits binary places.
	LinearMoves, LinearWork, LinearAims, LinearHits                           int32
	LinearLayers, LinearDistances, LinearCollect                              int32
	LinearBlanks, LinearEasyBlanks, LinearPairs, LinearMatches, LinearEarning int32
	LinearSpecials, LinearInRange, LinearBlasted, LinearUrgency               int32
}

// BackupArgs are for a set of levels alone.
//
//abi:kernel extended
type BackupArgs struct {
	Batch
	Budget   Budget
	Weights  device.View[device.ValueWeight]
	Boards   device.View[device.BoardWord]
	Progress device.View[Progress]
	Actions  device.Buffer[device.Action]
	Examples device.Buffer[Example]
}

func (b Batch) Backup(op device.Backup) BackupArgs {
	return BackupArgs{
		Batch: b, Budget: op.Budget, Weights: op.Weights,
		Boards: op.Boards.Buffer.View(), Progress: op.Progress.View(), Actions: op.Actions, Examples: op.Examples,
	}
}
