package search

import "github.com/match3-sim/match3/game"

const largestLinear = 12000

// census fills in a scene's inputs, as kernels/search/general_inputs.h does. That documents the fields.
type census struct {
	*scene
	active, inColumns, easy, reached cells
	hot, struck, splashed, earning   cells
	landings, stirred                cells
	paired, blasted, inRange         cells
	obstacles, hits                  numbers
	blocked, aims, remote            cells
}

func (s *scene) takeCensus() {
	c := census{scene: s}
	c.countRoom()
	c.countMatches()
	c.countPairedPieces()
	c.countAims()
	c.countObstacles()
	c.countRoutes()
	c.countCollectGoals()
	c.countSpecials()
	c.countLaterRoom()
	c.countSurroundings()
	c.countBombs()
	c.addUpWork()
	c.scaleLinearInputs()
}

// direction is a step along a line.
type direction struct{ down, right int }

var across, along = direction{0, 1}, direction{1, 0}

// runStarts returns the cells where a run of some length starts, within a set.
func (c *census) runStarts(set cells, d direction, length int) cells {
	starts := set
	for step := 1; step < length; step++ {
		starts = starts.and(c.seeing(set, step*d.down, step*d.right))
	}
	return starts
}

// roomIn returns the cells of a set where runs have room along rows and along columns, and those in the middle of both.
func (c *census) roomIn(set cells) (inRows, inColumns, crossings cells) {
	rows := c.runStarts(set, across, 3)
	columns := c.runStarts(set, along, 3)
	inRows = union(rows, c.moved(rows, 0, 1), c.moved(rows, 0, 2))
	inColumns = union(columns, c.moved(columns, 1, 0), c.moved(columns, 2, 0))
	return inRows, inColumns, c.moved(rows, 0, 1).and(c.moved(columns, 1, 0))
}

func (c *census) countRoom() {
	inRows, inColumns, crossings := c.roomIn(c.matchable)
	c.inColumns = inColumns
	c.active = inRows.or(inColumns)
	c.easy = crossings
	c.reached = c.grown(c.active)

	in := &c.in
	in.NoMoves = oneIf(in.Moves == 0)
	in.LastMoves = max(4-in.Moves, 0)
	in.ActiveCells = c.active.and(c.movable).count()
	in.EasyCells = c.easy.and(c.movable).count()
	in.RoomForFives = c.runStarts(c.matchable, across, 5).count() + c.runStarts(c.matchable, along, 5).count()
	in.Blanks = c.blanks.count()
	in.EasyBlanks = c.blanks.and(c.easy).count()
	in.EmptyCells = c.empty.count()
}

// line tells what one color has around each cell, along one direction.
type line struct {
	// A piece of the color would complete a run of three, four or five on these cells.
	three, four, five cells
	// supplied cells can get such a piece by a swap along the line, and ending ones would then have a run along it.
	supplied, ending cells
	// These have two pieces of the color just before them, or just after.
	twoBefore, twoAfter cells
}

func (c *census) lineOf(own cells, d direction, walls cells) line {
	before, after := c.moved(own, d.down, d.right), c.seeing(own, d.down, d.right)
	openAfter := c.runStarts(c.movable, d, 2).without(walls)
	fromBefore, fromAfter := before.and(c.moved(openAfter, d.down, d.right)), after.and(openAfter)
	l := line{
		twoBefore: before.and(c.moved(before, d.down, d.right)),
		twoAfter:  after.and(c.seeing(after, d.down, d.right)),
		supplied:  fromBefore.or(fromAfter),
	}
	l.three = union(l.twoBefore, l.twoAfter, before.and(after))
	l.four = before.and(after).and(l.twoBefore.or(l.twoAfter))
	l.five = l.twoBefore.and(l.twoAfter)
	l.ending = l.twoBefore.and(fromAfter).or(l.twoAfter.and(fromBefore))
	return l
}

func (c *census) countMatches() {
	var landings, fours, crosses, fives, nearThrees, nearFours, nearCrosses, nearFives cells
	for _, own := range c.colors {
		row, column := c.lineOf(own, across, c.rightWalls), c.lineOf(own, along, c.bottomWalls)
		landing := union(row.three.and(column.supplied), column.three.and(row.supplied), row.ending, column.ending)
		landings = landings.or(landing)
		c.hot = union(c.hot, own.and(c.adjacent(landing)),
			c.moved(row.twoBefore.and(landing), 0, -2), c.moved(row.twoAfter.and(landing), 0, 2),
			c.moved(column.twoBefore.and(landing), -2, 0), c.moved(column.twoAfter.and(landing), 2, 0))
		fours = union(fours, row.four.and(column.supplied), column.four.and(row.supplied))
		crosses = union(crosses, row.ending.and(column.three), column.ending.and(row.three))
		fives = union(fives, row.five.and(column.supplied), column.five.and(row.supplied))
		nearThrees = union(nearThrees, row.three, column.three)
		nearFours = union(nearFours, row.four, column.four)
		nearCrosses = nearCrosses.or(row.three.and(column.three))
		nearFives = union(nearFives, row.five, column.five)
	}
	c.struck = c.hot.or(landings)
	c.stirred = c.upwardFrom(c.struck)
	c.earning = fours.or(crosses)
	c.landings = landings

	in := &c.in
	in.Matches = landings.count()
	in.Fours = fours.without(fives).count()
	in.Crosses = crosses.without(fives).count()
	in.Fives = fives.count()
	in.NearFours = nearFours.without(fours).and(c.movable).count()
	in.NearCrosses = nearCrosses.without(crosses).and(c.movable).count()
	in.NearFives = nearFives.without(fives).and(c.movable).count()
	in.ChanceMatches = nearThrees.and(c.blanks).count()
	in.ChanceSpecials = nearFours.or(nearCrosses).and(c.blanks).count()
}

func (c *census) countPairedPieces() {
	for _, own := range c.colors {
		touching := own.and(c.adjacent(own))
		twoAway := union(c.moved(own, 0, 2), c.moved(own, 0, -2), c.moved(own, 2, 0), c.moved(own, -2, 0))
		c.paired = union(c.paired, touching, own.and(twoAway))
		c.in.PairedPieces += touching.count()
	}
}

func (c *census) countAims() {
	hits := &c.hits
	others := c.wantedTiles.or(c.wantedOthers)
	for at := range c.all.each() {
		c.obstacles[at] = min(c.blocks[at]+c.covers[at], game.MaxLayers)
		if c.wantedFloors[at] > 0 || others.has(at) || c.routes.has(at) {
			hits[at] = min(c.wantedFloors[at]+c.obstacles[at], game.MaxLayers)
		}
		if others.has(at) {
			hits[at] = max(hits[at], 1)
		}
	}
	c.blocked = c.obstacles.atLeast(1)
	c.aims = hits.atLeast(1)
	c.splashed = c.struck.or(c.adjacent(c.struck).and(c.blocks.atLeast(1)))
	locked := c.tough.or(c.chests)
	c.remote = c.aims.without(c.active).without(c.reached.and(c.blocked).without(locked))

	in, near := &c.in, c.grown(c.aims)
	in.Aims = c.aims.count()
	in.DeepAims = hits.atLeast(2).count()
	in.DeeperAims = hits.atLeast(4).count()
	in.Hits = hits.total(c.aims)
	in.EasyHits = hits.total(c.easy)
	in.AwkwardHits = hits.total(c.active.without(c.easy))
	in.RemoteHits = hits.total(c.remote)
	in.DistantHits = hits.total(c.aims.without(c.grown(c.reached)))
	in.StrandedHits = hits.total(c.remote.without(c.blocked))
	in.HiddenHits = hits.total(c.remote.without(c.rowsOf(c.easy)).without(c.columnsOf(c.easy)))
	in.LockedHits = hits.total(locked)
	in.CrampedHits = hits.total(c.active.without(c.seeing(c.matchable, 1, 0)))
	in.FloorLayers = c.wantedFloors.total(c.aims)
	in.LoneAims = c.aims.without(c.adjacent(c.aims)).count()
	in.AimRows = c.rowsOf(c.aims).count() / int32(c.cols)
	in.AimColumns = c.columnsOf(c.aims).count() / int32(c.rows)
	in.HotAims = c.aims.and(c.splashed).count()
	in.PairedAims = c.aims.and(c.paired).count()
	in.BlanksNearAims = c.blanks.and(near).count()
	in.LayersNearAims = c.obstacles.total(near.without(c.aims))
	in.EarningNearAims = c.earning.and(near).count()
}

func (c *census) countObstacles() {
	if !union(c.blocked, c.explosive, c.makers).any() {
		return
	}
	in := &c.in
	thinInReach := c.reached.without(c.obstacles.atLeast(2))
	in.Blocks = c.blocks.atLeast(1).count()
	in.BlockLayers = c.blocks.total(c.blocked)
	in.CoverLayers = c.covers.total(c.blocked)
	in.ThinFrontier = c.blocked.and(thinInReach).count()
	in.HotObstacles = c.blocked.and(c.splashed).count()
	in.FallingBlocks = c.falling.count()
	in.DamLayers = c.obstacles.total(c.seeing(c.empty, 1, 0))
	in.Explosives = c.explosive.count()
	in.ExplosiveLayers = c.obstacles.total(c.explosive)
	in.PrimedExplosives = c.explosive.and(thinInReach).count()
	in.SpreadingTiles = c.spreading.count()
	in.Makers = c.makers.count()
	in.Threatened = c.adjacent(c.spreading.or(c.makers)).and(c.matchable).count()
	if c.chests.any() {
		in.ChestLayers = c.covers.total(c.chests)
		in.Keys = c.keys.count()
		in.HotKeys = c.keys.and(c.hot).count()
	}
}

func (c *census) countRoutes() {
	in := &c.in
	in.RouteCells = c.routes.count()
	in.RouteLayers = c.obstacles.total(c.routes)
	in.HotRoute = c.routes.and(c.splashed).count()
	in.AwkwardRoute = c.routes.without(c.inColumns).count()
	in.RemoteRoute = c.routes.without(c.reached).count()
}

func (c *census) countCollectGoals() {
	in := &c.in
	in.IngredientsLeft = int32(c.left.Ingredients)
	for color, own := range c.colors {
		left := int32(c.left.Collect[color])
		in.CollectLeft += left
		in.MostOfOneColor = max(in.MostOfOneColor, left)
		in.CollectToCome += max(left-own.count(), 0)
		in.HotCollect += min(left, own.and(c.hot).count())
	}
}

func (c *census) countSpecials() {
	in := &c.in
	allStriped := c.rowStriped.or(c.columnStriped)
	all := union(allStriped, c.wrapped, c.fish, c.colorBombs)
	bare := all.without(c.covers.atLeast(1))
	specials := bare.and(c.active.or(c.colorBombs))
	striped, wrapped, colorBombs := allStriped.and(specials), c.wrapped.and(specials), c.colorBombs.and(specials)
	in.Striped = striped.count()
	in.Wrapped = wrapped.count()
	in.Fish = c.fish.and(specials).count()
	in.ColorBombs = colorBombs.count()
	in.CoveredSpecials = all.without(bare).count()
	in.IdleSpecials = bare.without(specials).count()

	targets, ready := c.aims.or(c.routes), specials.and(c.hot)
	c.inRange = c.chainOf(specials, bare)
	c.blasted = c.chainOf(ready, bare)
	in.TargetsInRange = c.inRange.and(targets).count()
	in.RemoteInRange = c.inRange.and(c.remote).count()
	in.ObstaclesInRange = c.inRange.and(c.blocked).count()
	in.EarningNearSpecials = c.earning.and(c.adjacent(specials)).count()
	in.ReadySpecials = ready.count()
	in.ReadyTargets = c.blasted.and(targets).count()

	partners := c.adjacent(colorBombs).and(c.movable)
	for _, own := range c.colors {
		if own.and(partners).any() {
			in.ColorTargets = max(in.ColorTargets, own.and(targets).count())
			c.blasted = c.blasted.or(own)
		}
	}
	c.countPairs(specials, striped, wrapped, colorBombs, targets)
}

// chainOf returns the cells that some specials would blast, with the blasts of the others that they would set off.
func (c *census) chainOf(specials, others cells) cells {
	blastOf := func(some cells) cells {
		return union(c.rowsOf(some.and(c.rowStriped)), c.columnsOf(some.and(c.columnStriped)), c.around(some.and(c.wrapped)))
	}
	area := blastOf(specials)
	return area.or(blastOf(area.and(others)))
}

func (c *census) countPairs(specials, striped, wrapped, colorBombs, targets cells) {
	paired := specials.and(c.adjacent(specials))
	twoApart := union(c.seeing(specials, 0, 2), c.seeing(specials, 2, 0), c.aboveOrBelow(c.beside(specials)))
	byWrapped, byColorBomb := c.adjacent(wrapped), c.adjacent(colorBombs)
	area := union(c.rowsOf(paired), c.columnsOf(paired), c.around(paired))
	c.blasted = c.blasted.or(area)

	in := &c.in
	in.CloseSpecials = specials.and(twoApart).without(paired).count()
	in.PairedSpecials = paired.count()
	in.StripedByWrapped = oneIf(striped.and(byWrapped).any())
	in.WrappedByWrapped = oneIf(wrapped.and(byWrapped).any())
	in.StripedByColorBomb = oneIf(striped.and(byColorBomb).any())
	in.WrappedByColorBomb = oneIf(wrapped.and(byColorBomb).any())
	in.TwoColorBombs = oneIf(colorBombs.and(byColorBomb).any())
	in.PairTargets = area.and(targets).count()
}

func (c *census) countLaterRoom() {
	inRows, inColumns, crossings := c.roomIn(union(c.matchable, c.movable, c.empty, c.blocked))
	inRuns := inRows.or(inColumns)

	in := &c.in
	in.CellsToOpen = inRuns.without(c.active).count()
	in.FrontierLayers = c.obstacles.total(c.reached)
	in.IsolatedHits = c.hits.total(c.aims.without(inRuns))
	in.OneWayHits = c.hits.total(inRuns.without(inRows.and(inColumns)))
	in.CentralHits = c.hits.total(crossings)
}

func (c *census) countSurroundings() {
	in := &c.in
	targets := c.aims.or(c.routes)
	in.MatchesNearTargets = c.landings.and(c.grown(targets)).count()
	in.StirredCells = c.stirred.and(c.active).count()
	in.StirredTargets = c.stirred.and(targets).count()

	byBlanks := c.grown(c.blanks)
	in.BlankPairs = c.runStarts(c.blanks, across, 2).count() + c.runStarts(c.blanks, along, 2).count()
	in.LayersByBlanks = c.obstacles.total(byBlanks)
	for _, own := range c.colors {
		pieces := own.and(c.active).count()
		in.ColorClumping += pieces * pieces
	}
	in.ColorClumping /= 8

	specials := c.blastingSpecials()
	nearBeams := c.rowsOf(c.grown(c.rowStriped.and(c.active))).or(c.columnsOf(c.grown(c.columnStriped.and(c.active))))
	in.BlastedTargets = c.blasted.and(targets).count()
	in.SpecialsByBlanks = specials.and(byBlanks).count()
	in.SpecialsWithFriends = specials.and(c.paired).count()
	in.TargetsNearBeams = nearBeams.and(targets).count()
	in.HitsInRange = c.hits.total(c.inRange)
}

func (c *census) addUpWork() {
	in := &c.in
	hits := max(in.Hits-in.SpareTiles, oneIf(c.aims.any()))
	in.Work = 4*hits + 4*in.RemoteHits + 8*in.TilesToCome + in.ScoreLeft/2 + 2*in.CollectLeft +
		6*(in.ExitDistances+in.DistancesToCome) + 4*(in.PieceWork+in.PieceWorkLacking)
}

func (c *census) scaleLinearInputs() {
	scaled := func(number, step int32) int32 { return min(min(number, largestLinear)*step, largestLinear) }
	in := &c.in
	in.LinearMoves = scaled(in.Moves, 160)
	in.LinearWork = scaled(in.Work, 4)
	in.LinearAims = scaled(in.Aims, 100)
	in.LinearHits = scaled(in.Hits, 32)
	in.LinearLayers = scaled(in.BlockLayers+in.CoverLayers+in.WallLayers, 40)
	in.LinearDistances = scaled(in.ExitDistances+in.DistancesToCome, 100)
	in.LinearCollect = scaled(in.CollectLeft, 32)
	in.LinearBlanks = scaled(in.Blanks, 128)
	in.LinearEasyBlanks = scaled(in.EasyBlanks, 160)
	in.LinearPairs = scaled(in.PairedPieces, 128)
	in.LinearMatches = scaled(in.Matches, 256)
	in.LinearEarning = scaled(in.Fours+2*in.Crosses+4*in.Fives, 300)
	in.LinearSpecials = scaled(in.Striped+2*in.Wrapped+4*in.ColorBombs, 300)
	in.LinearInRange = scaled(in.TargetsInRange, 200)
	in.LinearBlasted = scaled(in.BlastedTargets, 160)
	in.LinearUrgency = scaled(in.ColdUrgency, 128)
}
