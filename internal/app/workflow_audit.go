package app

import (
	"context"

	"soloflow.invalid/soloflow.git/engine"
	"soloflow.invalid/soloflow.git/engine/policy"
)

// AuditResult is part of the audit log, oldest first.
type AuditResult struct {
	Count   int                 `json:"count"`
	Entries []engine.AuditEntry `json:"entries"`
}

// Audit returns the last entries that match.
func (a *App) Audit(ctx context.Context, filter engine.AuditFilter) (AuditResult, error) {
	e, err := a.engineFor(ctx, policy.Admin)
	if err != nil {
		return AuditResult{}, err
	}
	entries, err := e.Audit(ctx, filter)
	return AuditResult{len(entries), append([]engine.AuditEntry{}, entries...)}, err
}
