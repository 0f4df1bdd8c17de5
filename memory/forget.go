package memory

import (
	"cmp"
	"context"
	"fmt"

	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/internal/sqlite"
)

// Forget erases the memory that has a key in a scope, from the bytes of the
// database's files too. With no scope the key must be in only one, since a
// repeated call would otherwise go on to erase the global memory.
func (s *Store) Forget(ctx context.Context, project, key string, scope Scope) (m Match, err error) {
	if scope == Global {
		project = ""
	}
	err = s.db.Write(ctx, func(tx *sqlite.Tx) error {
		if m.Memory, err = mustFind(tx, project, key); err != nil {
			return err
		}
		global, err := byKey(tx, "", m.Key)
		switch {
		case err != nil:
			return err
		case scope == Project && m.Scope() == Global:
			return fault.New(fault.NotFound, "the memory %q is global, not this project's", m.Key).WithHint("forget it with the scope global")
		case scope == "" && m.Scope() == Project && global != nil:
			return fault.New(fault.Conflict, "both this project and the global scope have the key %q", m.Key).
				WithHint("say which to forget, with the scope project or global")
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

// scrub removes the last traces of all that has been removed.
func (s *Store) scrub(ctx context.Context) error {
	const tables = "memor" // memories, and memory_words and its kin
	return cmp.Or(s.scrubIndex(ctx), s.db.Scrub(ctx, tables))
}

// label is a row of FTS5's table of contents: the start of the first word on one
// page of a segment of the index.
type label struct {
	segment int64
	term    []byte // a byte that names the index, and then the text
}

// scrubIndex removes the words that FTS5's secure-delete overlooks: those in a segment
// that an unfinished merge has used up, and in the label of a page. The only way
// that FTS5 offers is to rebuild the index, which holds every writer for seconds.
func (s *Store) scrubIndex(ctx context.Context) error {
	var stale []label
	err := s.db.Read(ctx, func(tx *sqlite.Tx) (err error) {
		stale, err = sqlite.Collect(tx, func(l *label) []any { return []any{&l.segment, &l.term} }, `
			SELECT segid, own FROM (SELECT segid, term AS own, CAST(substr(term, 2) AS TEXT) AS label FROM memory_words_idx WHERE length(term) > 1)
			WHERE NOT EXISTS (SELECT 1 FROM memory_vocabulary WHERE term >= label AND term < label || x'ff')`)
		return err
	})
	if err != nil {
		return err
	}
	return s.db.WriteInTurns(ctx, func(tx *sqlite.Tx, hasTime func() bool) (done bool, err error) {
		const pages = 16
		for merged := true; merged; {
			if merged, err = tx.MergeWords("memory_words", pages); err != nil || merged && !hasTime() {
				return false, err
			}
		}
		for first := true; len(stale) > 0 && err == nil && (first || hasTime()); first = false {
			err, stale = stale[0].replace(tx), stale[1:]
		}
		return len(stale) == 0, err
	})
}

// replace makes the label the next word that there is. With no merge under way its
// page has a word, so this one is no later, and it parts the same words as before.
func (l label) replace(tx *sqlite.Tx) error {
	return tx.Exec(`UPDATE memory_words_idx
		SET term = CAST(substr(?2, 1, 1) || (SELECT term FROM memory_vocabulary WHERE term >= CAST(substr(?2, 2) AS TEXT) LIMIT 1) AS BLOB)
		WHERE segid = ?1 AND term = ?2`, l.segment, l.term)
}
