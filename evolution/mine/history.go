package mine

import (
	"slices"
	"strings"
	"time"
)

const (
	// idle is the pause that ends a run of calls.
	idle = 60 * time.Second
	// maxGap unrelated steps may come between two steps of a routine, and
	// maxSkipped events in all, since chores such as edit and test come in numbers.
	maxGap     = 3
	maxSkipped = 7
)

// feature numbers a description of actions: a key, or a finer or broader one.
type feature int

// The levels of an action's features.
const (
	fine = iota
	keyed
	broad
	levels
)

// event is one action in a trail.
type event struct {
	*action
	call, part int // which call, and which command of its line
	run        int // counts the pauses before it
	failed     bool
	setback    *setback
	owner      *cluster
}

// setback is the failure that an event made good.
type setback struct {
	call    int
	repairs []event
}

// trail is a turn without its reads, its retries and the edits that repaired them.
type trail struct {
	*Turn
	index, project int
	events         []event
}

// place locates an event.
type place struct {
	trail *trail
	at    int
}

// history is every trail, with the counts that say what is rare.
type history struct {
	trails   []*trail
	features map[string]feature
	places   [][]place     // by feature
	counts   []map[int]int // by feature, then project; failed events are left out
	sizes    []int         // events, by project
	spoken   map[string]int
}

func newHistory(turns []Turn) *history {
	h := &history{features: map[string]feature{}}
	known, projects := actionCache{}, map[string]int{}
	for i := range turns {
		turn := turns[i].withFolders()
		if _, ok := projects[turn.Project]; !ok {
			projects[turn.Project] = len(projects)
		}
		h.trails = append(h.trails, &trail{Turn: turn, index: i, project: projects[turn.Project], events: known.events(turn)})
	}
	h.sizes = make([]int, len(projects))
	for which := range len(subjects{}) {
		h.separateSubjects(known, which)
	}
	for _, t := range h.trails {
		t.tidy()
	}
	h.demoteInnerLoop(known)
	for _, t := range h.trails {
		h.count(t)
	}
	return h
}

// actionCache spares parsing the lines that a history repeats.
type actionCache map[callText][]*action

type callText struct {
	kind           Kind
	tool, arg, dir string
}

func (known actionCache) events(turn *Turn) []event {
	var events []event
	var run int
	var busyUntil time.Time // zero while the last call may have been running
	for i, call := range turn.Calls {
		if !busyUntil.IsZero() && call.Start.Sub(busyUntil) > idle {
			run++
		}
		if call.End.IsZero() || call.End.After(busyUntil) {
			busyUntil = call.End
		}
		if call.Kind == Read {
			continue
		}
		text := callText{call.Kind, call.Tool, call.Arg, turn.Dir}
		actions, ok := known[text]
		if !ok {
			actions = actionsOf(call, turn.Dir)
			known[text] = actions
		}
		for part, a := range actions {
			if a.class != looking {
				events = append(events, event{action: a, call: i, part: part, run: run, failed: call.Failed})
			}
		}
	}
	return events
}

// separateSubjects splits a key whose subjects keep following one another, as
// with `frob pack` and `frob ship`, or ko.json and en.json. They are different
// steps, whereas subjects that stand in for each other are values of one.
func (h *history) separateSubjects(known actionCache, which int) {
	type subject struct{ key, name string }
	uses, pairs := map[subject]int{}, map[[2]subject]int{}
	for _, t := range h.trails {
		latest := map[string]string{}
		for _, e := range t.events {
			name := e.subjects[which]
			if name == "" || e.failed || latest[e.key] == name {
				continue
			}
			uses[subject{e.key, name}]++
			if before := latest[e.key]; before != "" {
				pairs[[2]subject{{e.key, before}, {e.key, name}}]++
			}
			latest[e.key] = name
		}
	}
	separate := map[subject]bool{}
	for pair, n := range pairs {
		if n >= 2 && 2*n >= max(uses[pair[0]], uses[pair[1]]) {
			separate[pair[0]], separate[pair[1]] = true, true
		}
	}
	for _, actions := range known {
		for _, a := range actions {
			if separate[subject{a.key, a.subjects[which]}] {
				a.key += " " + a.subjects[which]
			}
		}
	}
}

// tidy folds each failure into the retry that worked, and a series of edits
// of one sort into its first. A failure that nothing made good stays.
func (t *trail) tidy() {
	var kept []event
	for _, e := range t.events {
		for i := len(kept) - 1; i >= max(len(kept)-maxSkipped, 0); i-- {
			if failure := kept[i]; failure.failed && failure.key == e.key && failure.call != e.call {
				e.setback = &setback{call: failure.call, repairs: slices.Clone(kept[i+1:])}
				kept = append(kept[:i], slices.DeleteFunc(kept[i+1:], func(e event) bool { return e.source })...)
				break
			}
		}
		if n := len(kept); n == 0 || e.kind != Edit || kept[n-1].key != e.key {
			kept = append(kept, e)
		}
	}
	t.events = kept
}

// failure words what went wrong with an event, if anything did.
func (t *trail) failure(e event) (Failure, bool) {
	if e.failed {
		return Failure{Error: headline(t.Calls[e.call].Error)}, true
	}
	if e.setback == nil {
		return Failure{}, false
	}
	var fixes []string
	for _, repair := range e.setback.repairs {
		if !repair.failed && repair.call != e.call && len(fixes) < maxFailures {
			fixes = append(fixes, clip(newInstance(t.Calls[repair.call], repair.part, t.Dir).text()))
		}
	}
	failed := t.Calls[e.setback.call]
	if len(fixes) == 0 {
		fixes = []string{"Running it again"}
		if retry := t.Calls[e.call]; retry.Arg != failed.Arg {
			fixes[0] = clip(newInstance(retry, e.part, t.Dir).text())
		}
	}
	return Failure{Error: headline(failed.Error), Fix: strings.Join(fixes, "; ")}, true
}

// demoteInnerLoop finds the commands that a user runs after nearly every edit.
// They are that project's way to test, whatever they are called.
func (h *history) demoteInnerLoop(known actionCache) {
	const minUses = 20
	type tally struct{ uses, afterEdit int }
	type use struct {
		key     string
		project int
	}
	tallies, editing := map[use]tally{}, map[int]int{}
	for _, t := range h.trails {
		edited, seen := false, map[string]bool{}
		for i, e := range t.events {
			edited = edited || e.source
			if e.class != telling || seen[e.key] {
				continue
			}
			seen[e.key] = true
			n := tallies[use{e.key, t.project}]
			if n.uses++; slices.ContainsFunc(t.events[max(i-2, 0):i], func(e event) bool { return e.source }) {
				n.afterEdit++
			}
			tallies[use{e.key, t.project}] = n
		}
		if edited {
			editing[t.project]++
		}
	}
	everyday := map[string]bool{}
	for u, n := range tallies {
		if n.uses >= minUses && 4*n.afterEdit >= 3*n.uses && 4*n.afterEdit >= editing[u.project] {
			everyday[u.key] = true
		}
	}
	for _, actions := range known {
		for _, a := range actions {
			if everyday[a.key] && a.risk == "" {
				a.class = chore
			}
		}
	}
}

func (h *history) count(t *trail) {
	for at, e := range t.events {
		if !e.numbered {
			e.numbered = true
			for level, text := range e.descriptions() {
				e.features[level] = h.number(text)
			}
		}
		if e.failed {
			continue
		}
		h.sizes[t.project]++
		for _, f := range e.distinctFeatures() {
			h.places[f] = append(h.places[f], place{t, at})
			h.counts[f][t.project]++
		}
	}
}

func (h *history) number(description string) feature {
	f, ok := h.features[description]
	if !ok {
		f = feature(len(h.features))
		h.features[description] = f
		h.places, h.counts = append(h.places, nil), append(h.counts, map[int]int{})
	}
	return f
}

// uses counts the events with a feature in some projects.
func (h *history) uses(f feature, projects []int) (n int) {
	for _, project := range projects {
		n += h.counts[f][project]
	}
	return n
}

// frequency is the share of those projects' events that have a feature.
func (h *history) frequency(f feature, projects []int) float64 {
	// In a short history the routines are all there is, which makes their steps no less rare.
	const unseen = 100
	return float64(h.uses(f, projects)) / float64(h.size(projects)+unseen)
}

// size counts the events of some projects.
func (h *history) size(projects []int) (n int) {
	for _, project := range projects {
		n += h.sizes[project]
	}
	return n
}

// reach returns the last event, going by step from the one at from, that could
// be the next step of the same routine.
func (t *trail) reach(from, step int) int {
	at := from
	for gap, skipped := 0, 0; gap <= maxGap && skipped <= maxSkipped && at+step >= 0 && at+step < len(t.events); skipped++ {
		if at += step; t.events[at].class != chore && !t.events[at].failed {
			gap++
		}
	}
	return at
}
