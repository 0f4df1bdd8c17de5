package mine

import (
	"cmp"
	"math"
	"slices"
)

const (
	// most is the share of occurrences that makes something a step, and the
	// share of steps that makes something an occurrence.
	most = 0.6
	// sometimes is the share of occurrences that makes an optional step.
	sometimes = 0.3
	// A pair is one of very many, so it must be less likely to be chance than a
	// step that joins a pattern, which is one of a few.
	seedChance = 1e-4
	stepChance = 0.03
	// Chores come in runs, and an optional step has few votes: both need more proof.
	strictChance = 0.005
	maxSteps     = 40
)

// search divides the events among clusters. Marked turns have the first pick,
// then routines with telling steps, and chores make what they can of the rest.
func (h *history) search() []*cluster {
	var found []*cluster
	for _, t := range slices.Backward(h.trails) {
		if t.Marked {
			if c := h.adopt(t); c != nil {
				found = append(found, c)
			}
		}
	}
	byKey := map[string][]*cluster{}
	for _, least := range []class{supporting, chore} {
		for _, s := range h.seeds(least) {
			c := h.sprout(s)
			if c == nil {
				continue
			}
			h.grow(c, most)
			h.recruit(c)
			h.grow(c, most)
			h.grow(c, sometimes)
			c.prune()
			if twin := c.twin(byKey); twin != nil {
				twin.absorb(c)
				continue
			}
			found = append(found, c)
			for _, key := range c.keys() {
				byKey[key] = append(byKey[key], c)
			}
		}
	}
	return found
}

// adopt makes a cluster of all that a marked turn did, without its repetitions.
func (h *history) adopt(t *trail) *cluster {
	if slices.ContainsFunc(t.events, func(e event) bool { return e.owner != nil && e.owner.marked.Label == t.Label }) {
		return nil // a later marking of the same routine has recruited it
	}
	c := &cluster{marked: t.Turn, matches: []*match{{trail: t}}}
	seen := map[*action]bool{}
	for at, e := range slices.Backward(t.events) {
		if !e.failed && e.owner == nil && !seen[e.action] && len(c.slots) < maxSteps {
			seen[e.action] = true
			c.take(c.matches[0], c.addSlot(slot{e.features[keyed], e.action}), at)
		}
	}
	if len(c.slots) == 0 {
		return nil
	}
	h.recruit(c)
	return c
}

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
	byKeys := map[[2]feature]*seed{}
	for _, t := range h.trails {
		usable := func(e event) bool { return e.owner == nil && !e.failed && e.class >= least }
		for i, a := range t.events {
			if !usable(a) {
				continue
			}
			for j, last := i+1, t.reach(i, 1); j <= last && t.events[j].key != a.key; j++ {
				if b := t.events[j]; !usable(b) || a.kind == Edit && b.kind == Edit { // edits alone are no routine
					continue
				}
				keys := [2]feature{a.features[keyed], t.events[j].features[keyed]}
				s := byKeys[keys]
				if s == nil {
					s = &seed{keys: keys}
					byKeys[keys], all = s, append(all, s)
				}
				if n := len(s.meetings); n == 0 || s.meetings[n-1].trail != t || s.meetings[n-1].at[0] != i {
					s.meetings = append(s.meetings, meeting{t, [2]int{i, j}})
				}
			}
		}
	}
	// The more pairs there are, the likelier it is that one is a coincidence.
	threshold := min(seedChance, stepChance/float64(len(all)))
	all = slices.DeleteFunc(all, func(s *seed) bool {
		s.threshold = threshold
		return !h.viable(s)
	})
	// Of two routines that begin alike, each must be found by its own steps before
	// the common part passes for a routine. So among sure seeds the rarest is first.
	sure := func(s *seed) bool { return len(s.meetings) >= habit && 4*len(s.meetings) >= 3*s.rarer }
	slices.SortStableFunc(all, func(a, b *seed) int {
		if sure(a) && sure(b) {
			return cmp.Or(a.rarer-b.rarer, len(b.meetings)-len(a.meetings))
		}
		return cmp.Or(trueFirst(sure(a), sure(b)), len(b.meetings)-len(a.meetings))
	})
	return all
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

// chance is the probability that at least k of n stretches of some width would
// hold an event that falls at random with the given frequency.
func chance(k, n int, frequency, width float64) float64 {
	p := 1 - math.Pow(1-frequency, width)
	if float64(k) <= p*float64(n) {
		return 1
	}
	logFactorial := func(n int) float64 {
		v, _ := math.Lgamma(float64(n + 1))
		return v
	}
	term := math.Exp(logFactorial(n) - logFactorial(k) - logFactorial(n-k) + float64(k)*math.Log(p) + float64(n-k)*math.Log1p(-p))
	sum := 0.0
	for i := k; i <= n && term > sum*1e-6; i++ {
		sum += term
		term *= float64(n-i) / float64(i+1) * p / (1 - p)
	}
	return sum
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
	heaviest := slices.Max(weights)
	for i, s := range c.slots {
		if weights[i] < heaviest/2 {
			continue
		}
		for _, p := range h.places[s.feature] {
			if p.trail.events[p.at].owner != nil {
				continue
			}
			m := c.newMatch(p.trail)
			c.take(m, i, p.at)
			c.fill(m)
			weight, steps := 0.0, 0
			for j, at := range m.at {
				if at != absent {
					weight, steps = weight+weights[j], steps+1
				}
			}
			nearlyAll := steps >= max(len(c.slots)-1, habit)
			if nearlyAll || weight >= most*total && 2*steps >= len(c.slots) && steps >= min(2, len(c.slots)) {
				c.matches = append(c.matches, m)
				continue
			}
			for j := range m.at {
				m.release(j)
			}
		}
	}
}

// prune drops the steps that turned out to be rare once every occurrence was in.
func (c *cluster) prune() {
	for i, s := range slices.Backward(c.slots) {
		needed := slices.ContainsFunc(c.matches, func(m *match) bool {
			lo, hi := m.span()
			return lo == hi && lo == m.at[i]
		})
		if c.share(i) < s.action.leastShare() && !needed && len(c.slots) > 2 {
			c.removeSlot(i)
		}
	}
}

// twin returns an earlier cluster that is the same routine with a step more or less.
func (c *cluster) twin(byKey map[string][]*cluster) *cluster {
	keys, projects := c.keys(), c.projects()
	for _, key := range keys {
		for _, other := range byKey[key] {
			theirs := other.keys()
			shared, larger := countShared(keys, theirs), max(len(keys), len(theirs))
			part := shared == min(len(keys), len(theirs)) && (2*shared >= larger || shared == len(keys) && len(c.matches) < len(other.matches))
			if (Alike(keys, theirs) || part) && (shared == larger || slices.ContainsFunc(other.projects(), func(p int) bool { return slices.Contains(projects, p) })) {
				return other
			}
		}
	}
	return nil
}
