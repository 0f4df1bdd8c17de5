package mine

import (
	"slices"
	"strings"
	"time"
)

// describe puts a cluster into words.
func (c *cluster) describe() Pattern {
	c.order()
	p := Pattern{Keys: c.keys()}
	if c.marked != nil {
		p.Marked, p.Label = time.UnixMilli(c.marked.Moves[0].Start), clip(c.marked.Label)
	}
	for _, m := range c.matches {
		p.Occurrences = append(p.Occurrences, m.occurrence())
	}
	var request string // of a lone occurrence, whose values may show in it
	if len(c.matches) == 1 {
		request = p.Last().request
	}
	p.Steps, p.Parameters = generalise(c.columns(), request)
	for i, s := range c.slots {
		p.Steps[i].Key, p.Steps[i].Share, p.Steps[i].Failures = s.action.key, c.share(i), c.failures(i)
		if p.Steps[i].Risk == Unknown && s.action.class == chore && s.action.risk == "" {
			p.Steps[i].Risk = "" // it follows nearly every edit, so it is how this project tests
		}
		if step := &p.Steps[i]; step.Kind == Edit && len(step.Uses) == 0 {
			step.Key = "edit" + strings.TrimPrefix(step.Text, "Edit") // always the same file
		}
	}
	p.Triggers = triggers(p.Occurrences)
	return p
}

// columns returns each step's instances in the latest occurrences. A step that
// they all lack brings in the last occurrence that has it.
func (c *cluster) columns() []column {
	compared := slices.Clone(c.matches[max(len(c.matches)-maxCompared, 0):])
	for i := range c.slots {
		has := func(m *match) bool { return m.at[i] != absent }
		for j := len(c.matches) - 1; !slices.ContainsFunc(compared, has); j-- {
			if has(c.matches[j]) {
				compared = slices.Insert(compared, 0, c.matches[j])
			}
		}
	}
	columns := make([]column, len(c.slots))
	for i := range columns {
		columns[i] = make(column, len(compared))
		for j, m := range compared {
			if at := m.at[i]; at != absent {
				columns[i][j] = m.trail.instance(m.trail.events[at])
			}
		}
	}
	return columns
}

func (m *match) occurrence() Occurrence {
	lo, hi := m.span()
	first, last := m.trail.events[lo], m.trail.events[hi]
	t := m.trail
	o := Occurrence{Session: t.Session, Project: t.Project, At: time.UnixMilli(t.Moves[first.move].Start), Marked: t.Marked, request: t.Request}
	start, needed := first.move, map[int32]bool{}
	for _, at := range m.at {
		if at == absent {
			continue
		}
		e := m.trail.events[at]
		if !e.failed {
			needed[e.move] = true
		}
		if e.setback != nil {
			start = min(start, e.setback.move)
		}
	}
	o.Failed, o.Calls, o.Needed = last.failed, int(last.move-start+1), len(needed)
	return o
}

// failures returns the latest distinct ways in which a step went wrong.
func (c *cluster) failures(slot int) []Failure {
	var seen []Failure
	for _, m := range slices.Backward(c.matches) {
		if m.at[slot] == absent || len(seen) == maxFailures {
			continue
		}
		if f, ok := m.trail.failure(m.trail.events[m.at[slot]]); ok && !slices.Contains(seen, f) {
			seen = append(seen, f)
		}
	}
	return seen
}
