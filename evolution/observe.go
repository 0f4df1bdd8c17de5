package evolution

import (
	"slices"
	"strings"
	"time"

	"soloflow.invalid/soloflow.git/evolution/mine"
)

// Observed counts what a survey looked at.
type Observed struct {
	Sessions  int       `json:"sessions"`
	Calls     int       `json:"calls"`
	Workflows int       `json:"workflows"`
	Since     time.Time `json:"since,omitzero"` // the last clear
}

// observe returns the turns as the miner should see them, oldest first.
func observe(all []mine.Turn, since time.Time, marks []Mark) (turns []mine.Turn, o Observed) {
	sessions := map[string]bool{}
	for _, t := range all {
		t.Calls = withoutOwn(t.Calls)
		// A session that is asked for by name may be from before the last clear.
		if !slices.ContainsFunc(marks, func(m Mark) bool { return m.Session == t.Session && m.Began.IsZero() }) {
			for len(t.Calls) > 0 && t.Calls[0].Start.Before(since) {
				t.Calls = t.Calls[1:]
			}
		}
		if len(t.Calls) > 0 {
			turns, sessions[t.Session] = append(turns, t), true
			o.Calls += len(t.Calls)
		}
	}
	slices.SortStableFunc(turns, func(a, b mine.Turn) int { return a.Calls[0].Start.Compare(b.Calls[0].Start) })
	for _, m := range slices.Backward(marks) { // of two that overlap, the later is meant
		if !m.Ended.IsZero() {
			turns = m.gather(turns)
		}
	}
	o.Sessions, o.Since = len(sessions), since
	return turns, o
}

// withoutOwn sets aside SoloFlow's tools, and the steps that an agent did for a
// workflow between taking and reporting them: the workflow itself is observed.
func withoutOwn(calls []mine.Call) []mine.Call {
	if !slices.ContainsFunc(calls, func(c mine.Call) bool { return c.Kind == mine.Tool && isOwn(c, "") }) {
		return calls
	}
	calls = slices.Clone(calls)
	taken := -1
	for i, c := range calls {
		if c.Kind != mine.Tool || !isOwn(c, "") {
			continue
		}
		calls[i].Kind = mine.Read
		if isOwn(c, "report") {
			for j := taken + 1; j < i; j++ {
				calls[j].Kind = mine.Read
			}
		}
		if isOwn(c, "run") || isOwn(c, "report") {
			taken = i
		}
	}
	return calls
}

// isOwn reports whether a call is to a SoloFlow tool or command whose name starts with prefix.
func isOwn(c mine.Call, prefix string) bool {
	return strings.Contains(c.Tool, "soloflow_"+prefix) || c.Kind == mine.Shell && strings.HasPrefix(c.Arg, "soloflow-mcp "+prefix)
}

func isWork(c mine.Call) bool { return c.Kind != mine.Read && !isOwn(c, "") }
