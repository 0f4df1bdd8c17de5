package memory

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/internal/sqlite"
)

// Store holds the episodic and semantic tiers. It is safe for concurrent use,
// by many processes too.
type Store struct {
	db         *sqlite.DB
	ubiquitous ubiquitous
}

// New returns the store in db.
func New(db *sqlite.DB) *Store { return &Store{db: db} }

// Change says what remembering did.
type Change string

// The changes.
const (
	Added      Change = "added"
	Superseded Change = "superseded" // the key held another text, which is gone
	Merged     Change = "merged"     // the text was known, and is now stronger
	Updated    Change = "updated"    // only the tier or the pin was set
)

// Remember stores a note. One that supersedes or repeats an older memory takes
// over its strength.
func (s *Store) Remember(ctx context.Context, n Note, now time.Time) (m Memory, change Change, err error) {
	if n.Text == "" && n.Key != "" && n.Places() {
		m, err = s.adjust(ctx, n, now)
		return m, Updated, err
	}
	if m, err = n.memory(now); err != nil {
		return m, "", err
	}
	err = s.db.Write(ctx, func(tx *sqlite.Tx) error {
		old, err := byKey(tx, m.Project, m.Key)
		if err != nil {
			return err
		}
		twin, err := loadOne(tx, `WHERE root = ? AND digest = ? ORDER BY id DESC`, m.Project, m.digest)
		if err != nil {
			return err
		}
		if keyless := strings.TrimSpace(n.Key) == ""; keyless && twin != nil {
			old, m.Key = twin, twin.Key
		} else if keyless && old != nil { // the derived key has since been given another text
			old, m.Key = nil, derivedKey(rand.Text())
		}
		switch {
		case old != nil && old.digest == m.digest:
			change, m.Thread = Merged, cmp.Or(old.Thread, m.Thread)
			m.Runs, m.Inputs, m.Definition = old.Runs, old.Inputs, old.Definition
			m.inherit(*old, now)
		case old != nil:
			change = Superseded
			m.inherit(*old, now)
		case twin != nil:
			// Both keys stay, since each may be superseded alone; lists show one.
			change, m.Curve = Merged, twin.Curve.used(now)
		default:
			change = Added
		}
		n.place(&m)
		return put(tx, &m, old)
	})
	return m, change, err
}

// adjust sets the tier or the pin of a memory that exists.
func (s *Store) adjust(ctx context.Context, n Note, now time.Time) (m Memory, err error) {
	err = s.db.Write(ctx, func(tx *sqlite.Tx) error {
		if m, err = mustFind(tx, n.Project, n.Key); err != nil {
			return err
		}
		m.Curve = m.Curve.used(now) // or one that was pinned for long would fade at once
		n.place(&m)
		return update(tx, m)
	})
	return m, err
}

// find returns the project's memory under key, or else the global one, or nil.
func find(tx *sqlite.Tx, root, key string) (*Memory, error) {
	key, err := cleanName("key", key)
	if err != nil {
		return nil, err
	}
	return loadOne(tx, `WHERE root IN (?, '') AND key = ? ORDER BY root DESC`, root, key)
}

func mustFind(tx *sqlite.Tx, root, key string) (Memory, error) {
	m, err := find(tx, root, key)
	if err != nil {
		return Memory{}, err
	}
	if m == nil {
		return Memory{}, fault.New(fault.NotFound, "no memory has the key %q", key).
			WithHint("find its key with soloflow_memory or `soloflow-mcp memory search`, in the project that it belongs to")
	}
	return *m, nil
}

// Get returns the project's memory under key, or else the global one, or nil.
func (s *Store) Get(ctx context.Context, project, key string) (m *Memory, err error) {
	err = s.db.Read(ctx, func(tx *sqlite.Tx) error {
		m, err = find(tx, project, key)
		return err
	})
	return m, err
}

// Use strengthens a memory that was read by key or was the best hit of a search.
func (s *Store) Use(ctx context.Context, read Memory, now time.Time) error {
	return s.db.Write(ctx, func(tx *sqlite.Tx) error {
		m, err := byKey(tx, read.Project, read.Key)
		if m == nil { // another process may have forgotten it since
			return err
		}
		m.use(now)
		return update(tx, *m)
	})
}

// Forget erases the memory that [Store.Get] would return, from the bytes of the
// database's files too. With only set, it never falls back to the global scope.
func (s *Store) Forget(ctx context.Context, project, key string, only bool) (m Match, err error) {
	err = s.db.Write(ctx, func(tx *sqlite.Tx) error {
		if m.Memory, err = mustFind(tx, project, key); err != nil {
			return err
		}
		if only && m.Project != project {
			return fault.New(fault.NotFound, "the memory %q is global, not this project's", m.Key).
				WithHint("forget it with the scope global")
		}
		if err := remove(tx, m.Memory); err != nil {
			return err
		}
		m.Twins, err = sqlite.Column[string](tx, `SELECT key FROM memories JOIN memory_projects ON number = project
			WHERE root IN (?, '') AND digest = ? LIMIT ?`, project, m.digest, maxTwins)
		return err
	})
	if err != nil {
		return m, err
	}
	// The row is gone, so there would be no second chance after a cancellation.
	if err := s.scrub(context.WithoutCancel(ctx)); err != nil {
		return m, fmt.Errorf("%q is forgotten, but the file may hold traces of it until the next memory is: %w", m.Key, err)
	}
	return m, nil
}

// scrub removes the last traces of erased words. FTS5 labels each page of its
// index with the start of the first word on it, and keeps the label when that
// word goes. That is rare, and only rebuilding the index gets rid of it.
func (s *Store) scrub(ctx context.Context) error {
	var stale bool
	err := s.db.Read(ctx, func(tx *sqlite.Tx) error {
		return tx.Row(`SELECT EXISTS (
			SELECT 1 FROM (SELECT CAST(substr(term, 2) AS TEXT) AS label FROM memory_words_idx WHERE length(term) > 4)
			WHERE NOT EXISTS (SELECT 1 FROM memory_vocabulary WHERE term >= label AND term < label || x'ff'))`).Scan(&stale)
	})
	if stale {
		err = s.db.Write(ctx, func(tx *sqlite.Tx) error {
			return tx.Exec(`INSERT INTO memory_words (memory_words) VALUES ('rebuild')`)
		})
	}
	return cmp.Or(err, s.db.Scrub(ctx))
}

// List returns the memories that will be remembered longest: the notes, pinned
// ones first, and then the outcomes. It leaves out a global note whose key the
// project has too, and ignores the query's text.
func (s *Store) List(ctx context.Context, q Query) ([]Match, error) {
	const belowEveryNote = 1e18
	// SQLite uses a partial index only for a condition that is spelled out.
	ofTier := map[Tier]string{Episodic: `AND tier = 'episodic'`, Semantic: `AND tier = 'semantic'`}[q.Tier]
	var all []Match
	err := s.db.Read(ctx, func(tx *sqlite.Tx) error {
		for _, root := range slices.Compact([]string{q.Project, ""}) {
			some, err := load(tx, `WHERE root = ?1 `+ofTier+`
				AND (root = ?2 OR NOT EXISTS (SELECT 1 FROM memories own JOIN memory_projects p ON p.number = own.project
					WHERE p.root = ?2 AND own.key = memories.key))
				ORDER BY runs = 0 DESC, fades_at DESC, id DESC LIMIT ?3`, root, q.Project, q.Limit+shortlist)
			if err != nil {
				return err
			}
			for _, m := range some {
				score := float64(m.fadesAt())
				if m.Runs > 0 {
					score -= belowEveryNote
				}
				all = append(all, Match{Memory: m, score: score})
			}
		}
		return nil
	})
	all = foldTwins(all)
	return all[:min(q.Limit, len(all))], err
}

// Strongest returns the notes of [Store.List] that have not faded.
func (s *Store) Strongest(ctx context.Context, q Query, now time.Time) ([]Match, error) {
	all, err := s.List(ctx, q)
	return slices.DeleteFunc(all, func(m Match) bool { return m.Runs > 0 || m.Retention(now) < FadedBelow }), err
}

// Stats counts the memories that one project sees.
type Stats struct {
	Total     int `json:"total"`
	Global    int `json:"global"`
	Episodic  int `json:"episodic"`
	Semantic  int `json:"semantic"`
	Pinned    int `json:"pinned"`
	Promoted  int `json:"promoted"` // semantic through use
	Merged    int `json:"merged"`   // duplicates, shown as one with their twin
	Faded     int `json:"faded"`
	Outcomes  int `json:"outcomes"`
	Templates int `json:"templates"`
	Elsewhere int `json:"in_other_projects"` // not counted in any of the above
}

// Stats returns the counts for a project, with the global scope.
func (s *Store) Stats(ctx context.Context, project string, now time.Time) (st Stats, err error) {
	err = s.db.Read(ctx, func(tx *sqlite.Tx) error {
		return tx.Row(`SELECT count(*), count(*) FILTER (WHERE root = ''), count(*) FILTER (WHERE tier = 'semantic'),
				count(*) FILTER (WHERE pinned), count(*) FILTER (WHERE tier = 'semantic' AND uses >= ?3),
				count(*) FILTER (WHERE fades_at <= ?2), count(*) FILTER (WHERE runs > 0), count(*) FILTER (WHERE definition != ''),
				count(*) - count(DISTINCT digest),
				(SELECT coalesce(sum(size), 0) FROM memory_projects WHERE root NOT IN (?1, ''))
			FROM memory_projects CROSS JOIN memories ON id BETWEEN number << ?4 AND (number + 1 << ?4) - 1 WHERE root IN (?1, '')`,
			project, now.UnixMicro(), promotingUses, projectShift).
			Scan(&st.Total, &st.Global, &st.Semantic, &st.Pinned, &st.Promoted, &st.Faded, &st.Outcomes, &st.Templates, &st.Merged, &st.Elsewhere)
	})
	st.Episodic = st.Total - st.Semantic
	return st, err
}
