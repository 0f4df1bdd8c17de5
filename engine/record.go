package engine

import (
	"cmp"
	"time"

	"soloflow.invalid/soloflow.git/engine/def"
	"soloflow.invalid/soloflow.git/engine/flow"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/trace"
)

// record writes an update's events to the trace, the audit log and the day's spending.
func (e *Engine) record(tx *sqlite.Tx, w *Workflow, by Caller, events []flow.Event) error {
	spans := tracer{trace.NewWriter(w.number, w.spanCount, w.UpdatedAt), w}
	entries := make([]AuditEntry, 0, len(events))
	var spent trace.Usage
	for _, event := range events {
		event.Detail = w.Mask(event.Detail)
		if event.Step == nil {
			spans.workflowEvent(event)
		} else {
			spans.stepEvent(event)
		}
		if event.Effort != nil {
			spent = spent.Add(event.Effort.Usage)
			continue
		}
		entry := e.entry(by, string(event.Action), w.ID, event.Detail)
		if event.Step != nil {
			entry.StepID = event.Step.ID
		}
		entries = append(entries, entry)
	}
	w.spanCount = spans.Count()
	if err := spans.Flush(tx); err != nil {
		return err
	}
	if err := addSpending(tx, w.UpdatedAt, spent); err != nil {
		return err
	}
	return writeAudit(tx, w.UpdatedAt, entries...)
}

func day(t time.Time) string { return t.Format(time.DateOnly) }

func addSpending(tx *sqlite.Tx, now time.Time, u trace.Usage) error {
	if u == (trace.Usage{}) {
		return nil
	}
	return tx.Exec(`
		INSERT INTO spending (day, input_tokens, output_tokens, cost_usd) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT DO UPDATE SET input_tokens = input_tokens + ?2, output_tokens = output_tokens + ?3, cost_usd = cost_usd + ?4`,
		day(now), u.InputTokens, u.OutputTokens, u.CostUSD)
}

// spentToday is read only where a daily budget needs it.
func (e *Engine) spentToday(tx *sqlite.Tx, now time.Time) (u trace.Usage, err error) {
	if e.opts.Policy.DailyBudget == (def.Budget{}) {
		return u, nil
	}
	err = tx.Row("SELECT coalesce(sum(input_tokens), 0), coalesce(sum(output_tokens), 0), total(cost_usd) FROM spending WHERE day = ?", day(now)).
		Scan(&u.InputTokens, &u.OutputTokens, &u.CostUSD)
	return u, err
}

// tracer turns events into spans.
type tracer struct {
	*trace.Writer
	workflow *Workflow
}

// The levels of a step's open spans. The root's number is 0, so 0 means none.
const (
	stepSpan    = iota
	attemptSpan // or the approval that comes before it
	checkSpan
)

func (t tracer) workflowEvent(event flow.Event) {
	var status trace.Status
	switch event.Action {
	case flow.WorkflowStarted:
		status = trace.Open
	case flow.WorkflowCompleted:
		status = trace.Success
	case flow.WorkflowFailed:
		status = trace.Error
	case flow.WorkflowCancelled:
		status = trace.Cancelled
	default:
		return
	}
	t.root()
	t.Close(0, status, event.Detail)
}

func (t tracer) root() {
	if t.Count() == 0 {
		t.Add(trace.Span{Kind: trace.Workflow, Name: t.workflow.Mask(t.workflow.Plan.Name)})
	}
}

// step returns the step's own span, opening it if need be.
func (t tracer) step(s *flow.Step) int {
	if s.Spans[stepSpan] == 0 {
		t.root()
		parent := 0
		if s.Copy > 0 {
			parent = t.workflow.Slot(s.Node.Index, 0).Spans[stepSpan]
		}
		s.Spans[stepSpan] = t.Add(trace.Span{Parent: parent, Kind: trace.Step, Name: s.ID})
	}
	return s.Spans[stepSpan]
}

// end closes the step's open spans from the innermost up to level.
func (t tracer) end(event flow.Event, level int, status trace.Status) {
	if event.TimedOut {
		status = trace.Timeout
	}
	for i := checkSpan; i >= level; i-- {
		if seq := &event.Step.Spans[i]; *seq != 0 {
			t.Close(*seq, status, event.Detail)
			*seq = 0
		}
	}
}

func (t tracer) stepEvent(event flow.Event) {
	s := event.Step
	switch event.Action {
	case flow.StepStarted:
		if parent := t.step(s); !s.Group() {
			s.Spans[attemptSpan] = t.Add(trace.Span{
				Parent: parent, Kind: trace.Attempt, Name: s.ID,
				Details: trace.Details{Attempt: event.Attempt, Agent: event.Agent, Discipline: event.Discipline},
			})
		}
	case flow.StepWorked:
		t.effort(s.Spans[attemptSpan], event.Effort)
	case flow.CheckStarted:
		s.Spans[checkSpan] = t.Add(trace.Span{Parent: s.Spans[attemptSpan], Kind: trace.Check, Name: s.ID})
	case flow.ApprovalRequested:
		s.Spans[attemptSpan] = t.Add(trace.Span{Parent: t.step(s), Kind: trace.Approval, Name: s.ID, Details: trace.Details{Note: event.Detail}})
	case flow.ApprovalGranted:
		event.Detail = ""
		t.end(event, attemptSpan, trace.Success)
	case flow.ApprovalExpired:
		t.end(event, attemptSpan, trace.Timeout)
	case flow.StepRetrying:
		t.end(event, attemptSpan, trace.Error)
	case flow.StepHandedOff:
		t.end(event, attemptSpan, trace.Cancelled)
	case flow.StepCancelled:
		t.end(event, stepSpan, trace.Cancelled)
	case flow.StepCompleted:
		t.step(s)
		t.end(event, stepSpan, trace.Success)
	case flow.StepFailed:
		t.step(s)
		t.end(event, stepSpan, trace.Error)
	case flow.StepSkipped:
		t.step(s)
		t.end(event, stepSpan, trace.Skipped)
	default:
	}
}

func (t tracer) effort(attempt int, effort *flow.Effort) {
	details := trace.Details{Usage: effort.Usage, UsageSource: "reported", Model: effort.Model, Session: effort.Session}
	if effort.Measured {
		details.UsageSource = "measured"
	}
	t.Describe(attempt, details)
	for _, call := range effort.Calls {
		span := trace.Span{
			Parent: attempt, Kind: trace.Tool, Name: call.Name, Status: trace.Success,
			Start: cmp.Or(call.Start, t.workflow.UpdatedAt), End: cmp.Or(call.End, t.workflow.UpdatedAt),
			Details: trace.Details{Note: t.workflow.Mask(call.Detail)},
		}
		if call.Failed {
			span.Status = trace.Error
		}
		t.Add(span)
	}
}
