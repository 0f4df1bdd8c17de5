package recall

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"soloflow.invalid/soloflow.git/internal/repo"
	"soloflow.invalid/soloflow.git/internal/sqlite"
)

// exclusions are folders, names of projects and ids of sessions, whole or as answers shorten them.
type exclusions []string

func (e exclusions) match(agent, session, dir string, project repo.Repo) bool {
	return slices.ContainsFunc(e, func(entry string) bool {
		if filepath.IsAbs(entry) {
			return repo.Within(dir, entry) || repo.Within(project.Root, entry)
		}
		return entry != "" && (strings.EqualFold(entry, session) || strings.EqualFold(entry, shortID(agent, session)) || strings.EqualFold(entry, project.Name))
	})
}

// Forget removes sessions from the index's bytes, and keeps them from coming
// back. Their logs are not touched.
func (x *Index) Forget(ctx context.Context, sessions []Session) error {
	err := x.db.Write(ctx, func(tx *sqlite.Tx) error {
		for _, s := range sessions {
			ids, err := sqlite.Column[int64](tx, "SELECT id FROM sessions WHERE key = ?", sessionKey(s.Agent, s.ID))
			if err != nil {
				return err
			}
			if err := forget(tx, ids...); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return x.upkeep(ctx)
}

// forget deletes sessions, with the copies that forks made of their turns.
func forget(tx *sqlite.Tx, sessions ...int64) error {
	for _, session := range sessions {
		err := execAll(tx, session,
			"INSERT OR IGNORE INTO forgotten SELECT key FROM sessions WHERE id = ?",
			"INSERT OR IGNORE INTO forgotten SELECT key FROM turns WHERE session = ? AND key IS NOT NULL AND NOT copy")
		if err != nil {
			return err
		}
		type turn struct{ id, source int64 }
		turns, err := sqlite.Collect(tx, func(t *turn) []any { return []any{&t.id, &t.source} }, `
			SELECT id, source FROM turns WHERE session = ?1 UNION
			SELECT id, source FROM turns WHERE key IN (SELECT key FROM turns WHERE session = ?1 AND NOT copy)`, session)
		if err != nil {
			return err
		}
		for _, t := range turns {
			if err := deleteTurn(tx, t.id); err != nil {
				return err
			}
			if err := tx.Exec("DELETE FROM cursors WHERE source = ?", t.source); err != nil {
				return err
			}
		}
		err = execAll(tx, session,
			// One that was excluded on sight never had anything written.
			"UPDATE state SET generation = generation + 1, residue = residue + EXISTS (SELECT 1 FROM sources WHERE session = ?)",
			"DELETE FROM cursors WHERE source IN (SELECT id FROM sources WHERE session = ?)",
			"UPDATE sources SET session = NULL, ignored = 1, skipped = 0, unknown = 0 WHERE session = ?",
			"DELETE FROM title_words WHERE rowid = ?",
			"DELETE FROM sessions WHERE id = ?")
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *Index) applyExclusions(tx *sqlite.Tx) error {
	sessions, err := loadSessions(tx, "true")
	if err != nil {
		return err
	}
	for _, s := range sessions {
		if x.exclude.match(s.Agent, s.ID, s.Dir, repo.Repo{Root: s.Root, Name: s.Project}) {
			if err := forget(tx, s.row); err != nil {
				return err
			}
		}
	}
	return nil
}
