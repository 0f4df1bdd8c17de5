package recall

import (
	"context"
	"strings"
	"time"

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

// Ask answers a question put at now, whose zone decides the days. No question
// at all asks about yesterday, today and what is next. full lifts every cap.
func (x *Index) Ask(ctx context.Context, text string, now time.Time, full bool) (Answer, error) {
	projects, err := x.Projects(ctx)
	if err != nil {
		return Answer{}, err
	}
	q := question.Parse(redact.Text(text), now, projects)
	recent := lastDays(RecentDays, now)
	sc := scope{period: recent, asked: strings.TrimSpace(text), agent: q.Agent, project: q.Project, now: now, caps: capsFor(full)}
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
		if err := x.view(ctx, func(tx *sqlite.Tx) error { return a.past(tx, sc) }); err != nil {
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
	return a, x.next(ctx, &a, sc, "")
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
	today := question.DayStart(sc.now, 1).UnixMilli()
	for _, before := range []int64{min(sc.from, today), today} {
		sc.period = period{always.from, before}
		last, err := lastRequest(tx, sc)
		if err != nil {
			return err
		}
		if day := moment(last, sc.now.Location()); last != 0 {
			sc.period = days(day, day)
			r, err := report(tx, sc)
			a.LastDay = &r
			return err
		}
	}
	return nil
}
