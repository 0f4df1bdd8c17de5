package app

import (
	"context"

	"soloflow.invalid/soloflow.git/engine"
)

// stepContext returns the background material for a step's prompt. providers
// has been checked: memory, recall, file:PATH or a key of a.config.Providers.
// An error fails the step. LINK: memory.
func (a *App) stepContext(_ context.Context, _ string, _ []string, _ string) (string, error) {
	return "", nil
}

// findTemplate returns the template with that name. A learned one has no File or Digest. LINK: memory.
func (a *App) findTemplate(_ context.Context, name string) (engine.Template, error) {
	return a.library().Find(name)
}

// beforePrune lets memory and evolution read the workflows that are about to go. LINK: memory.
func (a *App) beforePrune(context.Context) error { return nil }
