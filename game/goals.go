package game

// goals reads a level's goals, and refuses those that nothing on the level could meet.
func (r *reader) goals(l *Level) Goals {
	return Goals{
		Jelly:       r.jellyGoal(l),
		Ingredients: r.ingredientGoal(l),
		Score:       r.scoreGoal(l),
		Collect:     r.collectGoal(l),
	}
}

func (r *reader) cannotBeMet(path, format string, args ...any) {
	r.failAt(path, path+" cannot be met: "+format, args...)
}

func (r *reader) jellyGoal(l *Level) int {
	const path = "goals.jelly"
	// As for the other goals, 0 is no goal.
	if r.values[path] == int64(0) || r.values[path] == 0.0 {
		return 0
	}
	if !typed(r, path, false, "true or false") {
		return 0
	}
	layers := l.board.JellyLeft()
	if layers == 0 {
		r.cannotBeMet(path, "the level has no jelly; add a jelly grid, or drop the goal")
	}
	return layers
}

func (r *reader) ingredientGoal(l *Level) int {
	const path = "goals.ingredients"
	goal, onBoard := r.goalCount(path, maxIngredientGoal), l.board.count(Ingredient)
	moreCome := l.keep.Ingredients > 0 && len(l.spawners) > 0
	if goal > onBoard && !moreCome {
		r.cannotBeMet(path, "it asks for %d, the board has %d, and no more come; that takes keep.ingredients and a spawner", goal, onBoard)
	}
	if goal > 0 && len(l.exits) == 0 {
		r.cannotBeMet(path, "the level has no exit")
	}
	return goal
}

func (r *reader) scoreGoal(l *Level) int {
	const path = "goals.score"
	goal := r.goalCount(path, maxScoreGoal)
	if !l.points {
		r.checkEnoughPieces(l, path, goal)
	}
	return goal
}

func (r *reader) collectGoal(l *Level) (counts [maxColors]int) {
	const path = "goals.collect"
	if r.values[path] == false {
		return counts
	}
	for color, entry := range r.list(path, "a list of counts, one for each color") {
		count := r.goalCount(entry, maxCollectGoal)
		if color < l.colors {
			r.checkEnoughPieces(l, path, count)
			counts[color] = count
		} else if count > 0 {
			r.cannotBeMet(path, "it asks for color %d, and with %d colors the last is %d", color, l.colors, l.colors-1)
		}
	}
	return counts
}

// goalCount reads a goal that is a number. As for jelly, false is no goal.
func (r *reader) goalCount(path string, most int) int {
	if r.values[path] == false {
		return 0
	}
	return r.number(path, 0, 0, most)
}

// checkEnoughPieces refuses a goal of more pieces than a level with no spawner can ever have.
func (r *reader) checkEnoughPieces(l *Level, path string, wanted int) {
	if len(l.spawners) > 0 {
		return
	}
	most := len(l.board.where(Cell.takesColor))
	if l.specials {
		most *= 2 // Groups earn more pieces, but fewer than they use up.
	}
	if wanted > most {
		r.cannotBeMet(path, "it asks for %d pieces, the board can give %d at most, and there is no spawner", wanted, most)
	}
}
