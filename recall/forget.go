package recall

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"soloflow.invalid/soloflow.git/internal/redact"
	"soloflow.invalid/soloflow.git/internal/repo"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/recall/logs"
)

// exclusions are folders, names of projects and ids of sessions.
type exclusions []string

func (e exclusions) match(session, dir string, project repo.Repo) bool {
	return slices.ContainsFunc(e, func(entry string) bool {
		if filepath.IsAbs(entry) {
			return within(dir, entry) || within(project.Root, entry)
		}
		return entry != "" && (strings.EqualFold(entry, session) || strings.EqualFold(entry, project.Name))
	})
}

func within(path, folder string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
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

// upkeep applies new exclusions and masking rules to what is stored, and clears
// deleted text out of the file. Each step is noted in the file, so whichever
// process comes next finishes one that was cut short.
func (x *Index) upkeep(ctx context.Context) error {
	var masking, exclusions, residue int64
	read := func(tx *sqlite.Tx) error {
		return tx.Row("SELECT masking, exclusions, residue FROM state").Scan(&masking, &exclusions, &residue)
	}
	wanted := logs.Hash(encode(x.exclude))
	if err := x.db.Read(ctx, read); err != nil || masking >= redact.Version && exclusions == wanted && residue == 0 {
		return err
	}
	err := x.db.Write(ctx, func(tx *sqlite.Tx) error {
		if err := x.applyExclusions(tx); err != nil {
			return err
		}
		if masking < redact.Version {
			if err := maskAgain(tx); err != nil {
				return err
			}
		}
		if err := tx.Exec("UPDATE state SET masking = max(masking, ?), exclusions = ?", redact.Version, wanted); err != nil {
			return err
		}
		if err := read(tx); err != nil || residue == 0 {
			return err
		}
		// The words of deleted rows stay in a full-text index until it is merged.
		return tx.Exec("INSERT INTO turn_words (turn_words) VALUES ('optimize'); INSERT INTO title_words (title_words) VALUES ('optimize')")
	})
	if err != nil || residue == 0 {
		return err
	}
	if err := x.db.Scrub(ctx); err != nil {
		return err
	}
	return x.db.Write(ctx, func(tx *sqlite.Tx) error {
		return tx.Exec("UPDATE state SET residue = 0 WHERE residue = ?", residue) // unless another process has deleted more
	})
}

func (x *Index) applyExclusions(tx *sqlite.Tx) error {
	sessions, err := loadSessions(tx, "true")
	if err != nil {
		return err
	}
	for _, s := range sessions {
		if x.exclude.match(s.ID, s.Dir, repo.Repo{Root: s.Root, Name: s.Project}) {
			if err := forget(tx, s.row); err != nil {
				return err
			}
		}
	}
	return nil
}

// maskAgain puts stored text through the current rules. The logs may be gone,
// so reading them again would not do.
func maskAgain(tx *sqlite.Tx) error {
	ids, err := sqlite.Column[int64](tx, "SELECT id FROM turns")
	if err != nil || len(ids) == 0 {
		return err
	}
	for _, id := range ids {
		turn, err := loadTurn(tx, id)
		if err != nil {
			return err
		}
		if !mask(&turn) {
			continue
		}
		r := newRow(turn)
		r.id = id
		if err := cmp.Or(deleteText(tx, id), insertText(tx, r), insertWords(tx, r)); err != nil {
			return err
		}
	}
	sessions, err := loadSessions(tx, "true")
	if err != nil {
		return err
	}
	for _, s := range sessions {
		if s.titled {
			if err := setTitle(tx, s.row, s.Title); err != nil { // masked by loading it
				return err
			}
		}
		if err := setOpening(tx, s.row); err != nil {
			return err
		}
	}
	// Cursors hold titles and plans. Without one, a log is read whole when it next changes.
	return tx.Exec("DELETE FROM cursors; UPDATE state SET generation = generation + 1, residue = residue + 1")
}

// mask masks all the text of a turn, and reports whether that changed any.
func mask(turn *logs.Turn) (changed bool) {
	texts := []*string{&turn.Request, &turn.Answer, &turn.Notes, &turn.Question}
	for _, list := range [][]string{turn.Todos, turn.Files} {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for i := range turn.Calls {
		texts = append(texts, &turn.Calls[i].Input, &turn.Calls[i].Failure)
	}
	for _, text := range texts {
		masked := redact.Text(*text)
		*text, changed = masked, changed || masked != *text
	}
	return changed
}
