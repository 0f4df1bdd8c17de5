package recall

import (
	"context"
	"slices"
	"sync"
	"time"

	"soloflow.invalid/soloflow.git/internal/sqlite"
)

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

// Project counts the work on one project.
type Project struct {
	ProjectID
	Sessions int `json:"sessions"`
	Requests int `json:"requests"`
}

// Report returns the work of the day that t is in.
func (x *Index) Report(ctx context.Context, t time.Time) (r Report, err error) {
	err = x.view(ctx, func(tx *sqlite.Tx) error {
		r, err = report(tx, scope{period: days(t, t), now: t, caps: capsFor(false)})
		return err
	})
	x.markLive(r.Sessions)
	return r, err
}

// report counts all the work in a scope, and describes the sessions that its caps leave room for.
func report(tx *sqlite.Tx, sc scope) (Report, error) {
	tallies, err := active(tx, sc)
	if err != nil {
		return Report{}, err
	}
	r := newReport(tallies, sc)
	if sc.caps.sessions > 0 {
		tallies = share(fold(tallies), sc.caps.sessions, func(t *tally) ProjectID { return t.project })
	}
	return r, r.describe(tx, tallies, sc)
}

// newReport returns the totals of tallies, with no sessions yet.
func newReport(tallies []tally, sc scope) Report {
	r := Report{Period: sc.dates(sc.now.Location()), Projects: []Project{}}
	places := map[ProjectID]int{}
	for _, t := range tallies {
		place, ok := places[t.project]
		if !ok {
			place = len(r.Projects)
			places[t.project], r.Projects = place, append(r.Projects, Project{ProjectID: t.project})
			if t.project.Name != "" {
				r.Totals.Projects++
			}
		}
		p := &r.Projects[place]
		p.Sessions, p.Requests = p.Sessions+1, p.Requests+int(t.requests)
		r.Totals.Sessions, r.Totals.Requests = r.Totals.Sessions+1, r.Totals.Requests+int(t.requests)
	}
	return r
}

// describe lists the sessions of tallies, ready to be shown. In a long report,
// some are masked while the next are read.
func (r *Report) describe(tx *sqlite.Tx, tallies []tally, sc scope) (err error) {
	const atOnce = 256
	if r.Sessions, err = headings(tx, tallies); err != nil {
		return err
	}
	r.countOmitted()
	var showing sync.WaitGroup
	defer showing.Wait()
	for sessions := range slices.Chunk(r.Sessions, atOnce) {
		err := eachGists(tx, sessions, sc.period, func(i int, turns []gist) error { return sessions[i].sumUp(turns, sc.now.Location()) })
		if err != nil {
			return err
		}
		if err := loadAnswers(tx, sessions); err != nil {
			return err
		}
		showing.Go(func() {
			for i := range sessions {
				sessions[i].show(sc.caps)
			}
		})
	}
	return nil
}

func (r *Report) countOmitted() {
	r.Omitted = r.Totals.Sessions
	for i := range r.Sessions {
		r.Omitted -= 1 + r.Sessions[i].Similar
	}
}
