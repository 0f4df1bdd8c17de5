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
