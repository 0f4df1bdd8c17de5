package evolution

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"soloflow.invalid/soloflow.git/evolution/mine"
	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/internal/repo"
	"soloflow.invalid/soloflow.git/internal/sqlite"
)

// Mark is a span of time in which the user says that a routine was done. It
// holds no calls: an agent may write them to its log only later.
type Mark struct {
	Name    string    `json:"name,omitempty"`
	Dir     string    `json:"dir"`
	Session string    `json:"session,omitempty"` // empty if unknown
	Began   time.Time `json:"began,omitzero"`
	Ended   time.Time `json:"ended,omitzero"`
}

const markColumns = "name, dir, session, began, ended"

func (m *Mark) fields() []any {
	return []any{&m.Name, &m.Dir, &m.Session, asTime{&m.Began}, asTime{&m.Ended}}
}

func insertMark(tx *sqlite.Tx, m Mark) error {
	return tx.Exec("INSERT INTO skill_marks ("+markColumns+") VALUES (?, ?, ?, ?, ?)",
		m.Name, m.Dir, m.Session, m.Began.UnixMicro(), sql.NullInt64{Int64: m.Ended.UnixMicro(), Valid: !m.Ended.IsZero()})
}

// Begin opens a span, in place of any that is open in the same folder and session.
func (s *Store) Begin(ctx context.Context, m Mark) error {
	return s.db.Write(ctx, func(tx *sqlite.Tx) error {
		if err := tx.Exec("DELETE FROM skill_marks WHERE ended IS NULL AND dir = ? AND session = ?", m.Dir, m.Session); err != nil {
			return err
		}
		return insertMark(tx, m)
	})
}

// End closes the open span that has m's name, or else the latest in its folder,
// and gives it that name.
func (s *Store) End(ctx context.Context, m Mark) (closed Mark, err error) {
	err = s.db.Write(ctx, func(tx *sqlite.Tx) error {
		return tx.Row(`UPDATE skill_marks SET ended = ?4, name = iif(?1 = '', name, ?1) WHERE id = (
			SELECT id FROM skill_marks WHERE ended IS NULL AND (name = ?1 AND name != '' OR dir = ?2)
			ORDER BY name = ?1 AND name != '' DESC, session = ?3 DESC, id DESC) RETURNING `+markColumns,
			m.Name, m.Dir, m.Session, m.Ended.UnixMicro()).Scan(closed.fields()...)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return closed, fault.New(fault.Conflict, "no span was begun in %s", m.Dir).
			WithHint("use begin before the work; for work that is already done, use generate with session \"last\"")
	}
	return closed, err
}

// gather moves the calls that a mark covers out of their turns and into a marked one.
func (m Mark) gather(turns []mine.Turn) []mine.Turn {
	session := m.session(turns)
	marked, at := mine.Turn{Marked: true, Label: m.Name}, 0
	for i := range turns {
		t := &turns[i]
		if t.Session != session || t.Marked || !slices.ContainsFunc(t.Calls, m.covers) {
			continue
		}
		inside := slices.DeleteFunc(slices.Clone(t.Calls), func(c mine.Call) bool { return !m.covers(c) })
		if slices.ContainsFunc(inside, isWork) {
			marked.Request = cmp.Or(marked.Request, t.Request)
		}
		marked.Agent, marked.Session, marked.Project, marked.Dir = t.Agent, t.Session, t.Project, t.Dir
		marked.Calls, at = append(marked.Calls, inside...), i
		t.Calls = slices.DeleteFunc(slices.Clone(t.Calls), m.covers)
	}
	if len(marked.Calls) == 0 {
		return turns
	}
	return slices.Insert(turns, at, marked)
}

func (m Mark) covers(c mine.Call) bool { return !c.Start.Before(m.Began) && !c.Start.After(m.Ended) }

// session decides whose work a mark is, since others may have been going on too:
// the session that set it, or else the busiest in its folder.
func (m Mark) session(turns []mine.Turn) (best string) {
	const clockSlack = time.Minute // a call is logged before it reaches SoloFlow
	const named, setIt, nearby = 1 << 24, 1 << 20, 1 << 16
	bonus, work := map[string]int{}, map[string]int{}
	for _, t := range turns {
		for _, c := range t.Calls {
			if m.covers(c) && isWork(c) {
				work[t.Session]++
			}
			if !c.Start.After(m.Ended) && c.Start.After(m.Began.Add(-clockSlack)) && isOwn(c, "skill") {
				bonus[t.Session] |= setIt
			}
		}
		if t.Session == m.Session {
			bonus[t.Session] |= named
		}
		if t.Dir == "" || Nested(t.Dir, m.Dir) {
			bonus[t.Session] |= nearby
		}
	}
	most := 0
	for session, merit := range bonus {
		if merit += work[session]; (work[session] > 0 || merit >= named) && (merit > most || merit == most && session < best) {
			best, most = session, merit
		}
	}
	return best
}

// Nested reports whether two folders are the same, or one is below the other.
func Nested(a, b string) bool {
	return repo.Within(a, b) || repo.Within(b, a)
}
