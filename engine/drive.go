package engine

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"soloflow.invalid/soloflow.git/engine/flow"
	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/internal/sqlite"
)

// Patience says how long a call waits for something to tell its caller. It
// returns sooner with work, and when nothing can happen without someone else.
type Patience struct {
	Longest time.Duration
	// CanAsk makes it return as soon as a step waits for a person.
	CanAsk bool
	// Observe, if set, is lent the workflow at each look, for showing progress.
	Observe func(*Workflow)
}

// Run starts, resumes or joins a workflow. It returns the work that is now
// by's to do, with whatever by held already.
func (e *Engine) Run(ctx context.Context, by Caller, id string, run flow.Run, p Patience) ([]flow.Work, error) {
	run.Agent = strings.ToLower(run.Agent)
	if err := e.opts.Agents.Check(run.Agent); err != nil {
		return nil, err
	}
	d, err := e.newDriver(by, id, p)
	if err != nil {
		return nil, err
	}
	run.Holder = d.holder.ID
	return d.drive(ctx, func(tx *sqlite.Tx, w *Workflow) ([]flow.Command, error) {
		watching := w.State != flow.Draft && !run.Resume && run.From == "" && run.Agent == ""
		permit, err := e.permit(tx, w, by, watching)
		return slices.Concat([]flow.Command{run}, permit, d.claim(true)), err
	})
}

// Report records the result of work that by was handed, and returns the next.
func (e *Engine) Report(ctx context.Context, by Caller, id string, report flow.Report, p Patience) ([]flow.Work, error) {
	d, err := e.newDriver(by, id, p)
	if err != nil {
		return nil, err
	}
	report.Holder = d.holder
	d.leaving = report.Handoff != ""
	return d.drive(ctx, func(tx *sqlite.Tx, w *Workflow) ([]flow.Command, error) {
		permit, err := e.permit(tx, w, by, false)
		return slices.Concat([]flow.Command{report}, permit, d.claim(false)), err
	})
}

// Decide records a person's answer to an approval and continues the run.
// Answering is not trusting: processes start only if they could before.
func (e *Engine) Decide(ctx context.Context, by Caller, id string, decision flow.Decide, p Patience) ([]flow.Work, error) {
	d, err := e.newDriver(by, id, p)
	if err != nil {
		return nil, err
	}
	return d.drive(ctx, func(tx *sqlite.Tx, w *Workflow) (permit []flow.Command, err error) {
		if !by.Person() || w.Trusted {
			permit, err = e.permit(tx, w, by, false)
		}
		return slices.Concat([]flow.Command{decision}, permit, d.claim(false)), err
	})
}

// Cancel stops a workflow, and returns once its processes have ended.
func (e *Engine) Cancel(ctx context.Context, by Caller, id string) error {
	if err := e.update(ctx, change{id: id, by: by, commands: just(flow.Cancel{})}); err != nil {
		return err
	}
	const patience = 10 * time.Second // well over the grace that processes get
	return e.Wait(ctx, id, patience, func(w *Workflow) bool { return w.Worker == "" || w.State != flow.Cancelled })
}

// driver carries one call through its update and the wait that follows.
type driver struct {
	*Engine
	Patience
	id      string
	by      Caller
	holder  flow.Holder
	leaving bool // the caller has handed off, and wants no more work

	// What the last look at the workflow showed.
	settled, startWorker bool
	workersStarted       int
	lastStart            time.Time
}

func (e *Engine) newDriver(by Caller, id string, p Patience) (d *driver, err error) {
	d = &driver{Engine: e, Patience: p, id: id, by: by}
	if !by.Person() {
		d.holder, err = e.holder(by)
	}
	return d, err
}

func (d *driver) takesWork() bool { return !d.by.Person() && !d.leaving }

func (d *driver) claim(again bool) []flow.Command {
	if !d.takesWork() {
		return nil
	}
	return []flow.Command{flow.Claim{Holder: d.holder, Again: again}}
}

func (d *driver) drive(ctx context.Context, first func(*sqlite.Tx, *Workflow) ([]flow.Command, error)) ([]flow.Work, error) {
	deadline := time.Now().Add(d.Longest)
	for commands := first; ; {
		work, blocked, err := d.step(ctx, commands)
		if err != nil {
			return nil, err
		}
		if len(blocked) > 0 {
			// The rest stays held, and is handed over again with what the failures free.
			commands = just(append(blocked, d.claim(len(work) > 0)...)...)
			continue
		}
		if len(work) > 0 || d.settled || !time.Now().Before(deadline) {
			return work, nil
		}
		if err := d.Wait(ctx, d.id, time.Until(deadline), d.look); err != nil {
			return nil, err
		}
		commands = just(d.claim(false)...)
	}
}

// step makes one update and acts on it. Work that could not be prepared comes back as failures.
func (d *driver) step(ctx context.Context, commands func(*sqlite.Tx, *Workflow) ([]flow.Command, error)) (work []flow.Work, blocked []flow.Command, err error) {
	var place site
	err = d.update(ctx, change{id: d.id, by: d.by, commands: commands, after: func(tx *sqlite.Tx, w *Workflow, changes *flow.Changes) error {
		d.id, place, work = w.ID, w.site(), changes.Work
		d.look(w)
		started := slices.ContainsFunc(changes.Events, func(e flow.Event) bool { return e.Action == flow.WorkflowStarted })
		if started {
			if err := d.admitAnother(tx, w); err != nil {
				return err
			}
		}
		if started || d.startWorker {
			return w.requireEnv()
		}
		return nil
	}})
	if err == nil && d.startWorker {
		err = d.launch()
	}
	if err != nil {
		return nil, nil, err
	}
	prepared := work[:0]
	for _, piece := range work {
		switch err := d.prepare(ctx, d.by, place, &piece); {
		case ctx.Err() != nil:
			return nil, nil, ctx.Err()
		case err != nil:
			blocked = append(blocked, flow.Finish{Holder: d.holder.ID, Work: piece, Result: blockedBy(err)})
		default:
			prepared = append(prepared, piece)
		}
	}
	return prepared, blocked, nil
}

// look notes what the workflow needs, and reports whether that is reason to stop waiting.
func (d *driver) look(w *Workflow) bool {
	const workerStartup = 3 * time.Second
	if d.Observe != nil {
		d.Observe(w)
	}
	if w.Worker != "" {
		d.workersStarted, d.lastStart = 0, time.Time{}
	}
	needsWorker := w.Worker == "" && w.NeedsWorker() && d.mayStart(w)
	d.startWorker = needsWorker && time.Since(d.lastStart) > workerStartup

	moving := w.Worker != "" || needsWorker
	if d.takesWork() {
		// Others' steps may unblock more, but nobody is coming back for an abandoned one.
		moving = moving || w.NeedsCaller() || slices.ContainsFunc(w.In(flow.Running), func(s *flow.Step) bool {
			return w.WithCaller(s) && !d.Gone(s.Holder)
		})
	}
	d.settled = !moving || w.State != flow.Running || d.leaving || d.CanAsk && len(w.In(flow.Waiting)) > 0 ||
		d.takesWork() && len(w.Held(d.holder.ID)) > 0
	return d.settled || d.startWorker || d.takesWork() && w.Claimable(d.opts.Now())
}

// mayStart lets a person's answer continue what a server was allowed to run.
func (d *driver) mayStart(w *Workflow) bool {
	return d.by.Person() || !d.by.ReadOnly && d.opts.Exec.Starts(w.Trusted)
}

func (d *driver) launch() error {
	const tries = 3
	var err error
	if d.workersStarted++; d.workersStarted > tries {
		err = errors.New("it ended before it took any step")
	} else {
		d.lastStart, err = time.Now(), d.opts.StartWorker(d.id)
	}
	if err != nil {
		return fault.New(fault.Internal, "cannot start the worker of workflow %s: %w", d.id, err).
			WithHint("run `soloflow-mcp doctor`, then run the workflow again")
	}
	return nil
}

func (e *Engine) admitAnother(tx *sqlite.Tx, w *Workflow) error {
	if e.opts.Policy.MaxParallelWorkflows == 0 {
		return nil
	}
	var running int
	if err := tx.Row("SELECT count(*) FROM workflows WHERE state = 'running' AND number != ?", w.number).Scan(&running); err != nil {
		return err
	}
	return e.opts.Policy.AdmitAnother(running)
}

// requireEnv refuses to go on without the variables that the definition requires.
func (w *Workflow) requireEnv() error {
	for _, name := range w.Plan.RequiresEnv {
		if os.Getenv(name) == "" {
			return fault.New(fault.Invalid, "the workflow requires the environment variable %s, which is not set", name).
				WithHint("set it and run again; Codex passes a server only the variables in its env and env_vars settings")
		}
	}
	return nil
}
