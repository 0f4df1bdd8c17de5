package recall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"soloflow.invalid/soloflow.git/internal/redact"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/recall/logs"
)

// SyncOptions bound the work of [Index.Sync].
type SyncOptions struct {
	// Patience is how long to go on, waiting for another indexer included. Zero is no limit.
	Patience time.Duration
	// Progress, if set, is told how many of the changed logs have been read.
	Progress func(done, total int)
}

// Status says how complete the index is.
type Status struct {
	Logs int `json:"logs"` // found in the folders; a database counts as one
	// Pending counts the logs that are still to be read. They are the oldest.
	Pending int    `json:"pending"`
	Skipped []Skip `json:"skipped"`
	// Elsewhere reports that another process is reading logs.
	Elsewhere bool `json:"-"`
}

// Skip is something that could not be read.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func (s *Status) skip(path, format string, args ...any) {
	s.Skipped = append(s.Skipped, Skip{redact.Text(path), redact.Text(fmt.Sprintf(format, args...))})
}

func (s *Status) unreadable(path string, err error) {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	s.skip(path, "%v", err)
}

// Sync reads what is new in the logs, newest first. When its patience runs out
// it keeps what it has read, and the status says how much is left.
func (x *Index) Sync(ctx context.Context, opts SyncOptions) (Status, error) {
	if err := x.upkeep(ctx); err != nil {
		return Status{}, err
	}
	found, problems := logs.Find(x.folders)
	s := &syncer{Index: x, progress: opts.Progress, patient: ctx, status: Status{Logs: len(found), Skipped: []Skip{}}}
	if opts.Patience > 0 {
		var cancel context.CancelFunc
		s.patient, cancel = context.WithTimeout(ctx, opts.Patience)
		defer cancel()
	}
	for _, problem := range problems {
		s.status.unreadable(problem.Path, problem)
	}
	if err := cmp.Or(s.run(ctx, found), ctx.Err()); err != nil {
		return Status{}, err
	}
	s.reportDamage(found)
	slices.SortFunc(s.status.Skipped, func(a, b Skip) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason)) })
	s.status.Skipped = slices.Compact(s.status.Skipped)
	return s.status, nil
}

// syncer is the state of one Sync.
type syncer struct {
	*Index
	patient    context.Context // ends when it is time to stop reading
	progress   func(done, total int)
	known      map[int64]source
	generation int64 // at which known was loaded
	status     Status
}

// source is what the index knows of a log.
type source struct {
	id, stamp, inside      int64
	skipped                int
	ignored, gone, unknown bool
}

// load reads the known sources, unless nothing was written since it last did.
func (s *syncer) load(ctx context.Context) error {
	return s.db.Read(ctx, func(tx *sqlite.Tx) error {
		loaded := s.generation
		if err := tx.Row("SELECT generation FROM state").Scan(&s.generation); err != nil || s.known != nil && s.generation == loaded {
			return err
		}
		s.known = make(map[int64]source, s.status.Logs)
		var k source
		return tx.Each("SELECT id, stamp, coalesce(inside, 0), skipped, ignored, gone, unknown FROM sources", nil, func(row sqlite.Scanner) error {
			err := row.Scan(&k.id, &k.stamp, &k.inside, &k.skipped, &k.ignored, &k.gone, &k.unknown)
			s.known[k.id] = k
			return err
		})
	})
}

func (s *syncer) changed(sources []logs.Source) []logs.Source {
	var changed []logs.Source
	for _, source := range sources {
		if k := s.known[source.ID]; k.stamp != source.Stamp && !k.ignored {
			changed = append(changed, source)
		}
	}
	return changed
}

func (s *syncer) run(ctx context.Context, found []logs.Source) error {
	if err := s.load(ctx); err != nil {
		return err
	}
	if err := s.markGone(ctx, found, 0); err != nil {
		return err
	}
	changed := s.changed(found)
	if s.status.Pending = len(changed); len(changed) == 0 {
		return nil
	}
	// One indexer at a time: a second would only read the same bytes.
	lock := flock.New(s.db.Path() + ".lock")
	defer lock.Close() //nolint:errcheck // it holds no data
	locked, err := s.acquire(ctx, lock, changed)
	if err != nil {
		return err
	}
	if err := s.load(ctx); err != nil {
		return err
	}
	changed = s.changed(changed)
	if s.status.Pending, s.status.Elsewhere = len(changed), !locked; !locked {
		return nil
	}
	if err := s.index(ctx, changed); err != nil {
		return err
	}
	return s.upkeep(ctx) // a log may have shown that its session is excluded
}

// acquire waits for the lock, and meanwhile reports the progress of its holder.
func (s *syncer) acquire(ctx context.Context, lock *flock.Flock, changed []logs.Source) (bool, error) {
	const retry, reportEvery = 2 * time.Millisecond, 100
	for try := 1; ; try++ {
		if locked, err := lock.TryLock(); locked || err != nil || s.patient.Err() != nil {
			return locked, err
		}
		time.Sleep(retry)
		if s.progress != nil && try%reportEvery == 0 && s.load(ctx) == nil {
			s.progress(len(changed)-len(s.changed(changed)), len(changed))
		}
	}
}

// markGone notes which of the files, or of one database's logs, are no longer
// there. Their sessions stay, but cannot be resumed.
func (s *syncer) markGone(ctx context.Context, found []logs.Source, inside int64) error {
	present := make(map[int64]bool, len(found))
	for _, source := range found {
		present[source.ID] = true
	}
	var wrong []int64
	for id, k := range s.known {
		if k.inside == inside && k.gone == present[id] {
			wrong = append(wrong, id)
		}
	}
	if wrong == nil {
		return nil
	}
	return s.db.Write(ctx, func(tx *sqlite.Tx) error {
		for _, id := range wrong {
			if err := tx.Exec("UPDATE sources SET gone = ? WHERE id = ?", !present[id], id); err != nil {
				return err
			}
		}
		return nil
	})
}

// job is a log to read.
type job struct {
	logs.Source
	inside int64 // the database that holds it
}

// index reads changed sources. A database is stamped only once all its logs are in.
func (s *syncer) index(ctx context.Context, changed []logs.Source) error {
	var jobs []job
	databases := map[int64]int64{} // their stamps
	for _, source := range changed {
		if source.Open == nil {
			jobs = append(jobs, job{Source: source})
			continue
		}
		inside, closer, err := source.Open(s.patient)
		if err != nil {
			s.failed(source, err)
			continue
		}
		defer closer.Close() //nolint:errcheck // only read
		id := source.ID
		if err := s.markGone(ctx, inside, id); err != nil {
			return err
		}
		for _, log := range s.changed(inside) {
			jobs = append(jobs, job{log, id})
		}
		databases[id] = source.Stamp
	}
	slices.SortStableFunc(jobs, func(a, b job) int { return b.Modified.Compare(a.Modified) })

	unfinished := map[int64]int{} // by database
	for _, j := range jobs {
		unfinished[j.inside]++
	}
	if err := s.readAll(ctx, jobs, func(j job) { unfinished[j.inside]-- }); err != nil {
		return err
	}
	for id, stamp := range databases {
		if unfinished[id] > 0 {
			continue
		}
		s.status.Pending--
		err := s.db.Write(ctx, func(tx *sqlite.Tx) error {
			return tx.Exec("INSERT OR REPLACE INTO sources (id, stamp) VALUES (?, ?)", id, stamp)
		})
		if err != nil {
			return err
		}
	}
	if s.patient.Err() == nil {
		s.status.Pending = 0 // what is left cannot be read, and has been reported
	}
	return nil
}

// failed reports a source that could not be read. It is tried again next time.
func (s *syncer) failed(source logs.Source, err error) {
	if s.patient.Err() == nil && !errors.Is(err, fs.ErrNotExist) {
		s.status.unreadable(source.Path, err)
	}
}

// reportDamage adds what this reading and earlier ones had to skip.
func (s *syncer) reportDamage(found []logs.Source) {
	damaged, unknown := map[int64]int{}, map[int64]bool{}
	for id, k := range s.known {
		if id = cmp.Or(k.inside, id); k.skipped > 0 || k.unknown {
			damaged[id], unknown[id] = damaged[id]+k.skipped, k.unknown
		}
	}
	if len(damaged) == 0 {
		return
	}
	for _, source := range found {
		switch id := source.ID; {
		case unknown[id]:
			s.status.skip(source.Path, "unknown format")
		case damaged[id] == 1:
			s.status.skip(source.Path, "1 damaged record")
		case damaged[id] > 1:
			s.status.skip(source.Path, "%d damaged records", damaged[id])
		}
	}
}
