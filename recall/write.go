package recall

import (
	"context"
	"slices"

	"soloflow.invalid/soloflow.git/internal/sqlite"
)

// write commits readings together with the places where they ended.
func (x *Index) write(ctx context.Context, batch []reading) error {
	if len(batch) == 0 {
		return nil
	}
	return x.db.Write(ctx, func(tx *sqlite.Tx) error {
		var added []*row
		for _, r := range batch {
			if err := x.writeLog(tx, r); err != nil {
				return err
			}
			for i := range r.rows {
				if r.rows[i].id != 0 {
					added = append(added, &r.rows[i])
				}
			}
		}
		// Words go in last and together, since most other statements make
		// FTS5 write out a segment of what it has so far.
		added, err := stillStored(tx, added)
		if err != nil {
			return err
		}
		if err := insertWords(tx, added); err != nil {
			return err
		}
		return tx.Exec("UPDATE state SET generation = generation + 1")
	})
}

// stillStored drops the rows whose session a later log of their batch showed to be excluded.
func stillStored(tx *sqlite.Tx, added []*row) ([]*row, error) {
	if len(added) == 0 {
		return nil, nil
	}
	ids, err := sqlite.Column[int64](tx, "SELECT id FROM turns WHERE id >= ? ORDER BY id", added[0].id)
	return slices.DeleteFunc(added, func(r *row) bool {
		_, stored := slices.BinarySearch(ids, r.id)
		return !stored
	}), err
}

func (x *Index) writeLog(tx *sqlite.Tx, r reading) error {
	source, log := r.source.ID, r.log
	err := tx.Exec(`
		INSERT INTO sources (id, stamp, inside, skipped, unknown) VALUES (?1, ?2, nullif(?3, 0), ?4, ?5)
		ON CONFLICT DO UPDATE SET stamp = ?2, inside = nullif(?3, 0), skipped = ?4, unknown = ?5, gone = 0`,
		source, r.source.Stamp, r.source.Inside, log.Skipped, log.Unknown)
	// A log that no longer makes sense takes nothing away from the index.
	if err != nil || log.Session == "" || log.Unknown && len(r.rows) == 0 {
		return err
	}
	// One that has no turns yet may not have said where it ran, and could belong to an excluded project.
	if log.Kept+len(r.rows) == 0 && log.Dir == "" {
		return nil
	}
	session, err := x.admit(tx, r.source.Agent, log)
	if err != nil {
		return err
	}
	if session == 0 {
		return tx.Exec("UPDATE sources SET ignored = 1, skipped = 0, unknown = 0 WHERE id = ?", source)
	}
	dropped, err := writeTurns(tx, source, session, log.Kept, r.rows)
	if err != nil {
		return err
	}
	if err := writeCursor(tx, source, log.Cursor, log.Kept+len(r.rows)); err != nil {
		return err
	}
	err = tx.Exec(`
		UPDATE sources SET session = ?2, delegated = ?3, began = ?4, replaces = ?5,
			ended = coalesce((SELECT ended FROM turns WHERE source = ?1 ORDER BY seq DESC LIMIT 1), 0)
		WHERE id = ?1`, source, session, log.Delegated, int64(log.Began), log.Replaces)
	if err != nil {
		return err
	}
	return countOnce(tx, source, session, dropped)
}

// writeCursor stores where the reading of so many turns ended. The next goes on
// from the last of them, so it cannot if that one was forgotten.
func writeCursor(tx *sqlite.Tx, source int64, cursor []byte, turns int) error {
	if err := tx.Exec("DELETE FROM cursors WHERE source = ?", source); err != nil || cursor == nil {
		return err
	}
	return tx.Exec("INSERT INTO cursors SELECT ?1, ?2 WHERE (SELECT coalesce(max(seq) + 1, 0) FROM turns WHERE source = ?1) = ?3", source, cursor, turns)
}
