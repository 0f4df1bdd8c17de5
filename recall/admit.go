package recall

import (
	"cmp"
	"database/sql"
	"errors"

	"soloflow.invalid/soloflow.git/internal/repo"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/recall/logs"
)

func sessionKey(agent, name string) int64 { return logs.Hash("session", agent, name) }

// filing is what a session's own log says about it.
type filing struct {
	dir                     string
	project                 repo.Repo
	surface, profile, title string
}

// admit returns the row of a log's session, brought up to date, or zero if the session must stay out of the index.
func (x *Index) admit(tx *sqlite.Tx, agent string, log *logs.Log) (id int64, err error) {
	var old filing
	key := sessionKey(agent, log.Session)
	err = tx.Row("SELECT id, dir, root, project, workspace, surface, profile, title FROM sessions WHERE key = ?", key).
		Scan(&id, &old.dir, &old.project.Root, &old.project.Name, &old.project.Workspace, &old.surface, &old.profile, &old.title)
	if errors.Is(err, sql.ErrNoRows) {
		err = tx.Row(`INSERT INTO sessions (key, agent, name) SELECT ?1, ?2, ?3
			WHERE NOT EXISTS (SELECT 1 FROM forgotten WHERE key = ?1) RETURNING id`, key, agent, log.Session).Scan(&id)
	}
	if err != nil {
		return 0, unlessMissing(err)
	}
	f := filing{cmp.Or(log.Dir, old.dir), old.project, cmp.Or(log.Surface, old.surface), log.Profile, cmp.Or(log.Title, old.title)}
	if f.dir != old.dir { // the project is decided once: later, the worktree that tells it may be gone
		f.project = repo.Of(f.dir)
	}
	switch excluded := x.exclude.match(agent, log.Session, f.dir, f.project); {
	case excluded && log.Delegated:
		return 0, nil
	case excluded:
		return 0, forget(tx, id)
	case log.Delegated || f == old:
		return id, nil
	}
	err = tx.Exec("UPDATE sessions SET dir = ?, root = ?, project = ?, workspace = ?, surface = ?, profile = ? WHERE id = ?",
		f.dir, f.project.Root, f.project.Name, f.project.Workspace, f.surface, f.profile, id)
	if err != nil || f.title == old.title {
		return id, err
	}
	return id, setTitle(tx, id, f.title)
}
