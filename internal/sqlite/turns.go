package sqlite

import (
	"context"
	"time"
)

// A long job holds the write lock for about a turn at a time, and then leaves it
// for a pause that is longer than the others' wait between tries.
const (
	turn  = 15 * time.Millisecond
	pause = 2 * time.Millisecond
)

// WriteInTurns does a job that is too long to keep other writers waiting for. It
// runs f in one transaction after another, until f says that it is done. Each time,
// f should do some of the work, and then more for as long as hasTime is true.
func (db *DB) WriteInTurns(ctx context.Context, f func(tx *Tx, hasTime func() bool) (done bool, err error)) error {
	for done := false; ; time.Sleep(pause) {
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
