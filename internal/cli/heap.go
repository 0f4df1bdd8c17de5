package cli

import (
	"runtime"
	"runtime/debug"
	"time"
)

// postponeCollection collects little garbage for the tenth of a second in which
// most commands finish, which saves a fifth of their time. What goes on is often
// a backlog of logs, whose long lines call for collecting early instead.
func postponeCollection() {
	usual := debug.SetGCPercent(300)
	time.AfterFunc(100*time.Millisecond, func() { debug.SetGCPercent(min(usual, 70)) })
}

// withBallast runs a server or a worker, whose heap is so small that it would be collected
// every few dozen steps. Ballast counts as heap and, being never touched, takes no memory.
func withBallast(run func() error) error {
	ballast := make([]byte, 16<<20)
	defer runtime.KeepAlive(ballast)
	return run()
}
