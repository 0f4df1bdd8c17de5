package app

import (
	"context"
	"time"

	"soloflow.invalid/soloflow.git/engine/policy"
)

// PruneResult counts the finished workflows that were, or would be, deleted.
type PruneResult struct {
	Count int `json:"count"`
}

// Prunable counts the finished workflows that were last updated before a time.
func (a *App) Prunable(ctx context.Context, before time.Time) (result PruneResult, err error) {
	e, err := a.engineFor(ctx, policy.Delete)
	if err == nil {
		result.Count, err = e.Prunable(ctx, before)
	}
	return result, err
}

// Prune deletes what Prunable counts.
func (a *App) Prune(ctx context.Context, before time.Time) (result PruneResult, err error) {
	e, err := a.engineFor(ctx, policy.Delete)
	if err == nil {
		err = a.beforePrune(ctx)
	}
	if err == nil {
		result.Count, err = e.Prune(ctx, before)
	}
	return result, err
}

// beforePrune lets memory and evolution read the workflows that are about to go.
func (a *App) beforePrune(ctx context.Context) error {
	if _, err := a.skillStore(ctx); err != nil {
		return err
	}
	store, err := a.memories(ctx)
	if err != nil {
		return err
	}
	if err := a.learnAll(ctx, store); err != nil {
		return err
	}
	_, err = a.skillStore(ctx)
	return err
}
