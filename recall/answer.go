package recall

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"soloflow.invalid/soloflow.git/internal/redact"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/recall/question"
)

// RecentDays is the period of next actions, and of a report that names none.
const RecentDays = 7

// Answer is the answer to a question.
type Answer struct {
	Query Query `json:"query"`
	Report
	// LastDay is the last day with work before a period that had none.
	LastDay *Report `json:"last_day,omitempty"`
	// Matched says, if there were terms, how many a session had to hold.
	Matched Matched  `json:"matched,omitempty"`
	Next    []Action `json:"next"`
	// MoreNext counts the actions that were left out.
	MoreNext int `json:"more_next,omitempty"`
	// Unchecked lists the repositories about which git did not answer in time.
	Unchecked []string `json:"unchecked,omitempty"`

	Language question.Language `json:"language"`
	Now      time.Time         `json:"-"`
}

// Query is what a question said, and no more.
type Query struct {
	Intent  question.Intent `json:"intent"`
	From    Optional        `json:"from"`
	To      Optional        `json:"to"`
	Agent   Optional        `json:"agent"`
	Project Optional        `json:"project"`
	Terms   []string        `json:"terms"`
}

// Report is the work of a period.
type Report struct {
	// Period is nil when all of the index was searched, or none of it reported.
	Period   *Dates    `json:"period"`
	Totals   Totals    `json:"totals"`
	Projects []Project `json:"projects"` // the latest first, as are the sessions, unless they were searched for
	Sessions []Session `json:"sessions"`
	// Omitted counts the sessions that are in the totals, and neither listed nor folded.
	Omitted int `json:"omitted,omitempty"`
}

// Dates are the first and last day of a period.
type Dates struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Totals count all the work in a report, shown or not.
type Totals struct {
	Projects int `json:"projects"`
	Sessions int `json:"sessions"`
	Requests int `json:"requests"`
}

// Project counts the work on one project. Work in no folder has no name.
type Project struct {
	Name     string `json:"name"`
	Sessions int    `json:"sessions"`
	Requests int    `json:"requests"`
}

// period holds times from from, up to but without to, in Unix milliseconds.
type period struct{ from, to int64 }

var always = period{math.MinInt64, math.MaxInt64}

// dayStart returns the first instant of the day that is offset days from t's.
func dayStart(t time.Time, offset int) time.Time {
	noon := time.Date(t.Year(), t.Month(), t.Day()+offset, 12, 0, 0, 0, t.Location())
	start := time.Date(noon.Year(), noon.Month(), noon.Day(), 0, 0, 0, 0, t.Location())
	if start.Day() != noon.Day() { // daylight saving skipped midnight
		_, start = start.ZoneBounds()
	}
	return start
}

func days(first, last time.Time) period {
	return period{dayStart(first, 0).UnixMilli(), dayStart(last, 1).UnixMilli()}
}

func lastDays(n int, now time.Time) period { return days(dayStart(now, 1-n), now) }

func (p period) dates(zone *time.Location) *Dates {
	if p.from == always.from {
		return nil
	}
	return &Dates{time.UnixMilli(p.from).In(zone).Format(time.DateOnly), time.UnixMilli(p.to - 1).In(zone).Format(time.DateOnly)}
}

// scope is the part of the index that a question is about.
type scope struct {
	period
	question, agent, project string
	now                      time.Time
	caps                     caps
}

// inScope filters turns as t and their sessions as s, by [scope.args].
const inScope = "started >= ?1 AND started < ?2 AND opening != '' AND ?3 IN ('', agent) AND (?4 = '' OR project = ?4 COLLATE NOCASE)"

func (sc scope) args(more ...any) []any {
	return append([]any{sc.from, sc.to, sc.agent, sc.project}, more...)
}

// Ask answers a question put at now, whose zone decides the days. No question
// at all asks about yesterday, today and what is next. full lifts every cap.
func (x *Index) Ask(ctx context.Context, text string, now time.Time, full bool) (Answer, error) {
	projects, err := x.Projects(ctx)
	if err != nil {
		return Answer{}, err
	}
	q := question.Parse(redact.Text(text), now, projects)
	recent := lastDays(RecentDays, now)
	sc := scope{period: recent, question: strings.TrimSpace(text), agent: q.Agent, project: q.Project, now: now, caps: capsFor(full)}
	a := Answer{
		Query:  Query{Intent: q.Intent, Agent: Optional(q.Agent), Project: Optional(q.Project), Terms: q.Terms},
		Report: Report{Projects: []Project{}, Sessions: []Session{}}, Next: []Action{}, Language: q.Language, Now: now,
	}
	switch {
	case !q.From.IsZero():
		sc.period = days(q.From, q.To)
		dates := sc.dates(now.Location())
		a.Query.From, a.Query.To = Optional(dates.From), Optional(dates.To)
	case strings.TrimSpace(text) == "":
		a.Query.Intent, sc.period = question.Both, lastDays(2, now)
	case len(q.Terms) > 0 && q.Intent != question.Next:
		sc.from = always.from
	}
	if a.Query.Intent != question.Next {
		if err := x.db.Read(ctx, func(tx *sqlite.Tx) error { return a.past(tx, sc) }); err != nil {
			return Answer{}, err
		}
		x.markLive(a.Sessions)
		if a.LastDay != nil {
			x.markLive(a.LastDay.Sessions)
		}
	}
	if a.Query.Intent == question.Both {
		sc.period = recent
	} else if a.Query.Intent != question.Next {
		return a, nil
	}
	return a, x.next(ctx, &a, sc, nil)
}

// past fills in the work that was asked about.
func (a *Answer) past(tx *sqlite.Tx, sc scope) (err error) {
	if len(a.Query.Terms) > 0 {
		if a.Report, a.Matched, err = search(tx, sc, a.Query.Terms); err != nil || a.Matched != MatchedNone || a.Query.Intent == question.Search {
			return err
		}
		// Words in a request for a report may have been no topic at all.
		if sc.from == always.from {
			sc.period = lastDays(RecentDays, sc.now)
		}
	}
	if a.Report, err = report(tx, sc); err != nil || a.Totals.Sessions > 0 {
		return err
	}
	// Prefer the day before the period; failing that, any day up to today.
	today := dayStart(sc.now, 1).UnixMilli()
	for _, before := range []int64{min(sc.from, today), today} {
		var last sql.NullInt64
		sc.period = period{always.from, before}
		err := tx.Row("SELECT max(started) FROM work t JOIN sessions s ON s.id = t.session WHERE asked AND "+inScope, sc.args()...).Scan(&last)
		if err != nil {
			return err
		}
		if day := time.UnixMilli(last.Int64).In(sc.now.Location()); last.Valid {
			sc.period = days(day, day)
			r, err := report(tx, sc)
			a.LastDay = &r
			return err
		}
	}
	return nil
}

// active returns the headings of the sessions that worked in a scope, the latest first.
func active(tx *sqlite.Tx, sc scope) (sessions []Session, err error) {
	err = tx.Each(`
		SELECT `+sessionColumns+`, requests FROM (
			SELECT session, sum(asked) AS requests, min(started) AS started, max(ended) AS ended
			FROM work WHERE started >= ?1 AND started < ?2 GROUP BY session) t
		JOIN sessions s ON s.id = t.session WHERE `+inScope+" ORDER BY ended DESC, agent, name",
		sc.args(), func(row sqlite.Scanner) error {
			var requests int
			s, err := scanSession(row, &requests)
			s.RequestCount = requests
			sessions = append(sessions, s)
			return err
		})
	return sessions, err
}

func report(tx *sqlite.Tx, sc scope) (Report, error) {
	sessions, err := active(tx, sc)
	if err != nil {
		return Report{}, err
	}
	r := total(sessions, sc)
	if sc.caps.sessions > 0 {
		sessions = fold(sessions)
	}
	return r, r.list(tx, capped(sessions, sc.caps.sessions), sc)
}

func total(sessions []Session, sc scope) Report {
	r := Report{Period: sc.dates(sc.now.Location()), Projects: []Project{}, Sessions: []Session{}}
	places := map[string]int{}
	for _, s := range sessions {
		if _, ok := places[s.Project]; !ok {
			places[s.Project], r.Projects = len(r.Projects), append(r.Projects, Project{Name: s.Project})
			if s.Project != "" {
				r.Totals.Projects++
			}
		}
		p := &r.Projects[places[s.Project]]
		p.Sessions, p.Requests = p.Sessions+1, p.Requests+s.RequestCount
		r.Totals.Sessions, r.Totals.Requests = r.Totals.Sessions+1, r.Totals.Requests+s.RequestCount
	}
	return r
}

// list describes the sessions that the report shows.
func (r *Report) list(tx *sqlite.Tx, sessions []Session, sc scope) error {
	r.Omitted = r.Totals.Sessions
	for _, s := range sessions {
		turns, err := steps(tx, s.row, sc.period)
		if err != nil {
			return err
		}
		if err := describe(tx, &s, turns, sc.caps, sc.now.Location()); err != nil {
			return err
		}
		r.Sessions, r.Omitted = append(r.Sessions, s), r.Omitted-1-s.Similar
	}
	return nil
}

// fold keeps the latest of many like headless runs, such as a script makes.
func fold(sessions []Session) []Session {
	const many = 4
	counts := map[string]int{}
	for _, s := range sessions {
		counts[s.likeness()]++
	}
	var kept []Session
	for _, s := range sessions {
		switch like := s.likeness(); {
		case like == "" || counts[like] > 0 && counts[like] < many:
			kept = append(kept, s)
		case counts[like] > 0:
			s.Similar, counts[like] = counts[like]-1, 0
			kept = append(kept, s)
		}
	}
	return kept
}

// likeness is equal for headless runs whose requests open with the same words,
// numbers and paths aside. It is empty for any other session.
func (s Session) likeness() string {
	const opening = 4
	if !s.headless && !s.Automated {
		return ""
	}
	words := slices.DeleteFunc(strings.Fields(s.opening), func(word string) bool {
		return strings.ContainsFunc(word, unicode.IsDigit) || strings.ContainsAny(strings.TrimRight(word, "."), "./")
	})
	if s.Automated {
		words = strings.Fields(enginePrefix)
	}
	return s.Agent + "\n" + s.Project + "\n" + cmp.Or(strings.Join(capped(words, opening), " "), s.opening)
}
