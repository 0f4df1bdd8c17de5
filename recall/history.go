package recall

import (
	"context"
	"maps"
	"slices"
	"time"

	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/recall/logs"
	"soloflow.invalid/soloflow.git/recall/question"
)

// History is a session with all its turns and their tool calls, in order. A
// turn without a request is a sub-agent's.
type History struct {
	// Session has its heading filled in: agent, id, project, folders, title, and Automated.
	Session
	Turns []logs.Turn
}

// History returns one session, given its id or either end of that.
func (x *Index) History(ctx context.Context, id string) (h History, err error) {
	err = x.db.Read(ctx, func(tx *sqlite.Tx) error {
		s, err := lookUp(tx, id)
		if err == nil {
			h, err = history(tx, s)
		}
		return err
	})
	return h, err
}

func history(tx *sqlite.Tx, s Session) (History, error) {
	h := History{Session: s}
	err := tx.Each(selectTurns+"WHERE t.session = ? AND NOT copy AND NOT rewound"+inOrder,
		[]any{s.row}, func(row sqlite.Scanner) error {
			turn, err := scanTurn(row)
			h.Turns = append(h.Turns, turn)
			return err
		})
	return h, err
}

// Turn is one request of a session, and what came of it.
type Turn struct {
	Number       int         `json:"turn"` // from 1
	At           time.Time   `json:"at"`
	Request      string      `json:"request"`
	Answer       Optional    `json:"answer"`
	Ending       logs.Ending `json:"ending"`
	Commands     []string    `json:"commands"`
	ChangedFiles []string    `json:"changed_files"`
}

// Transcript returns a report of one session and its turns, given its id or
// either end of that. The language is that of its first request.
func (x *Index) Transcript(ctx context.Context, id string, now time.Time, full bool) (Answer, []Turn, error) {
	sc := scope{period: always, now: now, caps: capsFor(full)}
	var h History
	a := Answer{Query: Query{Intent: question.Done, Terms: []string{}}, Next: []Action{}, Now: now}
	err := x.db.Read(ctx, func(tx *sqlite.Tx) error {
		s, err := lookUp(tx, id)
		if err != nil {
			return err
		}
		a.Report = newReport([]Session{s}, sc)
		if err := a.describe(tx, sc); err != nil {
			return err
		}
		h, err = history(tx, s)
		return err
	})
	if err != nil {
		return Answer{}, nil, err
	}
	var turns []Turn
	for _, t := range h.Turns {
		if mask(&t); t.Request == "" {
			continue
		}
		turn := Turn{
			Number: len(turns) + 1, At: t.Start.Time().In(now.Location()).Truncate(time.Second), Request: t.Request, Answer: Optional(t.Answer),
			Ending: t.Ending, Commands: []string{}, ChangedFiles: append([]string{}, t.Files...),
		}
		for _, c := range t.Calls {
			if c.Kind == logs.Shell {
				turn.Commands = append(turn.Commands, c.Input)
			}
		}
		turns = append(turns, turn)
	}
	a.Language, a.Totals.Requests, a.Projects[0].Requests = question.Parse(h.opening, now, nil).Language, len(turns), len(turns)
	x.markLive(a.Sessions)
	return a, turns, nil
}

// Day is the work on one project on one local date.
type Day struct {
	Date     string `json:"date"`
	Project  string `json:"project"`
	Sessions int    `json:"sessions"`
	Requests int    `json:"requests"`
}

// Timeline returns the work of n days that end with now's, by date and then project.
func (x *Index) Timeline(ctx context.Context, n int, now time.Time) ([]Day, error) {
	p := lastDays(n, now)
	days := map[string]Day{}
	err := x.db.Read(ctx, func(tx *sqlite.Tx) error {
		var session, started int64
		var project string
		last := map[string]int64{} // the session last counted on each day
		return tx.Each(`SELECT session, project, started FROM work t JOIN sessions s ON s.id = t.session
			WHERE asked AND started >= ? AND started < ? ORDER BY session`, []any{p.from, p.to}, func(row sqlite.Scanner) error {
			err := row.Scan(&session, &project, &started)
			date := time.UnixMilli(started).In(now.Location()).Format(time.DateOnly)
			day := days[date+project]
			if day.Date, day.Project, day.Requests = date, project, day.Requests+1; last[date+project] != session {
				day.Sessions++
			}
			days[date+project], last[date+project] = day, session
			return err
		})
	})
	all := make([]Day, 0, len(days))
	for _, key := range slices.Sorted(maps.Keys(days)) {
		all = append(all, days[key])
	}
	return all, err
}
