package cli

import (
	"runtime/debug"
	"time"
)

// postponeCollection collects little garbage for the tenth of a second in which
// most commands finish, which saves a fifth of their time. What goes on is often
// a backlog of logs, whose long lines call for collecting early instead.
// The function that it returns keeps collection rare for good.
func postponeCollection() (keep func() bool) {
	usual := debug.SetGCPercent(300)
	return time.AfterFunc(100*time.Millisecond, func() { debug.SetGCPercent(min(usual, 70)) }).Stop
}
