package app

import (
	"cmp"
	"context"
	"encoding/json"

	"soloflow.invalid/soloflow.git/engine"
	"soloflow.invalid/soloflow.git/engine/flow"
	"soloflow.invalid/soloflow.git/engine/policy"
	"soloflow.invalid/soloflow.git/internal/document"
	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/trace"
)

// RunRequest starts, resumes or joins a workflow.
type RunRequest struct {
	WorkflowID  string   `json:"workflow_id"`
	Resume      bool     `json:"resume,omitempty" jsonschema:"Rerun what failed or was cancelled; take over held steps"`
	From        string   `json:"from,omitempty" jsonschema:"Rerun this step and its dependants"`
	Agent       string   `json:"agent,omitempty" jsonschema:"Give prompts to this sub-agent"`
	WaitSeconds *float64 `json:"wait_seconds,omitempty" jsonschema:"Default 30, at most 45"`
	StepID      string   `json:"step_id,omitempty" jsonschema:"With offset: the rest of a cut ready step"`
	Offset      int      `json:"offset,omitempty"`
}

// Run moves a workflow on, and returns when there is work for the caller, when
// nothing more can happen without someone, or when the wait is over.
func (a *App) Run(ctx context.Context, w Waiter, r RunRequest) (Status, error) {
	e, err := a.engineFor(ctx, policy.Execute)
	if err != nil {
		return Status{}, err
	}
	if r.StepID != "" && r.Offset > 0 {
		work, err := e.Reread(ctx, w.Caller, r.WorkflowID, r.StepID)
		if err != nil {
			return Status{}, err
		}
		return afterMove(ctx, e, w, r.WorkflowID, []flow.Work{work}, r.Offset)
	}
	run := flow.Run{Resume: r.Resume, From: r.From, Agent: r.Agent}
	if w.Person() {
		run.Fallback = a.config.DefaultAgent
	}
	work, err := e.Run(ctx, w.Caller, r.WorkflowID, run, a.patience(w, e, r.WaitSeconds))
	if err != nil {
		return Status{}, err
	}
	return afterMove(ctx, e, w, r.WorkflowID, work, 0)
}

// Continue waits as Run does, for a call that has had its effect already.
func (a *App) Continue(ctx context.Context, w Waiter, id string, waitSeconds *float64) (Status, error) {
	e, err := a.engineFor(ctx, policy.Execute)
	if err != nil {
		return Status{}, err
	}
	work, err := e.Continue(ctx, w.Caller, id, a.patience(w, e, waitSeconds))
	if err != nil {
		return Status{}, err
	}
	return afterMove(ctx, e, w, id, work, 0)
}

// ReportRequest is the caller's word on a ready step.
type ReportRequest struct {
	WorkflowID  string          `json:"workflow_id"`
	StepID      string          `json:"step_id"`
	Result      json.RawMessage `json:"result,omitempty" jsonschema:"The step's output; for a command, what it printed"`
	Error       string          `json:"error,omitempty" jsonschema:"Why it failed"`
	Handoff     string          `json:"handoff,omitempty" jsonschema:"Give the step back, with a note for the next agent"`
	Attempt     int             `json:"attempt,omitempty"`
	Usage       Usage           `json:"usage,omitzero"`
	WaitSeconds *float64        `json:"wait_seconds,omitempty"`
}

// Usage is what the caller says that a step cost.
type Usage struct {
	InputTokens  int64   `json:"input_tokens,omitempty"`
	OutputTokens int64   `json:"output_tokens,omitempty"`
	CostUSD      float64 `json:"cost_usd,omitempty"`
}

// Report records a step's outcome and goes on as Run does.
func (a *App) Report(ctx context.Context, w Waiter, r ReportRequest) (Status, error) {
	e, err := a.engineFor(ctx, policy.Execute)
	if err = cmp.Or(err, r.validate()); err != nil {
		return Status{}, err
	}
	report := flow.Report{Work: r.StepID, Attempt: r.Attempt, Handoff: r.Handoff, Result: flow.Result{Output: r.Result, Error: r.Error}}
	if u := r.Usage; u != (Usage{}) {
		report.Spent = &flow.Spent{Usage: trace.Usage{InputTokens: u.InputTokens, OutputTokens: u.OutputTokens, CostUSD: u.CostUSD}}
	}
	work, err := e.Report(ctx, w.Caller, r.WorkflowID, report, a.patience(w, e, r.WaitSeconds))
	if err != nil {
		return Status{}, err
	}
	return afterMove(ctx, e, w, r.WorkflowID, work, 0)
}

func (r ReportRequest) validate() error {
	const hint = "pass result if it is done, error if it failed, or handoff to give it back"
	failedOrGivenBack := r.Error != "" || r.Handoff != ""
	switch {
	case r.Result == nil && !failedOrGivenBack:
		return fault.New(fault.Invalid, "the report has no result, error or handoff").WithHint(hint)
	// Models fill the fields that they do not use with null or "".
	case r.Error != "" && r.Handoff != "", failedOrGivenBack && document.Text(r.Result) != "":
		return fault.New(fault.Invalid, "a report takes only one of result, error and handoff").WithHint(hint)
	case min(r.Usage.InputTokens, r.Usage.OutputTokens) < 0 || r.Usage.CostUSD < 0:
		return fault.New(fault.Invalid, "usage cannot be negative").WithHint("leave it out if it is unknown")
	}
	return nil
}

// CancelRequest names the workflow to stop.
type CancelRequest struct {
	WorkflowID string `json:"workflow_id"`
}

// CancelResult is the state that the workflow is left in.
type CancelResult struct {
	WorkflowID string     `json:"workflow_id"`
	State      flow.State `json:"state"`
	Message    string     `json:"message"`
	Next       string     `json:"next,omitempty"`
}

// Cancel stops a workflow and its processes. Repeating it is harmless.
func (a *App) Cancel(ctx context.Context, caller Caller, r CancelRequest) (result CancelResult, err error) {
	e, err := a.engineFor(ctx, policy.Cancel)
	if err == nil {
		err = e.Cancel(ctx, caller, r.WorkflowID)
	}
	if err != nil {
		return result, err
	}
	err = e.View(ctx, r.WorkflowID, func(w *engine.Workflow) error {
		result = CancelResult{w.ID, w.State, "Cancelled. Finished steps keep their outputs.", guide{e, w, caller}.advise().Next}
		if w.State != flow.Cancelled {
			result.Message = "Nothing was cancelled: the workflow is " + string(w.State) + "."
		}
		return nil
	})
	return result, err
}

// afterMove returns the status that answers a run, a report or a decision.
func afterMove(ctx context.Context, e *engine.Engine, waiter Waiter, id string, work []flow.Work, offset int) (status Status, err error) {
	err = e.ViewCached(ctx, id, func(w *engine.Workflow) error {
		x := waiter.extent(summary)
		if len(work) > 0 {
			x = glance
		}
		status = guide{e, w, waiter.Caller}.status(x)
		status.handOver(work, offset)
		return nil
	})
	return status, err
}
