package recall

import (
	"context"
	"errors"
	"hash/crc32"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/snappy"
	"golang.org/x/sync/errgroup"

	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/recall/logs"
)

// batchIDs is how many ids of turns a row of the table derived covers. Its triggers know the number too.
const batchIDs = 64

// Work is the tool calls of one turn.
type Work struct {
	Agent, Session, Project, Dir string

	Request string // empty for a sub-agent
	Calls   []logs.Call
}

// Derivation is something that is costly to work out from turns, and that [Derive] keeps.
type Derivation[T any] struct {
	// Edition must change whenever Make or Read does.
	Edition uint32
	// Make must depend on nothing but the work. Read turns what it returned into
	// a value, and keeps none of those bytes. Each is called from several goroutines at once.
	Make func([]Work) []byte
	Read func([]byte) T
}

// batch is a row of the table derived.
type batch struct {
	through  int64
	seal     uint32
	data     []byte
	unstored bool
}

// Derive returns a value for each batch of the user's own turns. A turn that a
// fork or a compaction copied is given once, and a workflow's sub-agents are left out.
//
// The index keeps what was made, for one derivation, until a turn of that batch
// changes or is forgotten. So a call pays only for new work, and is never stale.
func Derive[T any](ctx context.Context, x *Index, d Derivation[T]) ([]T, error) {
	var (
		generation, last int64
		batches          []batch
		values           []T
		workers          errgroup.Group
		buffers          = sync.Pool{New: func() any { return new([]byte) }}
	)
	workers.SetLimit(2 * runtime.GOMAXPROCS(0))
	err := x.db.Read(ctx, func(tx *sqlite.Tx) error {
		err := tx.Row("SELECT generation, coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'turns'), 0) FROM state").Scan(&generation, &last)
		batches, values = make([]batch, last/batchIDs+1), make([]T, last/batchIDs+1)
		for i := 0; i < len(batches) && err == nil; i++ {
			var rows []workRow
			if rows, err = batches[i].load(tx, int64(i), last, d.Edition); err == nil {
				workers.Go(func() (err error) {
					buffer := buffers.Get().(*[]byte)
					defer buffers.Put(buffer)
					values[i], err = d.value(&batches[i], rows, buffer)
					return err
				})
			}
		}
		return err
	})
	if err := errors.Join(err, workers.Wait()); err != nil {
		return nil, err
	}
	x.keep(ctx, generation, batches)
	return values, nil
}

// load reads a batch or, if what is kept of it will not do, returns the turns to make it from.
func (b *batch) load(tx *sqlite.Tx, number, lastID int64, edition uint32) ([]workRow, error) {
	first := number * batchIDs
	b.through = min(first+batchIDs-1, lastID)
	err := tx.Each("SELECT seal, data FROM derived WHERE batch = ? AND through = ?", []any{number, b.through},
		func(row sqlite.Scanner) error { return row.Scan(&b.seal, &b.data) })
	if b.unstored = b.data == nil || b.seal != seal(edition, b.data); err != nil || !b.unstored {
		return nil, err
	}
	return loadWork(tx, first, b.through)
}

func seal(edition uint32, data []byte) uint32 { return crc32.Update(edition, crc32.IEEETable, data) }

// value reads a batch, once it has made it if it was not stored.
func (d Derivation[T]) value(b *batch, rows []workRow, buffer *[]byte) (value T, err error) {
	if b.unstored {
		work, err := decodeWork(rows)
		if err != nil {
			return value, err
		}
		b.data = snappy.Encode(nil, d.Make(work))
		b.seal = seal(d.Edition, b.data)
	}
	data, err := snappy.Decode(*buffer, b.data)
	if err != nil {
		return value, err
	}
	*buffer = data[:cap(data)]
	return d.Read(data), nil
}

// keep stores the batches that were just made, unless the turns have changed
// meanwhile. It only saves time, so it gives way to an indexer or a full disk.
func (x *Index) keep(ctx context.Context, generation int64, batches []batch) {
	const patience = 20 * time.Millisecond
	if !slices.ContainsFunc(batches, func(b batch) bool { return b.unstored }) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = x.db.Write(ctx, func(tx *sqlite.Tx) (err error) {
		for i, b := range batches {
			if b.unstored && err == nil {
				err = tx.Exec("REPLACE INTO derived (batch, through, seal, data) SELECT ?, ?, ?, ? FROM state WHERE generation = ?",
					i, b.through, b.seal, b.data, generation)
			}
		}
		return err
	})
}

// workRow is [Work] whose calls are yet to be decoded, which need not hold up the reading.
type workRow struct {
	Work
	started logs.Millis
	calls   []byte
}

func loadWork(tx *sqlite.Tx, first, last int64) ([]workRow, error) {
	return sqlite.Collect(tx, func(r *workRow) []any {
		return []any{&r.Agent, &r.Session, &r.Project, &r.Dir, &r.Request, (*int64)(&r.started), &r.calls}
	}, `SELECT agent, name, project, dir, request, started, calls
		FROM work t JOIN sessions s ON s.id = t.session JOIN requests q ON q.turn = t.id JOIN workings w ON w.turn = t.id
		WHERE t.id BETWEEN ? AND ? AND opening != '' AND instr(opening, ?) != 1 ORDER BY t.id`, first, last, enginePrefix)
}

func decodeWork(rows []workRow) (work []Work, err error) {
	for _, r := range rows {
		if r.Calls, err = decodeCalls(r.calls, r.started); err != nil {
			return nil, err
		}
		work = append(work, r.Work)
	}
	return work, nil
}
