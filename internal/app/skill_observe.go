package app

import (
	"context"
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
		name: "evolution", patience: 200 * time.Millisecond, command: []string{"skill", "status"}, cursor: store.Cursor,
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
	store   *evolution.Store
	index   *recall.Index
	status  recall.Status
	turns   []mine.Turn
	backlog string // says what has not been observed yet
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
	if o.index, o.status, err = a.freshIndex(ctx, opts); err != nil {
		return o, err
	}
	if o.status.Pending > 0 {
		o.backlog = join(o.backlog, "Still reading "+prose.Counted(o.status.Pending, "older log")+"; ask again in a moment.")
	}
	zone := a.Env.Now().Location()
	err = o.index.Walk(ctx, func(h recall.History) error {
		if h.Automated { // a workflow's sub-agent; the workflow itself is observed
			return nil
		}
		for _, t := range h.Turns {
			o.turns = append(o.turns, mine.Turn{
				Agent: h.Agent, Session: h.ID, Project: h.Project, Dir: h.Dir, Request: t.Request, Calls: minedCalls(t.Calls, zone),
				OneShell: (h.Agent == "claude" || h.Agent == "hermes") && t.Request != "", // a sub-agent starts afresh each time
			})
		}
		return nil
	})
	return o, err
}

func (a *App) survey(ctx context.Context, caller Caller, opts recall.SyncOptions) (observation, evolution.Survey, error) {
	o, err := a.observe(ctx, caller, opts)
	if err != nil {
		return o, evolution.Survey{}, err
	}
	survey, err := o.store.Survey(ctx, o.turns)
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

func minedCalls(logged []logs.Call, zone *time.Location) []mine.Call {
	calls := make([]mine.Call, 0, len(logged))
	for _, c := range logged {
		call := mine.Call{
			Kind: mine.Read, Tool: c.Tool, Arg: c.Input, Start: c.Start.Time().In(zone), End: c.End.Time(), Failed: !c.OK, Error: c.Failure,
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
	var latest time.Time
	for _, t := range o.turns {
		if n := len(t.Calls); n > 0 && t.Calls[n-1].Start.After(latest) && evolution.Nested(t.Dir, dir) {
			id, latest = t.Session, t.Calls[n-1].Start
		}
	}
	return id
}
