package search

import "math"

// This file is the twin of kernels/search/general_bombs.h.

// A bomb that shows t has an urgency of fullUrgency / t.
const (
	fullUrgency = 24
	farTimer    = 12
	nearTimer   = 6
)

func (c *census) countBombs() {
	in := &c.in
	threat := -1
	var soonestTimer, secondTimer int32 = math.MaxInt32, math.MaxInt32
	for at := range c.bombs.each() {
		timer := int32(c.timers[at])
		if timer == 0 {
			in.Exploded = 1
		}
		if timer == 0 || timer >= in.Moves {
			continue
		}

		in.Bombs++
		in.Urgency += fullUrgency / timer
		in.DueBombs += oneIf(timer == 1)
		if c.hot.or(c.blasted).has(at) && c.covers[at] == 0 {
			in.SoonestHot = max(in.SoonestHot, farTimer-timer)
			continue
		}
		c.countColdBomb(at, timer)
		if timer < soonestTimer {
			threat = at
			secondTimer = soonestTimer
			soonestTimer = timer
		} else {
			secondTimer = min(secondTimer, timer)
		}
	}
	in.SecondCold = max(farTimer-secondTimer, 0)
	if threat >= 0 {
		c.countAroundThreat(threat, soonestTimer)
	}
}

func (c *census) countColdBomb(at int, timer int32) {
	in := &c.in
	urgency := fullUrgency / timer
	in.ColdUrgency += urgency
	in.ColdAndDue += oneIf(timer == 1)
	in.SoonestCold = max(in.SoonestCold, farTimer-timer)
	in.AwkwardUrgency += urgency * oneIf(!c.easy.has(at))
	in.RemoteUrgency += urgency * oneIf(c.covers[at] > 0 || !c.active.has(at))
	in.UnpairedUrgency += urgency * oneIf(!c.paired.has(at))
	in.UrgencyOutOfRange += urgency * oneIf(!c.inRange.has(at))
	friends := c.friendsOf(at).and(c.grown(c.grown(oneCell(at)))).count()
	in.LonelyUrgency += urgency * max(4-friends, 0)
}

func (c *census) countAroundThreat(at int, timer int32) {
	bomb := oneCell(at)
	friends := c.friendsOf(at)
	oneStep := c.grown(bomb)
	twoSteps := c.grown(oneStep)
	threeSteps := c.grown(twoSteps)
	column := c.columnsOf(bomb)
	columns := c.columnsOf(oneStep)
	var fromBombOn cells
	for later := range c.all.each() {
		fromBombOn.addIf(later, later >= at)
	}

	in := &c.in
	in.ThreatNearness = max(nearTimer-timer, 0)
	in.FriendsTouching = friends.and(oneStep).count()
	in.FriendsAround = friends.and(c.around(bomb)).count()
	in.FriendsInReach = friends.and(threeSteps).count()
	in.FriendsInColumns = friends.and(columns).and(c.grown(threeSteps)).count()
	in.BlanksNearThreat = c.blanks.and(twoSteps).count()
	in.StruckNearThreat = c.struck.and(twoSteps).count()
	in.StruckBelowThreat = c.struck.and(columns).and(fromBombOn).count()
	in.RoomNearThreat = c.active.and(twoSteps).count()
	in.RoomBelowThreat = c.active.and(column).and(fromBombOn).count()
	in.EarningNearThreat = c.earning.and(union(c.rowsOf(bomb), column, twoSteps)).count()
	in.SpecialsNearThreat = c.blastingSpecials().and(c.rowsOf(oneStep).or(columns)).count()

	places := bomb.or(oneStep.and(c.movable).without(friends))
	gaps := c.thirdCells(places, friends).and(c.matchable).without(friends.or(bomb))
	in.ThreatGaps = gaps.count()
	in.ChangingGaps = gaps.and(c.blanks.or(c.stirred)).count()
}

// friendsOf returns the other pieces of a bomb's color. A hidden bomb has none.
func (c *census) friendsOf(bomb int) cells {
	for _, own := range c.colors {
		if own.has(bomb) {
			return own.without(oneCell(bomb))
		}
	}
	return cells{}
}

// thirdCells returns the cells that would complete a run of three with one cell of each set.
func (c *census) thirdCells(firsts, seconds cells) (thirds cells) {
	// These are the steps from the third cell to the other two.
	steps := [][2]int{{1, 2}, {2, 1}, {-1, -2}, {-2, -1}, {1, -1}, {-1, 1}}
	for _, d := range []direction{across, along} {
		for _, step := range steps {
			seesFirst := c.seeing(firsts, step[0]*d.down, step[0]*d.right)
			seesSecond := c.seeing(seconds, step[1]*d.down, step[1]*d.right)
			thirds = thirds.or(seesFirst.and(seesSecond))
		}
	}
	return thirds
}
