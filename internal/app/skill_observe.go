package app

import (
	"context"
	"slices"
	"strings"
	"time"

	"soloflow.invalid/soloflow.git/engine/flow"
	"soloflow.invalid/soloflow.git/evolution"
	"soloflow.invalid/soloflow.git/evolution/mine"
	"soloflow.invalid/soloflow.git/internal/document"
	"soloflow.invalid/soloflow.git/internal/prose"
	"soloflow.invalid/soloflow.git/recall"
	"soloflow.invalid/soloflow.git/recall/logs"
)

func (a *App) skillStore(ctx context.Context) (*evolution.Store, error) {
	db, err := a.mainDB(ctx)
	return evolution.New(db), err
}

// observations is the learner that shows finished workflows to evolution.
func observations(store *evolution.Store) learner {
	return learner{
		name: "evolution", patience: 20 * time.Millisecond, command: []string{"skill", "status"}, cursor: store.Cursor,
		learn: func(ctx context.Context, _ int64, finished []outcome) error {
			var workflows []evolution.Workflow
			for _, o := range finished {
				if o.State != flow.Cancelled { // which says nothing of whether it works
					workflows = append(workflows, o.forEvolution())
				}
			}
			return store.Record(ctx, workflows, finished[len(finished)-1].Seq)
		},
	}
}

func (o outcome) forEvolution() evolution.Workflow {
	w := evolution.Workflow{ID: o.ID, Project: o.project.Name, Ended: o.EndedAt, Failures: map[string]string{}}
	w.Definition, _ = document.Marshal(o.Definition) // it was stored as JSON
	for _, step := range o.Steps {
		if o.State == flow.Failed && step.State == flow.Failed {
			w.Failures[step.ID] = step.Error
		}
	}
	return w
}

// observation is the agents' work, ready to be surveyed.
type observation struct {
	store    *evolution.Store
	index    *recall.Index
	status   recall.Status
	sketches []*mine.Sketch
	backlog  string // says what has not been observed yet
}

// observe waits for a backlog of logs and workflows only if opts has no patience, as on the command line.
func (a *App) observe(ctx context.Context, caller Caller, opts recall.SyncOptions) (o observation, err error) {
	if o.store, err = a.skillStore(ctx); err != nil {
		return o, err
	}
	if l := observations(o.store); opts.Patience > 0 {
		o.backlog = a.catchUpFor(ctx, caller, l)
	} else if a.catchUp(ctx, l) != caughtUp {
		if err := a.learnAll(ctx, l); err != nil {
			return o, err
		}
	}
	if o.index, o.status, err = a.freshIndex(ctx, caller, opts); err != nil {
		return o, err
	}
	if o.status.Pending > 0 {
		o.backlog = join(o.backlog, "Still reading "+prose.Counted(o.status.Pending, "older log")+"; ask again in a moment.")
	}
	batches, err := recall.Derive(ctx, o.index, recall.Derivation[[]*mine.Sketch]{Edition: mine.Edition(), Make: sketchWork, Read: mine.Decode})
	o.sketches = slices.Concat(batches...)
	return o, err
}

func sketchWork(work []recall.Work) []byte {
	turns := make([]mine.Turn, len(work))
	for i, w := range work {
		turns[i] = mine.Turn{
			Session: w.Session, Project: w.Project, Dir: w.Dir, Request: w.Request, Calls: minedCalls(w.Calls),
			OneShell: (w.Agent == "claude" || w.Agent == "hermes") && w.Request != "", // a sub-agent starts afresh each time
		}
	}
	return mine.Encode(mine.Sketches(turns))
}

func (a *App) survey(ctx context.Context, caller Caller, opts recall.SyncOptions) (observation, evolution.Survey, error) {
	o, err := a.observe(ctx, caller, opts)
	if err != nil {
		return o, evolution.Survey{}, err
	}
	survey, err := o.store.Survey(ctx, o.sketches)
	for i, r := range survey.Routines {
		if r.State == evolution.Proposed && r.Definition != nil && a.templatePath(r.Name) != "" {
			survey.Routines[i].State = evolution.Seen // the user has kept it already
		}
	}
	return o, survey, err
}

// templatePath returns the file that a template's name leads to, if any.
func (a *App) templatePath(name string) string {
	for _, entry := range a.library().Entries() {
		if strings.EqualFold(entry.Name, name) {
			return entry.Path
		}
	}
	return ""
}

func minedCalls(logged []logs.Call) []mine.Call {
	calls := make([]mine.Call, 0, len(logged))
	for _, c := range logged {
		call := mine.Call{
			Kind: mine.Read, Tool: c.Tool, Arg: c.Input, Start: c.Start.Time(), End: c.End.Time(), Failed: !c.OK, Error: c.Failure,
		}
		switch {
		case c.Kind == logs.Plan, c.Pending != "" && !c.OK && c.Kind != logs.MCP: // bookkeeping, or with no outcome yet
			continue
		case c.Kind == logs.Shell:
			call.Kind = mine.Shell
		case c.Kind == logs.MCP, c.Kind == logs.Other:
			call.Kind = mine.Tool
		case c.Kind == logs.Edit: // one patch can change several files
			for path := range strings.Lines(c.Input) {
				call.Kind, call.Arg = mine.Edit, strings.TrimSpace(path)
				calls = append(calls, call)
			}
			continue
		}
		calls = append(calls, call)
	}
	return calls
}

// lastSession returns the session that worked most recently in or around dir, if any.
func (o observation) lastSession(dir string) (id string) {
	var latest int64
	for _, s := range o.sketches {
		if at := s.Moves[len(s.Moves)-1].Start; at > latest && evolution.Nested(s.Dir, dir) {
			id, latest = s.Session, at
		}
	}
	return id
}
