package engine

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v4"

	"soloflow.invalid/soloflow.git/engine/flow"
	"soloflow.invalid/soloflow.git/internal/sqlite"
)

// change is one update of a workflow.
type change struct {
	id string
	by Caller
	// commands chooses what to apply, and may refuse. Without it only time passes.
	commands func(*sqlite.Tx, *Workflow) ([]flow.Command, error)
	// after sees the result before it is committed, and may refuse it.
	after func(*sqlite.Tx, *Workflow, *flow.Changes) error
}

func just(commands ...flow.Command) func(*sqlite.Tx, *Workflow) ([]flow.Command, error) {
	return func(*sqlite.Tx, *Workflow) ([]flow.Command, error) { return commands, nil }
}

// update is the only way in which a stored workflow changes.
func (e *Engine) update(ctx context.Context, c change) error {
	notices, err := e.commit(ctx, &c)
	if err != nil {
		return e.refused(ctx, c.by, c.id, err)
	}
	e.notify(ctx, c.by, notices)
	return nil
}

func (e *Engine) commit(ctx context.Context, c *change) (notices []notice, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	committed := false
	defer func() {
		if !committed { // by an error or a panic, the cache may be ahead of the file
			e.cache.Remove(c.id)
		}
	}()
	err = e.db.Write(ctx, func(tx *sqlite.Tx) error {
		w, err := e.load(tx, c.id)
		if err != nil {
			return err
		}
		c.id = w.ID
		return w.lend(tx, func() error {
			events, err := e.apply(tx, w, c)
			notices = e.opts.Hooks.notices(w, events)
			return err
		})
	})
	committed = err == nil
	return notices, err
}

func (e *Engine) apply(tx *sqlite.Tx, w *Workflow, c *change) (_ []flow.Event, err error) {
	var commands []flow.Command
	if c.commands != nil {
		if commands, err = c.commands(tx, w); err != nil {
			return nil, err
		}
	}
	if e.orphaned(w) {
		e.registry.Reap(w.Worker)
		commands = slices.Insert(commands, 0, flow.Command(flow.Lose{Worker: w.Worker}))
	}
	now := e.opts.Now()
	if w.Today, err = e.spentToday(tx, now); err != nil {
		return nil, err
	}
	header, state, plan := w.Header, w.State, w.Plan
	changes, err := w.Apply(now, commands...)
	if err == nil && c.after != nil {
		err = c.after(tx, w, &changes)
	}
	if err != nil || len(changes.Steps)+len(changes.Events) == 0 && w.Header == header {
		return nil, err
	}

	w.revision++
	w.noteSecrets(changes.Steps)
	w.UpdatedAt, w.Error = now, w.Mask(w.Error) // lists show it without the plan that knows the secrets
	if w.Plan != plan {
		if err := w.replacePlan(tx); err != nil {
			return nil, err
		}
	}
	// Recording comes first because it notes each step's open spans in the step.
	if err := e.record(tx, w, c.by, changes.Events); err != nil {
		return nil, err
	}
	moved := w.State != state || w.StartedAt != header.StartedAt
	return changes.Events, w.write(tx, changes.Steps, moved)
}

// orphaned reports whether the workflow's worker has died.
func (e *Engine) orphaned(w *Workflow) bool { return w.Worker != "" && e.Gone(w.Worker) }

// errStale says that a workflow needs an update before it is shown.
var errStale = errors.New("stale")

// View lends f the workflow as it is now. It starts nothing, but it does
// record a dead worker or a passed time limit first, so f never sees a lie.
func (e *Engine) View(ctx context.Context, id string, f func(*Workflow) error) error {
	return e.view(ctx, id, func(_ *sqlite.Tx, w *Workflow) error { return f(w) })
}

func (e *Engine) view(ctx context.Context, id string, f func(*sqlite.Tx, *Workflow) error) error {
	read := func() error {
		e.mu.Lock()
		defer e.mu.Unlock()
		return e.db.Read(ctx, func(tx *sqlite.Tx) error {
			w, err := e.load(tx, id)
			if err != nil {
				return err
			}
			if e.orphaned(w) || w.Overdue(e.opts.Now()) {
				return errStale
			}
			return w.lend(tx, func() error { return f(tx, w) })
		})
	}
	for {
		if err := read(); !errors.Is(err, errStale) {
			return err
		}
		if err := e.update(ctx, change{id: id, by: Caller{Client: "recovery"}}); err != nil {
			return err
		}
	}
}

// ViewCached is View for describing what a call has just done. It lends the workflow as
// this process last saw it, and reads the database only if it has to.
func (e *Engine) ViewCached(ctx context.Context, id string, f func(*Workflow) error) error {
	if done, err := e.lendCached(id, f); done {
		return err
	}
	return e.View(ctx, id, f)
}

func (e *Engine) lendCached(id string, f func(*Workflow) error) (done bool, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	w, done := e.cache.Get(id)
	if done {
		w.Fetch = func(*flow.Step) json.RawMessage { done = false; return nil }
		err = f(w)
	}
	return done, err
}

// Wait returns once done is true of the workflow, or when patience runs out.
func (e *Engine) Wait(ctx context.Context, id string, patience time.Duration, done func(*Workflow) bool) error {
	deadline := time.Now().Add(patience)
	for poll := newPoll(); ; {
		finished := false
		err := e.View(ctx, id, func(w *Workflow) error {
			finished = done(w)
			return nil
		})
		left := time.Until(deadline)
		if err != nil || finished || left <= 0 {
			return err
		}
		select {
		case <-time.After(min(poll.NextBackOff(), left)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// newPoll paces the looks at a revision, which cost microseconds: often at
// first, for steps that are quick, and then seldom enough to stay idle.
func newPoll() backoff.BackOff {
	return backoff.NewExponentialBackOff(backoff.WithInitialInterval(2*time.Millisecond), backoff.WithMultiplier(1.2),
		backoff.WithMaxInterval(25*time.Millisecond), backoff.WithMaxElapsedTime(0))
}
