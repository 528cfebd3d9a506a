package game

// goals reads a level's goals, and refuses those that nothing on the level could meet.
func (r *reader) goals(l *Level) {
	unmet := func(path, format string, args ...any) {
		r.keep(mistake(r.line(path), path+" cannot be met: "+format, args...))
	}
	b, goals := &l.board, &l.goals
	refills := len(l.spawners) > 0

	if jelly := r.values["goals.jelly"]; jelly != int64(0) && jelly != 0.0 && typed(r, "goals.jelly", false, "true or false") {
		if goals.Jelly = b.JellyLeft(); goals.Jelly == 0 {
			unmet("goals.jelly", "the level has no jelly; add a jelly grid, or drop the goal")
		}
	}

	goals.Ingredients = r.number("goals.ingredients", 0, 0, maxIngredientGoal)
	if onBoard := b.count(Ingredient); goals.Ingredients > onBoard && (l.keep.Ingredients == 0 || !refills) {
		unmet("goals.ingredients", "it asks for %d, the board has %d, and no more come; that takes keep.ingredients and a spawner", goals.Ingredients, onBoard)
	}
	if goals.Ingredients > 0 && len(l.exits) == 0 {
		unmet("goals.ingredients", "the level has no exit")
	}

	// With no spawner there is a last piece. Groups earn more, but fewer than they use up.
	pieces := len(b.where(Cell.takesColor))
	if l.specials {
		pieces *= 2
	}
	goals.Score = r.number("goals.score", 0, 0, maxScoreGoal)
	if !refills && !l.points && goals.Score > pieces {
		unmet("goals.score", "it asks for %d pieces, the board can give %d at most, and there is no spawner", goals.Score, pieces)
	}
	if r.values["goals.collect"] == false {
		return
	}
	for color, path := range r.list("goals.collect", "a list of counts, one for each color") {
		switch count := r.number(path, 0, 0, maxCollectGoal); {
		case count == 0:
		case color >= l.colors:
			unmet("goals.collect", "it asks for color %d, and with %d colors the last is %d", color, l.colors, l.colors-1)
		case !refills && count > pieces:
			unmet("goals.collect", "it asks for %d pieces, the board can give %d at most, and there is no spawner", count, pieces)
		default:
			goals.Collect[color] = count
		}
	}
}
