package recall

import (
	"cmp"
	"context"

	"soloflow.invalid/soloflow.git/internal/redact"
	"soloflow.invalid/soloflow.git/internal/repo"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/recall/logs"
)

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
	if masking == 0 { // the file is new, so it costs nothing to let it shrink from now on
		if err := x.db.Maintain(ctx, "PRAGMA auto_vacuum = incremental; VACUUM"); err != nil {
			return err
		}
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
