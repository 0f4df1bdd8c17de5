package mine

import (
	"cmp"
	"slices"
)

// seed is an ordered pair of keys, with where they met.
type seed struct {
	keys      [2]feature
	meetings  []meeting
	threshold float64 // the chance below which its meetings are no accident
	rarer     int     // the uses of the less used key
}

type meeting struct {
	trail *trail
	at    [2]int
}

// seeds returns the pairs of unowned events, of at least a class, that could start a pattern.
func (h *history) seeds(least class) []*seed {
	var all []*seed
	pairs, with := 0, make([][]meeting, h.keys)
	for first := range h.keys {
		for _, second := range h.meet(first, least, with) {
			if s := (seed{keys: [2]feature{first, second}, meetings: with[second], threshold: seedChance}); h.viable(&s) {
				s.meetings = slices.Clone(s.meetings)
				all = append(all, new(s))
			}
			pairs, with[second] = pairs+1, with[second][:0]
		}
	}
	// The more pairs there are, the likelier it is that one is a coincidence.
	if threshold := stepChance / float64(pairs); threshold < seedChance {
		all = slices.DeleteFunc(all, func(s *seed) bool {
			s.threshold = threshold
			return !h.viable(s)
		})
	}
	// Of two routines that begin alike, each must be found by its own steps before
	// the common part passes for a routine. So among sure seeds the rarest is first.
	sure := func(s *seed) bool { return len(s.meetings) >= habit && 4*len(s.meetings) >= 3*s.rarer }
	slices.SortFunc(all, func(a, b *seed) int {
		rarest := 0
		if sure(a) && sure(b) {
			rarest = a.rarer - b.rarer
		}
		x, y := a.meetings[0], b.meetings[0]
		return cmp.Or(trueFirst(sure(a), sure(b)), rarest, len(b.meetings)-len(a.meetings), x.trail.index-y.trail.index, slices.Compare(x.at[:], y.at[:]))
	})
	return all
}

// meet finds where a key is followed by others. It returns those, and puts their meetings in with.
func (h *history) meet(first feature, least class, with [][]meeting) (seconds []feature) {
	usable := func(e *event) bool { return e.owner == nil && !e.failed && e.class >= least }
	for _, p := range h.places[first] {
		t, i := h.trails[p.trail], int(p.at)
		a := &t.events[i]
		if !usable(a) || a.features[keyed] != first {
			continue
		}
		for j, last := i+1, t.reach(i, 1); j <= last && t.events[j].features[keyed] != first; j++ {
			b := &t.events[j]
			if !usable(b) || a.kind == Edit && b.kind == Edit { // edits alone are no routine
				continue
			}
			second := b.features[keyed]
			if met := with[second]; len(met) == 0 {
				seconds = append(seconds, second)
			} else if latest := met[len(met)-1]; latest.trail == t && latest.at[0] == i {
				continue
			}
			with[second] = append(with[second], meeting{t, [2]int{i, j}})
		}
	}
	return seconds
}

// viable reports whether a seed's keys belong together: they are seldom seen
// apart, or they meet far more often than chance allows. They must have met within
// one run, though once that is known a pause between them does no harm.
func (h *history) viable(s *seed) bool {
	if len(s.meetings) < 2 {
		return false
	}
	var projects []int
	unbroken := false
	for _, m := range s.meetings {
		unbroken = unbroken || m.trail.events[m.at[0]].run == m.trail.events[m.at[1]].run
		if !slices.Contains(projects, m.trail.project) {
			projects = append(projects, m.trail.project)
		}
	}
	rare, common := s.keys[0], s.keys[1]
	if h.uses(rare, projects) > h.uses(common, projects) {
		rare, common = common, rare
	}
	s.rarer = h.uses(rare, projects)
	k, uses := len(s.meetings), h.uses(common, projects)
	luck := chance(k, s.rarer, h.frequency(common, projects), maxSkipped)
	return unbroken && (3*k >= 2*uses || 2*k >= uses && luck < strictChance || luck < s.threshold)
}

// sprout makes a cluster of what earlier clusters have left of a seed.
func (h *history) sprout(s *seed) *cluster {
	s.meetings = slices.DeleteFunc(s.meetings, func(m meeting) bool {
		return m.trail.events[m.at[0]].owner != nil || m.trail.events[m.at[1]].owner != nil
	})
	if !h.viable(s) {
		return nil
	}
	c := &cluster{}
	for i, key := range s.keys {
		c.addSlot(slot{key, s.meetings[0].trail.events[s.meetings[0].at[i]].action})
	}
	for _, met := range s.meetings {
		m := c.newMatch(met.trail)
		c.take(m, 0, met.at[0])
		c.take(m, 1, met.at[1])
		c.matches = append(c.matches, m)
	}
	return c
}
