package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"soloflow.invalid/soloflow.git/engine/def"
	"soloflow.invalid/soloflow.git/engine/flow"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/trace"
)

// Summary is a workflow in a list. Its times are Unix seconds.
type Summary struct {
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	State     flow.State `json:"state"`
	StepCount int        `json:"step_count"`
	Dir       string     `json:"dir"`
	CreatedAt float64    `json:"created_at"`
	UpdatedAt float64    `json:"updated_at"`
	Error     string     `json:"-"` // masked
}

// List returns up to limit workflows in the given states: those of dir first,
// and the last updated first.
func (e *Engine) List(ctx context.Context, dir string, states []flow.State, limit int) (all []Summary, err error) {
	const query = "SELECT id, name, state, step_count, dir, created_at / 1e6, updated_at / 1e6, coalesce(header ->> 'error', '') FROM workflows "
	err = e.db.Read(ctx, func(tx *sqlite.Tx) error {
		// Each query reads one end of an index, however long the history.
		for _, state := range states {
			for _, where := range []string{"WHERE dir = ? AND state = ?", "INDEXED BY workflows_by_state WHERE dir != ? AND state = ?"} {
				found, err := sqlite.Collect(tx, func(s *Summary) []any {
					return []any{&s.ID, &s.Name, &s.State, &s.StepCount, &s.Dir, &s.CreatedAt, &s.UpdatedAt, &s.Error}
				}, query+where+" ORDER BY changed_at DESC LIMIT ?", dir, string(state), limit)
				if all = append(all, found...); err != nil {
					return err
				}
				if len(found) == limit {
					break
				}
			}
		}
		return nil
	})
	elsewhere := func(s Summary) int {
		if s.Dir == dir {
			return 0
		}
		return 1
	}
	slices.SortFunc(all, func(a, b Summary) int {
		return cmp.Or(elsewhere(a)-elsewhere(b), cmp.Compare(b.UpdatedAt, a.UpdatedAt))
	})
	return all[:min(len(all), limit)], err
}

// Trace returns a workflow's spans.
func (e *Engine) Trace(ctx context.Context, id string) (t trace.Trace, err error) {
	err = e.view(ctx, id, func(tx *sqlite.Tx, w *Workflow) (err error) {
		t = trace.Trace{WorkflowID: w.ID, At: e.opts.Now()}
		t.Spans, err = trace.Read(tx, w.number, w.spanCount)
		return err
	})
	return t, err
}

// Outcome is a finished workflow, as memory and skill mining learn from it.
type Outcome struct {
	Seq                int64 // the cursor
	ID, Dir            string
	State              flow.State
	Error              string // masked
	StartedAt, EndedAt time.Time
	Definition         def.Definition // as stored: its inputs may hold secrets
	Steps              []StepOutcome  // in the order of Definition.Steps
}

// StepOutcome is how one step ended.
type StepOutcome struct {
	ID       string
	State    flow.State
	Attempts int
	Error    string // masked
}

// Outcomes returns up to limit workflows that finished after the cursor, in
// order. One that is resumed and finishes again comes again.
func (e *Engine) Outcomes(ctx context.Context, after int64, limit int) (outcomes []Outcome, err error) {
	err = e.db.Read(ctx, func(tx *sqlite.Tx) (err error) {
		outcomes, err = sqlite.Collect(tx, func(o *Outcome) []any { return []any{&o.Seq, &o.ID} }, `
			SELECT o.seq, o.workflow_id FROM outcomes AS o
			CROSS JOIN workflows AS w ON w.id = o.workflow_id AND w.changed_at = o.ended_at AND w.state NOT IN ('draft', 'running')
			WHERE o.seq > ? ORDER BY o.seq LIMIT ?`, after, limit)
		for i := 0; i < len(outcomes) && err == nil; i++ {
			var w *Workflow
			if w, err = e.read(tx, outcomes[i].ID, nil); err == nil {
				outcomes[i].fill(w)
			}
		}
		return err
	})
	return outcomes, err
}

func (o *Outcome) fill(w *Workflow) {
	o.Dir, o.State, o.Error, o.Definition = w.Dir, w.State, w.Error, w.Plan.Definition
	o.StartedAt, o.EndedAt = time.UnixMicro(cmp.Or(w.StartedAt, w.UpdatedAt.UnixMicro())), w.UpdatedAt
	for i := range w.Plan.Nodes {
		s := w.Slot(i, 0)
		o.Steps = append(o.Steps, StepOutcome{s.ID, s.State, s.Attempts, w.Mask(s.Error)})
	}
}

// prunable selects the finished workflows that were last updated before a time.
const prunable = "FROM workflows WHERE state IN ('completed', 'failed', 'cancelled') AND changed_at < ?1 AND updated_at < ?1"

// Prunable counts what [Engine.Prune] would delete.
func (e *Engine) Prunable(ctx context.Context, before time.Time) (count int, err error) {
	err = e.db.Read(ctx, func(tx *sqlite.Tx) error { return tx.Row("SELECT count(*) "+prunable, before.UnixMicro()).Scan(&count) })
	return count, err
}

// Prune deletes finished workflows with their outputs and traces, from the
// file's bytes too. The audit log keeps their entries.
func (e *Engine) Prune(ctx context.Context, before time.Time) (count int, err error) {
	err = e.db.WriteInTurns(ctx, func(tx *sqlite.Tx, hasTime func() bool) (bool, error) {
		const batch = 200
		numbers, err := sqlite.Column[int64](tx, "SELECT number "+prunable+" LIMIT ?2", before.UnixMicro(), batch)
		if err != nil || len(numbers) == 0 {
			return true, err
		}
		removed := 0
		for ; removed < len(numbers) && (removed == 0 || hasTime()); removed++ {
			if err := remove(tx, numbers[removed]); err != nil {
				return false, err
			}
		}
		count += removed
		return false, writeAudit(tx, e.opts.Now(), e.entry(Caller{}, workflowsPruned, "", fmt.Sprint(removed, " workflows")))
	})
	if err != nil {
		return 0, err
	}
	return count, e.db.Scrub(ctx, "")
}

func remove(tx *sqlite.Tx, number int64) error {
	if err := tx.Exec("DELETE FROM steps WHERE key >= ? AND key < ?", stepKey(number, 0, 0), stepKey(number+1, 0, 0)); err != nil {
		return err
	}
	if err := tx.Exec("DELETE FROM definitions WHERE workflow = ?", number); err != nil {
		return err
	}
	if err := tx.Exec("DELETE FROM workflows WHERE number = ?", number); err != nil {
		return err
	}
	return trace.Delete(tx, number)
}
