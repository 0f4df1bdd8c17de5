package mine

import (
	"slices"
)

// worthwhile judges whether a skill would teach an agent anything.
func (h *history) worthwhile(c *cluster, p Pattern) bool {
	var major, minor, unusual int
	counted := map[string]bool{}
	for i, s := range c.slots {
		a := s.action
		if counted[a.key] || c.share(i) < 0.5 {
			continue
		}
		counted[a.key] = true
		switch {
		case a.class == telling:
			major++
		case a.class == supporting:
			minor++
			if a.kind == Shell && !isBranchWork(a.key) {
				unusual++
			}
		case h.isPeculiar(c, s):
			minor++
		}
	}
	if major < 2 && (major == 0 || minor == 0) && (minor < 3 || unusual < 2) {
		return false
	}
	turns := map[*trail]bool{}
	for _, m := range c.matches {
		turns[m.trail] = true
	}
	often, apart := len(turns) >= habit, p.Sessions() > 1 || p.Days() > 1
	return often && apart || major >= 3 && (often || apart)
}

// isPeculiar reports whether a chore is one that the rest of a long history
// seldom has: an edit in some corner, or a test that is run for this routine alone.
func (h *history) isPeculiar(c *cluster, s slot) bool {
	projects, n := c.projects(), len(c.matches)
	return slices.ContainsFunc([]feature{s.feature, s.action.features[fine]}, func(f feature) bool {
		uses := h.uses(f, projects)
		return 2*uses > n && uses <= 2*n && h.size(projects) > 4*n*len(c.slots)
	})
}
