package sqlite

import (
	"context"
	"time"
)

// turn is about how long a long job holds the write lock at a time.
const turn = 15 * time.Millisecond

// GiveWay lets other writers in between two transactions of a long job. It pauses
// for longer than they wait between tries.
func GiveWay() { time.Sleep(2 * time.Millisecond) }

// WriteInTurns does a job that is too long to keep other writers waiting for. It
// runs f in one transaction after another, until f says that it is done. Each time,
// f should do some of the work, and then more for as long as hasTime is true.
func (db *DB) WriteInTurns(ctx context.Context, f func(tx *Tx, hasTime func() bool) (done bool, err error)) error {
	for done := false; ; GiveWay() {
		err := db.Write(ctx, func(tx *Tx) (err error) {
			start := time.Now()
			done, err = f(tx, func() bool { return time.Since(start) < turn })
			return err
		})
		if done || err != nil {
			return err
		}
	}
}
