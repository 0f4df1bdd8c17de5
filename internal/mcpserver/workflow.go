package mcpserver

import (
	"context"

	"soloflow.invalid/soloflow.git/engine/def"
	"soloflow.invalid/soloflow.git/engine/policy"
	"soloflow.invalid/soloflow.git/internal/app"
)

func (s *Server) addWorkflowTools() {
	// By default a call starts only what a person has read and trusted, and has
	// no other effect outside SoloFlow. With --exec allow it starts anything.
	moves := stores
	if s.app.Env.Exec == policy.ExecAllow {
		moves = executes
	}

	addTool(s, tool{
		name: "soloflow_create",
		description: "Plan multi-step work as a durable workflow. Each step has one of prompt, run or value, " +
			"and gets the outputs of the steps that it needs. Starts nothing.",
		effect: stores, choices: def.Choices(), careful: true,
	}, func(ctx context.Context, c call, r app.CreateRequest) (any, error) {
		return s.app.Create(ctx, c.Caller, r)
	})

	addTool(s, tool{
		name:        "soloflow_run",
		description: "Start or continue a workflow, from any session. Returns ready_steps: do each and soloflow_report it.",
		effect:      moves,
	}, func(ctx context.Context, c call, r app.RunRequest) (any, error) {
		return s.move(ctx, c, r.WorkflowID, r.WaitSeconds, func(w app.Waiter) (app.Status, error) { return s.app.Run(ctx, w, r) })
	})

	addTool(s, tool{
		name:        "soloflow_report",
		description: "Report a ready step and get the next ones. Pass one of result, error and handoff.",
		effect:      moves,
	}, func(ctx context.Context, c call, r app.ReportRequest) (any, error) {
		return s.move(ctx, c, r.WorkflowID, r.WaitSeconds, func(w app.Waiter) (app.Status, error) { return s.app.Report(ctx, w, r) })
	})

	addTool(s, tool{
		name:        "soloflow_status",
		description: "Show a workflow's steps, outputs, trace or graph.",
		effect:      reads, choices: map[string][]string{"view": app.Views()},
	}, func(ctx context.Context, c call, r app.StatusRequest) (any, error) {
		return s.app.Status(ctx, app.Waiter{Caller: c.Caller}, r)
	})

	addTool(s, tool{
		name:        "soloflow_list",
		description: "List workflows with what blocks each, and templates.",
		effect:      reads, choices: map[string][]string{"state": app.ListStates()},
	}, func(ctx context.Context, c call, r app.ListRequest) (any, error) {
		return s.app.List(ctx, c.Caller, r)
	})

	addTool(s, tool{
		name:        "soloflow_cancel",
		description: "Stop a workflow and its processes. It can be resumed.",
		effect:      stores,
	}, func(ctx context.Context, c call, r app.CancelRequest) (any, error) {
		return s.app.Cancel(ctx, c.Caller, r)
	})
}
