package mine

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"
)

const (
	// habit is how many occurrences make a routine of two telling steps.
	habit = 3
	// optionalBelow is the share of occurrences under which a step is optional.
	optionalBelow = 0.7
	// maxCompared is how many of the latest occurrences decide a step's wording.
	maxCompared = 16
	maxFailures = 3
)

// Pattern is a sequence of steps that recurs.
type Pattern struct {
	Name        string // lower-case ASCII words and hyphens; not unique
	Steps       []Step
	Parameters  []Parameter
	Occurrences []Occurrence // oldest first
	Triggers    []string     // requests that led to it, in the user's words
	Keys        []string     // what identifies it as the history grows, sorted
	// Marked is when the user last pointed at it, if ever, and Label what they called it.
	Marked time.Time
	Label  string
	// Worthwhile is false for what every agent does untaught, such as edit, test
	// and commit, and for what has not been seen often enough to be a habit.
	Worthwhile bool
}

// Step is one step of a pattern.
type Step struct {
	Kind Kind
	Tool string
	Key  string // such as "git tag"
	// Text is the step as a person would write it, with each parameter as {name}.
	Text string
	// Command is a shell step as code, in which each parameter is a quoted
	// [Parameter.Variable]. It is empty if that would let a value be run as code,
	// or if the whole command is not known.
	Command  string
	Uses     []string // the names of its parameters
	Prepares bool     // it changes only its own shell, as export does
	Checks   bool     // its outcome says whether the earlier steps worked
	Risk     Risk
	Share    float64 // of the occurrences that have it
	Steady   float64 // the share of those in which it has this form
	Failures []Failure
}

// Optional reports whether the routine is often done without the step.
func (s Step) Optional() bool { return s.Share < optionalBelow }

// Failure is a step going wrong once.
type Failure struct {
	Error string `json:"error"`
	Fix   string `json:"fix,omitempty"` // what came before it next worked; empty if it never did
}

// Occurrence is one time that a pattern was done.
type Occurrence struct {
	Session, Project string

	At     time.Time
	Marked bool
	Failed bool // it stopped at a step that failed
	Calls  int  // from its first step to its last, reads and retries included
	Needed int  // those that were its steps

	request string
}

// Fingerprint returns a short digest of keys.
func Fingerprint(keys []string) string {
	sum := sha256.Sum256([]byte(strings.Join(keys, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// Alike reports whether two sorted sets of keys are one routine, give or take a step.
func Alike(a, b []string) bool {
	shared := countShared(a, b)
	return shared > 0 && float64(shared) >= most*float64(len(a)+len(b)-shared)
}

func countShared(a, b []string) (n int) {
	for _, key := range a {
		if _, found := slices.BinarySearch(b, key); found {
			n++
		}
	}
	return n
}

// Sessions counts the distinct sessions in which the pattern occurred.
func (p Pattern) Sessions() int {
	return len(p.distinct(func(o Occurrence) string { return o.Session }))
}

// Days counts the distinct days on which the pattern occurred.
func (p Pattern) Days() int {
	return len(p.distinct(func(o Occurrence) string { return o.At.Format(time.DateOnly) }))
}

// Projects lists the projects in which the pattern occurred.
func (p Pattern) Projects() []string {
	return p.distinct(func(o Occurrence) string { return o.Project })
}

// Last returns the latest occurrence.
func (p Pattern) Last() Occurrence { return p.Occurrences[len(p.Occurrences)-1] }

func (p Pattern) distinct(of func(Occurrence) string) []string {
	values := make([]string, len(p.Occurrences))
	for i, o := range p.Occurrences {
		values[i] = of(o)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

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
