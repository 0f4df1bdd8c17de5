package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"soloflow.invalid/soloflow.git/engine"
	"soloflow.invalid/soloflow.git/engine/flow"
	"soloflow.invalid/soloflow.git/engine/proc"
	"soloflow.invalid/soloflow.git/internal/document"
	"soloflow.invalid/soloflow.git/internal/repo"
	"soloflow.invalid/soloflow.git/memory"
)

const (
	// learnPatience is how long a call takes in finished workflows before it answers.
	learnPatience = 20 * time.Millisecond
	// A batch starts small, since one workflow can have 10,000 steps, and grows while it is quick.
	maxLearnBatch = 256
	quickBatch    = learnPatience / 2
)

// learnerLock is held by the process that works through a backlog. It only
// saves work: the cursor is what makes an outcome count once.
func (a *App) learnerLock() *flock.Flock { return flock.New(filepath.Join(a.Env.Data, "memory.lock")) }

// progress is how far memory has got with the finished workflows.
type progress int

const (
	caughtUp progress = iota
	behind
	learningElsewhere
	stuck
)

// catchUp takes in what it can within learnPatience. The answer matters more,
// so a full disk or a busy database only leaves it behind.
func (a *App) catchUp(ctx context.Context, store *memory.Store) progress {
	lock := a.learnerLock()
	if free, err := lock.TryRLock(); err == nil && !free {
		return learningElsewhere
	}
	_ = lock.Unlock()
	ctx, cancel := context.WithTimeout(ctx, learnPatience+sidePatience)
	defer cancel()
	done, err := a.learn(ctx, store, learnPatience)
	if err != nil && ctx.Err() == nil {
		a.Env.Log.Warn().Err(err).Msg("finished workflows were not taken into memory")
		return stuck
	}
	if done {
		return caughtUp
	}
	return behind
}

// catchUpFor is catchUp for a caller, who is told of a backlog, which is left
// to a detached process.
func (a *App) catchUpFor(ctx context.Context, caller Caller, store *memory.Store) (note string) {
	state := a.catchUp(ctx, store)
	if state == caughtUp {
		return ""
	}
	if state == behind && !caller.ReadOnly {
		if err := proc.Detach(a.Env.Executable, "memory", "consolidate"); err != nil {
			a.Env.Log.Warn().Err(err).Msg("the rest of the finished workflows will be taken in by later calls")
		}
	}
	return "The latest workflows are not in memory yet. `soloflow-mcp memory consolidate` waits for them."
}

// learnAll returns once every finished workflow is in memory.
func (a *App) learnAll(ctx context.Context, store *memory.Store) error {
	lock := a.learnerLock()
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	_, err := a.learn(ctx, store, time.Duration(math.MaxInt64))
	return errors.Join(err, lock.Unlock())
}

// learn turns finished workflows into episodes, and reports whether it reached the last.
func (a *App) learn(ctx context.Context, store *memory.Store, patience time.Duration) (done bool, err error) {
	e, err := a.engine(ctx)
	if err != nil {
		return false, err
	}
	projects := map[string]string{}
	for start, size := time.Now(), 1; ; {
		began := time.Now()
		after, err := store.Cursor(ctx)
		if err != nil {
			return false, err
		}
		finished, err := e.Outcomes(ctx, after, size)
		if err != nil || len(finished) == 0 {
			return err == nil, err
		}
		outcomes := make([]memory.Outcome, len(finished))
		for i, o := range finished {
			if projects[o.Dir] == "" {
				projects[o.Dir] = repo.Of(o.Dir).Root
			}
			outcomes[i] = outcomeOf(o, projects[o.Dir])
		}
		if err := store.Learn(ctx, after, outcomes); err != nil || len(finished) < size {
			return err == nil, err
		}
		if time.Since(start) > patience {
			return false, nil
		}
		if time.Since(began) < quickBatch {
			size = min(2*size, maxLearnBatch)
		}
	}
}

func outcomeOf(o engine.Outcome, project string) memory.Outcome {
	d := o.Definition
	outcome := memory.Outcome{
		Seq: o.Seq, ID: o.ID, Project: project, Name: d.Name, Description: d.Description,
		Ending: memory.Ending(o.State), Error: o.Error, At: o.EndedAt, Inputs: d.Inputs,
	}
	for i, s := range d.Steps {
		action := strings.TrimSpace(s.Name + " " + cmp.Or(s.Run, s.Prompt, s.Approval, string(s.Value)))
		outcome.Steps = append(outcome.Steps, memory.Step{ID: s.ID, Action: action, Failed: o.Steps[i].State == flow.Failed, Error: o.Steps[i].Error})
	}
	encode := func() json.RawMessage {
		encoded, _ := document.Marshal(d) // it was stored as JSON
		return encoded
	}
	d.Inputs = nil
	outcome.Definition = string(encode())
	d.Name, d.Description = "", ""
	outcome.Shape = string(encode())
	return outcome
}
