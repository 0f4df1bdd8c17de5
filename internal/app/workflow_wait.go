package app

import (
	"math"
	"time"

	"soloflow.invalid/soloflow.git/engine"
	"soloflow.invalid/soloflow.git/engine/def"
)

const (
	defaultWait = 30 * time.Second
	// maxWait leaves room for the reply within 45 s; OpenCode gives up at 60.
	maxWait = 44 * time.Second
	forever = time.Duration(math.MaxInt64 / 2)
)

// Waiter is a caller that may be kept waiting.
type Waiter struct {
	Caller
	// CanAsk says that the front end can put an approval to a person.
	CanAsk bool
	// Table says that the status is for a table, which shows only the start of each output.
	Table bool
	// Progress, if set, is given the status now and then during the wait.
	Progress func(Status)
}

// limit returns how long to wait. A person can always press Ctrl-C.
func (w Waiter) limit(seconds *float64) time.Duration {
	switch {
	case seconds == nil && w.Person():
		return forever
	case seconds == nil:
		return defaultWait
	case w.Person():
		return def.Seconds(*seconds)
	}
	return min(def.Seconds(*seconds), maxWait)
}

// extent returns how much to show. Only an agent's reply has to be small.
func (w Waiter) extent(forAgent extent) extent {
	switch {
	case !w.Person():
		return forAgent
	case w.Table:
		return table
	}
	return everything
}

func (w Waiter) observer(e *engine.Engine) func(*engine.Workflow) {
	const interval = 100 * time.Millisecond
	var last time.Time
	return func(workflow *engine.Workflow) {
		if w.Progress != nil && time.Since(last) >= interval {
			w.Progress(guide{e, workflow, w.Caller}.status(glance))
			last = time.Now()
		}
	}
}

// patience is for a call that may be handed work, and leaves the time that preparing it could take.
func (a *App) patience(w Waiter, e *engine.Engine, seconds *float64) engine.Patience {
	longest := w.limit(seconds)
	if !w.Person() {
		hooks, providers := time.Duration(len(a.config.Hooks.BeforeStep)), time.Duration(len(a.config.Providers))
		longest = min(longest, maxWait-hooks*engine.HookTimeout-min(providers, 1)*providerTimeout)
	}
	return engine.Patience{Longest: longest, CanAsk: w.CanAsk, Observe: w.observer(e)}
}
