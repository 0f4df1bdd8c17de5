package recall

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"soloflow.invalid/soloflow.git/internal/repo"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/internal/tokenize"
	"soloflow.invalid/soloflow.git/recall/logs"
)

const maxOpening = 80

// write commits logs together with the places where their readings ended.
func (x *Index) write(ctx context.Context, batch []parsed) error {
	if len(batch) == 0 {
		return nil
	}
	return x.db.Write(ctx, func(tx *sqlite.Tx) error {
		for _, p := range batch {
			if err := x.writeLog(tx, p); err != nil {
				return err
			}
		}
		// Words go in last and together, since most other statements make
		// FTS5 write out a segment of what it has so far.
		for _, p := range batch {
			for _, r := range p.turns {
				if err := insertWords(tx, r); err != nil {
					return err
				}
			}
		}
		return tx.Exec("UPDATE state SET generation = generation + 1")
	})
}

func (x *Index) writeLog(tx *sqlite.Tx, p parsed) error {
	id, log := p.ID, p.log
	err := tx.Exec(`
		INSERT INTO sources (id, stamp, inside, skipped, unknown) VALUES (?1, ?2, nullif(?3, 0), ?4, ?5)
		ON CONFLICT DO UPDATE SET stamp = ?2, inside = nullif(?3, 0), skipped = ?4, unknown = ?5, gone = 0`,
		id, p.Stamp, p.inside, log.Skipped, log.Unknown)
	// A log that no longer makes sense takes nothing away from the index.
	if err != nil || log.Session == "" || log.Unknown && len(p.turns) == 0 {
		return err
	}
	// One that has no turns yet may not have said where it ran, and could belong to an excluded project.
	if log.Kept+len(p.turns) == 0 && log.Dir == "" {
		return nil
	}
	session, err := x.admit(tx, p)
	if err != nil {
		return err
	}
	if session == 0 {
		return tx.Exec("UPDATE sources SET ignored = 1, skipped = 0, unknown = 0 WHERE id = ?", id)
	}
	dropped, err := writeTurns(tx, id, session, log.Kept, p.turns)
	if err != nil {
		return err
	}
	if err := tx.Exec("DELETE FROM cursors WHERE source = ?", id); err != nil {
		return err
	}
	// A reading goes on from the last turn, so it cannot if that one was forgotten.
	err = tx.Exec("INSERT INTO cursors SELECT ?1, ?2 WHERE ?3 AND (SELECT coalesce(max(seq) + 1, 0) FROM turns WHERE source = ?1) = ?4",
		id, log.Cursor, log.Cursor != nil, log.Kept+len(p.turns))
	if err != nil {
		return err
	}
	err = tx.Exec(`
		UPDATE sources SET session = ?2, delegated = ?3, began = ?4, replaces = ?5,
			ended = coalesce((SELECT ended FROM turns WHERE source = ?1 ORDER BY seq DESC LIMIT 1), 0)
		WHERE id = ?1`, id, session, log.Delegated, log.Began, log.Replaces)
	if err != nil {
		return err
	}
	return countOnce(tx, id, session, dropped)
}

// admit returns the row of a log's session, or zero if that must stay out of the index.
func (x *Index) admit(tx *sqlite.Tx, p parsed) (id int64, err error) {
	log, key := p.log, sessionKey(p.Agent, p.log.Session)
	if forgotten, err := isForgotten(tx, key); forgotten || err != nil {
		return 0, err
	}
	var dir, title string
	err = tx.Row("SELECT id, dir, title FROM sessions WHERE key = ?", key).Scan(&id, &dir, &title)
	if errors.Is(err, sql.ErrNoRows) {
		err = tx.Row("INSERT INTO sessions (key, agent, name) VALUES (?, ?, ?) RETURNING id", key, p.Agent, log.Session).Scan(&id)
	}
	if err != nil {
		return 0, err
	}
	// The project is decided once: later, the worktree that tells it may be gone.
	var project repo.Repo
	if log.Dir != dir {
		project = repo.Of(log.Dir)
	}
	switch excluded := x.exclude.match(log.Session, log.Dir, project); {
	case excluded && log.Delegated:
		return 0, nil
	case excluded:
		return 0, forget(tx, id)
	case log.Delegated:
		return id, nil
	}
	if project.Root != "" {
		err := tx.Exec("UPDATE sessions SET dir = ?, root = ?, project = ?, workspace = ? WHERE id = ?", log.Dir, project.Root, project.Name, project.Workspace, id)
		if err != nil {
			return 0, err
		}
	}
	if err := tx.Exec("UPDATE sessions SET surface = ?1 WHERE id = ?2 AND ?1 != ''", log.Surface, id); err != nil || cmp.Or(log.Title, title) == title {
		return id, err
	}
	return id, setTitle(tx, id, log.Title)
}

func sessionKey(agent, name string) int64 { return logs.Hash("session", agent, name) }

func isForgotten(tx *sqlite.Tx, key int64) (forgotten bool, err error) {
	err = tx.Row("SELECT EXISTS (SELECT 1 FROM forgotten WHERE key = ?)", key).Scan(&forgotten)
	return forgotten, err
}

func setTitle(tx *sqlite.Tx, session int64, title string) error {
	if err := tx.Exec("UPDATE sessions SET title = ? WHERE id = ?", title, session); err != nil {
		return err
	}
	return tx.Exec("INSERT OR REPLACE INTO title_words (rowid, title) VALUES (?, ?)", session, tokenize.Text(title))
}

// writeTurns makes rows the source's turns after the first kept, leaving those
// that have not changed. It returns the keys of the turns that it dropped.
func writeTurns(tx *sqlite.Tx, source, session int64, kept int, rows []row) (dropped []int64, err error) {
	type stored struct {
		id, key, digest, session int64
		seq                      int
	}
	old, err := sqlite.Collect(tx, func(s *stored) []any { return []any{&s.id, &s.key, &s.digest, &s.session, &s.seq} },
		"SELECT id, coalesce(key, 0), digest, session, seq FROM turns WHERE source = ? AND seq >= ?", source, kept)
	if err != nil {
		return nil, err
	}
	same := make([]bool, len(rows))
	for _, s := range old {
		if i := s.seq - kept; i < len(rows) && rows[i].digest == s.digest && s.session == session {
			same[i] = true
			continue
		}
		if err := deleteTurn(tx, s.id); err != nil {
			return nil, err
		}
		dropped = append(dropped, s.key)
	}
	for i := range rows {
		if !same[i] {
			if err := insertTurn(tx, source, session, kept+i, &rows[i]); err != nil {
				return nil, err
			}
		}
	}
	return dropped, nil
}

func insertTurn(tx *sqlite.Tx, source, session int64, seq int, r *row) error {
	if forgotten, err := isForgotten(tx, r.Key); forgotten || err != nil {
		return err
	}
	result, err := tx.Result(`
		INSERT INTO turns (source, seq, session, key, position, digest, started, ended, asked, answered, aside, ending)
		VALUES (?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?)`,
		source, seq, session, r.Key, r.Position, r.digest, int64(r.Start), int64(r.End), r.Request != "", r.Answer != "", r.aside, string(r.Ending))
	if err != nil {
		return err
	}
	if r.id, err = result.LastInsertId(); err != nil {
		return err
	}
	return insertText(tx, *r)
}

func insertText(tx *sqlite.Tx, r row) error {
	err := tx.Exec("INSERT INTO requests (turn, request, files, todos, question) VALUES (?, ?, ?, ?, ?)", r.id, r.Request, r.files, r.todos, r.Question)
	if err != nil {
		return err
	}
	err = tx.Exec("INSERT INTO answers (turn, closing, evidence, answer) VALUES (?, ?, ?, ?)", r.id, string(r.closing), r.evidence, r.Answer)
	if err != nil {
		return err
	}
	return tx.Exec("INSERT INTO workings (turn, notes, calls) VALUES (?, ?, ?)", r.id, r.Notes, r.calls)
}

// mergeWords joins the large segments that a backlog left in the full-text
// index. FTS5 would otherwise do so in the middle of some later question. It
// goes in steps, each of which reuses the pages that the one before freed,
// and gives back those that are left.
func (x *Index) mergeWords(ctx context.Context) error {
	for pages, more := -200, true; more; pages = 200 { // a negative count begins a merge of everything
		err := x.db.Write(ctx, func(tx *sqlite.Tx) error {
			var before int
			if err := tx.Row("SELECT total_changes()").Scan(&before); err != nil {
				return err
			}
			if err := tx.Exec("INSERT INTO turn_words (turn_words, rank) VALUES ('merge', ?)", pages); err != nil {
				return err
			}
			return tx.Row("SELECT total_changes() - ? > 1", before).Scan(&more)
		})
		if err != nil {
			return err
		}
	}
	return x.db.Write(ctx, func(tx *sqlite.Tx) error {
		return tx.Each("PRAGMA incremental_vacuum", nil, func(sqlite.Scanner) error { return nil }) // a row for each page
	})
}

// insertWords makes a turn searchable, if it was stored and is still there.
func insertWords(tx *sqlite.Tx, r row) error {
	var stored bool
	if err := tx.Row("SELECT EXISTS (SELECT 1 FROM turns WHERE id = ?)", r.id).Scan(&stored); !stored || err != nil {
		return err
	}
	return tx.Exec("INSERT INTO turn_words (rowid, request, answer, rest) VALUES (?, ?, ?, ?)", r.id, r.words[0], r.words[1], r.words[2])
}

func deleteText(tx *sqlite.Tx, id int64) error {
	return execAll(tx, id, "DELETE FROM requests WHERE turn = ?", "DELETE FROM answers WHERE turn = ?",
		"DELETE FROM workings WHERE turn = ?", "DELETE FROM turn_words WHERE rowid = ?")
}

func deleteTurn(tx *sqlite.Tx, id int64) error {
	if err := deleteText(tx, id); err != nil {
		return err
	}
	return tx.Exec("DELETE FROM turns WHERE id = ?", id)
}

func execAll(tx *sqlite.Tx, arg int64, statements ...string) error {
	for _, statement := range statements {
		if err := tx.Exec(statement, arg); err != nil {
			return err
		}
	}
	return nil
}
