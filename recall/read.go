package recall

import (
	"context"
	"database/sql"
	"errors"
	"runtime"
	"sync"
	"time"

	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/recall/logs"
)

const (
	maxReaders = 2 // more would only hold memory while they wait for the one writer
	// A batch is committed at this size or age. Larger ones cost less to merge.
	batchBytes = 1500 << 10
	batchAge   = time.Second
)

// readAll parses in parallel and writes in batches, calling stored for each job that is in.
func (s *syncer) readAll(ctx context.Context, jobs []job, stored func(job)) error {
	reading, stop := context.WithCancel(s.patient)
	queue, results := make(chan job, len(jobs)), make(chan parsed, 16)
	for _, j := range jobs {
		queue <- j
	}
	close(queue)
	var readers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxReaders) {
		readers.Go(func() {
			for j := range queue {
				if reading.Err() == nil {
					results <- s.read(reading, j)
				}
			}
		})
	}
	go func() {
		readers.Wait()
		close(results)
	}()
	defer func() {
		stop()
		for range results { // until the readers have gone
		}
	}()

	var batch []parsed
	size, written, done, began := 0, 0, 0, time.Now()
	flush := func() error {
		err := s.write(ctx, batch)
		for _, r := range batch {
			if stored(r.job); r.inside == 0 {
				s.status.Pending--
			}
			id := r.ID
			s.known[id] = source{id: id, inside: r.inside, skipped: r.log.Skipped, unknown: r.log.Unknown}
		}
		batch, size, written, began = nil, 0, written+size, time.Now()
		return err
	}
	for r := range results {
		if done++; s.progress != nil {
			s.progress(done, len(jobs))
		}
		if r.err != nil {
			s.failed(r.Source, r.err)
			continue
		}
		batch = append(batch, r)
		for _, turn := range r.turns {
			size += turn.size()
		}
		if size >= batchBytes || time.Since(began) >= batchAge {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	if err := flush(); err != nil || written < batchBytes || s.patient.Err() != nil {
		return err
	}
	return s.mergeWords(ctx)
}

// parsed is a log that has been read, and is ready to write.
type parsed struct {
	job
	log   *logs.Log
	turns []row
	err   error
}

func (s *syncer) read(ctx context.Context, j job) parsed {
	r := parsed{job: j}
	var from logs.Bookmark
	if id := j.ID; j.inside == 0 {
		r.err = s.db.Read(ctx, func(tx *sqlite.Tx) (err error) {
			if err = tx.Row("SELECT cursor FROM cursors WHERE source = ?", id).Scan(&from.Cursor); err == nil {
				from.Last, err = scanTurn(tx.Row(selectTurns+"WHERE source = ? ORDER BY seq DESC LIMIT 1", id))
			}
			if errors.Is(err, sql.ErrNoRows) {
				return nil
			}
			return err
		})
	}
	if r.err == nil {
		r.log, r.err = j.Read(ctx, from)
	}
	if r.err == nil {
		r.turns, r.log.Turns = newRows(r.log.Turns), nil
	}
	return r
}
