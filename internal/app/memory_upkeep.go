package app

import (
	"context"
	"io"

	"soloflow.invalid/soloflow.git/engine/policy"
	"soloflow.invalid/soloflow.git/internal/repo"
	"soloflow.invalid/soloflow.git/memory"
)

// MemoryStats counts the memories of this project and the global scope.
type MemoryStats struct {
	Project string `json:"project"`
	memory.Stats
}

// MemoryStats returns the counts.
func (a *App) MemoryStats(ctx context.Context) (MemoryStats, error) {
	store, err := a.memoriesFor(ctx, policy.Read)
	if err != nil {
		return MemoryStats{}, err
	}
	a.catchUp(ctx, episodes(store))
	project := a.project()
	stats, err := store.Stats(ctx, project, a.Env.Now())
	return MemoryStats{project, stats}, err
}

// Consolidate does at once what other calls do a little at a time.
func (a *App) Consolidate(ctx context.Context) (MemoryStats, error) {
	store, err := a.memoriesFor(ctx, policy.Read)
	if err == nil {
		err = a.learnAll(ctx, episodes(store))
	}
	if err != nil {
		return MemoryStats{}, err
	}
	return a.MemoryStats(ctx)
}

// ExportMemories writes the memories of the project in dir, which may be gone, and of
// the global scope as JSON Lines, or those of every project. It returns how many it left out.
func (a *App) ExportMemories(ctx context.Context, w io.Writer, dir string, everyProject bool) (leftOut int, err error) {
	store, err := a.memoriesFor(ctx, policy.Read)
	if err != nil {
		return 0, err
	}
	// A disk too full for that is just when an export is wanted.
	if err := a.learnAll(ctx, episodes(store)); err != nil {
		a.Env.Log.Warn().Err(err).Msg("the latest workflows are missing from the export")
	}
	return store.Export(ctx, w, repo.Of(a.Env.Path(dir)).Root, everyProject)
}

// ImportMemories stores what [App.ExportMemories] or another program wrote.
func (a *App) ImportMemories(ctx context.Context, r io.Reader) (memory.Imported, error) {
	store, err := a.memoriesFor(ctx, policy.Create)
	if err != nil {
		return memory.Imported{}, err
	}
	return store.Import(ctx, r, a.project(), a.Env.Now())
}
