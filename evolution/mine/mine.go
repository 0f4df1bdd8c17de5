// Package mine finds the routines in a history of tool calls.
//
// A shell line is split into commands, and each command or edit is reduced to a
// key that ignores its arguments: that makes a [Sketch] of a [Turn]. Pairs of keys
// that meet more often than chance would have it are grown into patterns, across
// unrelated calls, dropped steps and swapped ones. What varies between a pattern's
// occurrences becomes its parameters.
//
// The package is pure, and the same history gives the same patterns. No call
// belongs to two patterns. Nothing from a log is ever run, and secrets are masked.
package mine

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

// Kind is the sort of thing that a call does.
type Kind string

// The kinds of call, and of step.
const (
	Read   Kind = "read"   // looks at something; never a step
	Shell  Kind = "shell"  // Arg is a command line
	Edit   Kind = "edit"   // Arg is a file's path
	Tool   Kind = "tool"   // any other tool; Arg is usually a JSON object
	Prompt Kind = "prompt" // a workflow's step for an agent; Arg is its text
)

// Call is one use of a tool.
type Call struct {
	Kind   Kind
	Tool   string
	Arg    string
	Start  time.Time
	End    time.Time // zero if the log does not say
	Failed bool
	Error  string // the start of a failed call's output
}

// Turn is what an agent did for one request.
type Turn struct {
	Session string
	Project string
	Dir     string // paths below it are made relative
	Request string
	Calls   []Call
	// OneShell says that a cd holds for the calls after it.
	OneShell bool
}

// Mine returns the patterns in a history, which is given oldest first, ranked by [Compare].
func Mine(sketches []*Sketch) []Pattern {
	var group sync.WaitGroup
	var said spoken
	group.Go(func() { said = countSpoken(sketches) })
	h := newHistory(sketches)
	clusters := h.search()
	patterns := make([]Pattern, len(clusters))
	for i, c := range clusters {
		group.Go(func() { patterns[i] = c.describe() })
	}
	group.Wait()
	for i, c := range clusters {
		p := &patterns[i]
		p.Worthwhile = c.marked != nil || h.worthwhile(c, *p)
		p.Name = said.name(c, *p)
	}
	slices.SortStableFunc(patterns, Compare)
	return patterns
}

// Compare ranks patterns: the latest marked, then those worth a skill, then the most frequent.
func Compare(a, b Pattern) int {
	return cmp.Or(b.Marked.Compare(a.Marked), trueFirst(a.Worthwhile, b.Worthwhile), len(b.Occurrences)-len(a.Occurrences))
}

// Programs returns what a shell line runs, each with its subcommand and no arguments.
func Programs(line string) (keys []string) {
	for _, args := range calls(parse(line)...) {
		keys = append(keys, identify(args).key)
	}
	return keys
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
