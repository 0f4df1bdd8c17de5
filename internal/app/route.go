package app

import (
	"context"
	"strings"

	"soloflow.invalid/soloflow.git/engine/policy"
	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/router"
)

// RouteRequest asks which discipline a task needs.
type RouteRequest struct {
	Task string `json:"task" jsonschema:"English, Korean or Chinese"`
}

// RouteResult is a task's discipline.
type RouteResult struct {
	router.Decision
}

// Route classifies a task as the engine would a step's prompt. It starts nothing.
func (a *App) Route(ctx context.Context, r RouteRequest) (RouteResult, error) {
	if err := a.allow(ctx, policy.Read); err != nil {
		return RouteResult{}, err
	}
	if strings.TrimSpace(r.Task) == "" {
		return RouteResult{}, fault.New(fault.Invalid, "the task is empty").WithHint(`describe the work, as in "fix the typo in README.md"`)
	}
	return RouteResult{router.Route(r.Task)}, nil
}
