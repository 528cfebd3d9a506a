package search

import (
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device/abi"
	"github.com/match3-sim/match3/internal/env/packed"
	"github.com/match3-sim/match3/internal/env/pieces"
	"github.com/match3-sim/match3/internal/env/terrain"
)

// These are as in kernels/search/scene.h and extended_scene.h.
const (
	supplySpan    = 16
	mostWanted    = 50000
	pieceCostUnit = 500
)

// scene is a board as the general value sees it. kernels/search/scene.h documents the fields.
type scene struct {
	*grid
	in abi.ValueInputs

	// colors has the pieces of each color that count for matches.
	colors                                               []cells
	matchable, movable, blanks, empty                    cells
	rowStriped, columnStriped, wrapped, fish, colorBombs cells
	bombs, keys, ingredients                             cells
	timers                                               numbers

	blocks, covers                                       numbers
	rightWalls, bottomWalls                              cells
	falling, tough, chests, explosive, spreading, makers cells

	wantedFloors                      numbers
	wantedTiles, wantedOthers, routes cells
	left                              game.Goals
}

func (s *scene) blastingSpecials() cells {
	return union(s.rowStriped, s.columnStriped, s.wrapped, s.fish)
}

// describe returns an afterstate's scene, with those inputs that need more than the scene.
func (v Value) describe(state game.State) *scene {
	mechanics := v.level.Mechanics()
	s := &scene{grid: v.grid, colors: make([]cells, v.level.Colors()), left: v.level.GoalsLeft(state)}
	s.in.Moves = int32(v.level.Moves() - state.Moves)
	s.describeRules(v.level, &mechanics)
	for at, cell := range state.Board.Cells {
		s.describePiece(at, cell, mechanics.Tiles)
		s.describeTile(at, cell.BlockTile(), &s.blocks, mechanics.Tiles)
		s.describeTile(at, cell.CoverTile(), &s.covers, mechanics.Tiles)
	}
	s.describeWalls(state.Board, mechanics.Tiles)
	for kind, tile := range mechanics.Tiles {
		if tile.Spreads && state.Waits[kind] == 1 {
			present, _ := state.Board.CountTiles(game.TileKind(kind))
			s.in.SpreadsNow += oneIf(present > 0)
		}
	}

	wanted := s.describeTargets(v.level, state)
	s.describeWanted(state.Board, wanted, mechanics.Tiles)
	s.in.ScoreLeft = int32(min((scoreWorth(v.level, s.left.Score)+pieceWorth-1)/pieceWorth, mostWanted))
	if s.left.Ingredients > 0 {
		s.describeIngredients(state.Board, v.terrain, v.level.Exits())
	}
	return s
}

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}

func (s *scene) describeRules(level *game.Level, mechanics *game.Mechanics) {
	in := &s.in
	in.Colors = max(quartersOfColors(level), 14) - 12
	in.EarnsSpecials = oneIf(level.Specials())
	in.Squares = oneIf(mechanics.Squares)
	in.Taps = oneIf(mechanics.Tap)
	in.ConveyorCells = int32(len(mechanics.Conveyors))
	in.BlockSupply = int32(supplySpan * level.Keep().Swirls)
	in.BombSupply = int32(supplySpan * level.Keep().Bombs)
	bringsBombs := level.Keep().Bombs > 0
	for _, rule := range mechanics.SpawnRules {
		supply := int32(supplySpan*rule.Min + rule.Chance)
		if rule.Every > 0 {
			supply += int32(supplySpan * rule.Count / rule.Every)
		}
		switch kind := rule.Thing.Kind; {
		case kind == game.Block:
			in.BlockSupply += supply
		case kind == game.CountdownBomb:
			in.BombSupply += supply
			bringsBombs = true
		case pieces.Of(kind).Special:
			in.SpecialSupply += supply
		}
	}
	if bringsBombs {
		in.NewTimer = int32(level.BombTimer())
	}
}

// quartersOfColors is four times the number of equally likely colors that would make two pieces alike as often.
func quartersOfColors(level *game.Level) int32 {
	weights := level.Mechanics().ColorWeights
	if weights == nil {
		return int32(4 * level.Colors())
	}
	var total, sum, below, alike int64
	for _, weight := range weights {
		total += int64(weight)
	}
	for _, weight := range weights {
		// The shares are rounded as the rules round them.
		sum += int64(weight)
		limit := (sum<<21 + total - 1) / total
		share := (limit - below) >> 11
		alike += share * share
		below = limit
	}
	return int32(4 << 20 / alike)
}

func (s *scene) describePiece(at int, cell game.Cell, tiles []game.Tile) {
	kind, block, cover := packed.ColoredForm(cell.Kind), cell.BlockTile(), cell.CoverTile()
	isPiece := pieces.Of(kind).IsPiece() && kind != game.Swirl
	falls := block.Layers > 0 && tiles[block.Tile].Falls
	hidden := cover.Layers > 0 && !tiles[cover.Tile].Matches
	held := cover.Layers > 0 && !tiles[cover.Tile].Moves
	if isPiece && cell.Color != game.NoColor {
		s.colors[cell.Color].addIf(at, !hidden)
	}
	s.matchable.addIf(at, isPiece && kind != game.Ingredient && !hidden)
	s.movable.addIf(at, (isPiece || falls) && !held)
	s.falling.addIf(at, falls)
	s.blanks.addIf(at, kind == game.Plain && cell.Color == game.NoColor)
	s.empty.addIf(at, kind == game.Empty)
	s.rowStriped.addIf(at, kind == game.RowStriped)
	s.columnStriped.addIf(at, kind == game.ColumnStriped)
	s.wrapped.addIf(at, kind == game.Wrapped)
	s.fish.addIf(at, kind == game.Fish)
	s.colorBombs.addIf(at, kind == game.ColorBomb)
	s.bombs.addIf(at, kind == game.CountdownBomb)
	s.keys.addIf(at, kind == game.Key)
	s.ingredients.addIf(at, kind == game.Ingredient)
	s.timers[at] = cell.Count
}

// describeTile notes a block or a cover.
func (s *scene) describeTile(at int, layered game.Layered, layers *numbers, tiles []game.Tile) {
	if layered.Layers == 0 {
		return
	}
	tile := &tiles[layered.Tile]
	s.spreading.addIf(at, tile.Spreads)
	s.makers.addIf(at, len(tile.Places) > 0)
	s.explosive.addIf(at, hasEffect(tile))
	if !tile.Destructible() {
		return
	}
	layers[at] = layered.Layers
	keyed := tile.HurtBy&game.ByKey != 0
	s.chests.addIf(at, keyed)
	s.tough.addIf(at, !keyed && tile.HurtBy&(game.ByMatch|game.ByNeighbor) == 0)
}

func hasEffect(tile *game.Tile) bool {
	return tile.WhenHit.Action != game.NoEffect || tile.WhenRemoved.Action != game.NoEffect
}

func (s *scene) describeWalls(board game.Board, tiles []game.Tile) {
	for at := range board.RightWalls {
		s.rightWalls.addIf(at, board.RightWalls[at].Layers > 0)
		s.bottomWalls.addIf(at, board.BottomWalls[at].Layers > 0)
		for _, wall := range []game.Layered{board.RightWalls[at], board.BottomWalls[at]} {
			if tiles[wall.Tile].HurtBy != 0 {
				s.in.WallLayers += int32(wall.Layers)
			}
		}
	}
}

// describeTargets returns the kinds of tile that the goals still count.
func (s *scene) describeTargets(level *game.Level, state game.State) (wanted [game.MaxTiles]bool) {
	in, targetsLeft := &s.in, level.TargetsLeft(state)
	wanted[game.JellyTile] = level.Goals().Jelly > 0
	for i, target := range level.Mechanics().Targets {
		left := int32(min(targetsLeft[i], mostWanted))
		if left <= 0 {
			continue
		}
		switch target.Counts {
		case game.FloorsSpread:
			in.SpreadLeft += left
		case game.PiecesUsed:
			present := s.cellsWith(target.Piece)
			s.noteWantedPieces(target.Piece, left, present.count())
			if !pieces.Of(target.Piece).Special {
				s.wantedOthers = s.wantedOthers.or(present)
			}
		case game.Combinations:
			seconds := s.cellsWith(target.Partner).count()
			if target.Piece == target.Partner {
				seconds = max(seconds-left, 0)
			}
			in.CombinationsLeft += left
			s.noteWantedPieces(target.Piece, left, s.cellsWith(target.Piece).count())
			s.noteWantedPieces(target.Partner, left, seconds)
		case game.TilesRemoved, game.LayersTaken:
			available, layers := state.Board.CountTiles(target.Tile)
			if target.Counts == game.LayersTaken {
				available = layers
			}
			in.TilesLeft += left
			in.TilesToCome += max(left-int32(available), 0)
			in.SpareTiles += max(int32(available)-left, 0)
			wanted[target.Tile] = true
		}
	}
	return wanted
}

// cellsWith returns the pieces of a kind that a goal can count.
func (s *scene) cellsWith(kind game.Kind) cells {
	switch kind {
	case game.RowStriped:
		return s.rowStriped.or(s.columnStriped)
	case game.Wrapped:
		return s.wrapped
	case game.Fish:
		return s.fish
	case game.ColorBomb:
		return s.colorBombs
	case game.CountdownBomb:
		return s.bombs
	default:
		return s.keys
	}
}

func (s *scene) noteWantedPieces(kind game.Kind, wanted, present int32) {
	cost := int32(pieceCost[kind] / pieceCostUnit)
	s.in.PieceWork += cost * wanted
	s.in.PieceWorkLacking += cost * max(wanted-present, 0)
	s.in.StripedWanted += wanted * oneIf(kind == game.RowStriped)
	s.in.WrappedWanted += wanted * oneIf(kind == game.Wrapped)
	s.in.ColorBombsWanted += wanted * oneIf(kind == game.ColorBomb)
}

// describeWanted finds the floors, blocks, covers and walls that the goals ask to have hit.
func (s *scene) describeWanted(board game.Board, wanted [game.MaxTiles]bool, tiles []game.Tile) {
	isWanted := func(tile game.Layered) bool { return tile.Layers > 0 && wanted[tile.Tile] }
	lacking := int32(0)
	for at, cell := range board.Cells {
		floor := board.FloorTile(at)
		s.explosive.addIf(at, floor.Layers > 0 && hasEffect(&tiles[floor.Tile]))
		if isWanted(floor) {
			s.wantedFloors[at] = floor.Layers
		}
		hasSpread := floor.Layers > 0 && tiles[floor.Tile].Spreads
		if s.in.SpreadLeft > 0 && cell.Kind != game.Hole && !hasSpread {
			s.wantedFloors[at] = max(s.wantedFloors[at], 1)
			lacking++
		}
		s.wantedTiles.addIf(at, isWanted(cell.BlockTile()) || isWanted(cell.CoverTile()))
	}
	s.in.SpareTiles += max(lacking-s.in.SpreadLeft, 0)
	for at := range board.RightWalls {
		s.wantedOthers.addIf(at, isWanted(board.RightWalls[at]) || isWanted(board.BottomWalls[at]))
	}
}

// sidewaysDetour is how much more than a fall a step sideways counts, as it does on a terrain.
const sidewaysDetour = 3

// guessRoute is for a level whose terrain is not known. It takes an ingredient to go along its row to the
// nearest column that has an exit no higher than itself, and to fall from there.
func guessRoute(board game.Board, exits []int, from int) (route cells, distance int32) {
	row, col := from/board.Cols, from%board.Cols
	turn, sideways := from, 0
	nearest := board.Cols
	for _, exit := range exits {
		offset := exit%board.Cols - col
		away := max(offset, -offset)
		// Of two columns that are equally near, the left one is taken.
		if exit/board.Cols >= row && (away < nearest || away == nearest && offset < 0) {
			nearest = away
			turn, sideways = from+offset, away
		}
	}
	for at := min(from, turn); at <= max(from, turn); at++ {
		route.addIf(at, board.Cells[at].Kind != game.Hole)
	}
	for at := turn; at < len(board.Cells); at += board.Cols {
		route.addIf(at, board.Cells[at].Kind != game.Hole)
	}
	return route, route.count() - 1 + int32(sidewaysDetour*sideways)
}

func (s *scene) describeIngredients(board game.Board, ground terrain.Terrain, exits []int) {
	in := &s.in
	for from := range s.ingredients.each() {
		var route cells
		var distance int32
		if ground.Distance == nil {
			route, distance = guessRoute(board, exits, from)
		} else {
			for at := from; at != terrain.NoCell; at = ground.Next[at] {
				route.addIf(at, true)
			}
			distance = int32(ground.Distance[from])
		}

		if in.IngredientsPresent == 0 || distance < in.NearestExit {
			in.NearestExit = distance
		}
		in.FarthestExit = max(in.FarthestExit, distance)
		in.IngredientsPresent++
		in.ExitDistances += distance
		in.Detours += max(distance+1-route.count(), 0)
		s.routes = s.routes.or(route)
	}

	longest := ground.Farthest + 1
	if ground.Distance == nil {
		longest = board.Rows
	}
	missing := min(max(s.left.Ingredients-int(in.IngredientsPresent), 0), mostWanted)
	in.DistancesToCome = int32(missing * longest)
}
