package mine

import (
	"cmp"
	"slices"
)

// ballot records how a feature appears around a cluster's matches.
type ballot struct {
	slot
	level                 int
	voter                 *match
	before, inside, after int
	width                 int // the events that were looked through to find them
	unbroken              bool
}

// votes counts the matches that have the feature on its usual side.
func (b *ballot) votes() int { return b.inside + max(b.before, b.after) }

// grow adds the steps that at least a share of the matches have near them.
func (h *history) grow(c *cluster, share float64) {
	projects := c.projects()
	for len(c.slots) < maxSteps {
		var best *ballot
		for _, b := range c.poll() {
			if h.belongs(c, b, share, projects) && (best == nil || cmp.Or(b.votes()-best.votes(), best.level-b.level, best.width-b.width) > 0) {
				best = b
			}
		}
		if best == nil {
			return
		}
		added := c.addSlot(best.slot)
		for _, m := range c.matches {
			for at, distance := range m.around() {
				usualSide := distance == 0 || distance < 0 == (best.before > best.after)
				if e := &m.trail.events[at]; e.has(best.feature) && !e.failed && (usualSide || e.class != chore) {
					c.take(m, added, at)
					break
				}
			}
		}
	}
}

// poll lets each match vote once for every feature around it.
func (c *cluster) poll() []*ballot {
	const choreReach = 2 // further out, a chore belongs to other work
	var ballots []*ballot
	byFeature := map[feature]*ballot{}
	for _, m := range c.matches {
		lo, hi := m.span()
		looked := 0
		for at, distance := range m.around() {
			e := &m.trail.events[at]
			if looked++; e.failed || e.class == chore && max(distance, -distance) > choreReach {
				continue
			}
			for level, f := range e.distinctFeatures() {
				b := byFeature[f]
				if b == nil {
					b = &ballot{slot: slot{f, e.action}, level: level}
					byFeature[f], ballots = b, append(ballots, b)
				}
				if b.voter == m {
					continue
				}
				switch b.voter = m; {
				case distance < 0:
					b.before++
				case distance > 0:
					b.after++
				default:
					b.inside++
				}
				b.width += looked
				b.unbroken = b.unbroken || m.trail.events[lo].run <= e.run && e.run <= m.trail.events[hi].run
			}
		}
	}
	return ballots
}

// belongs decides whether a feature is a step of the cluster, or just something
// that is often near anything.
func (h *history) belongs(c *cluster, b *ballot, share float64, projects []int) bool {
	k, n := b.votes(), len(c.matches)
	if k < 2 || float64(k) < share*float64(n) || !b.unbroken {
		return false
	}
	exclusive := float64(k) >= most*float64(h.uses(b.feature, projects))
	luck := chance(k, n, h.frequency(b.feature, projects), float64(b.width)/float64(b.before+b.inside+b.after)+1)
	switch {
	case share < most:
		return b.action.class != chore && (exclusive && luck < strictChance || b.inside == k && (exclusive && luck < stepChance || luck < seedChance))
	case b.action.class == chore && !exclusive:
		return b.inside >= habit && 4*b.inside >= 3*n || luck < strictChance && (b.inside == k || 4*k >= 3*n)
	}
	return exclusive || luck < stepChance
}

// recruit adds the occurrences that the seed missed. Each needs most of the
// steps, counting for less those that are also used elsewhere.
func (h *history) recruit(c *cluster) {
	for _, m := range c.matches {
		c.fill(m)
	}
	projects, weights, total := c.projects(), make([]float64, len(c.slots)), 0.0
	for i, s := range c.slots {
		if weights[i] = 1; c.marked == nil || s.action.class == chore {
			weights[i] = min(1, float64(len(c.matches))/float64(h.uses(s.feature, projects)))
		}
		total += weights[i]
	}
	enough := func(has func(slot int) bool) bool {
		weight, steps := 0.0, 0
		for i := range c.slots {
			if has(i) {
				weight, steps = weight+weights[i], steps+1
			}
		}
		nearlyAll := steps >= max(len(c.slots)-1, habit)
		return nearlyAll || weight >= most*total && 2*steps >= len(c.slots) && steps >= min(2, len(c.slots))
	}
	heaviest := slices.Max(weights)
	for i, s := range c.slots {
		if weights[i] < heaviest/2 {
			continue
		}
		var t *trail
		var promising bool // a long trail that lacks the steps would be searched from each place in it
		for _, p := range h.places[s.feature] {
			if h.trails[p.trail].events[p.at].owner != nil {
				continue
			}
			if t != h.trails[p.trail] {
				t = h.trails[p.trail]
				promising = enough(func(slot int) bool { return t.offers(c.slots[slot].feature) })
			}
			if !promising {
				continue
			}
			m := c.newMatch(t)
			c.take(m, i, int(p.at))
			if c.fill(m); enough(func(slot int) bool { return m.at[slot] != absent }) {
				c.matches = append(c.matches, m)
				continue
			}
			for slot := range m.at {
				m.release(slot)
			}
		}
	}
}
