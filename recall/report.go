package recall

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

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

// Project counts the work on one project. Work in no folder has no name.
type Project struct {
	Name     string `json:"name"`
	Sessions int    `json:"sessions"`
	Requests int    `json:"requests"`
}

// active returns the headings of the sessions that worked in a scope, the latest first.
func active(tx *sqlite.Tx, sc scope) ([]Session, error) {
	sessions := []Session{}
	err := tx.Each("SELECT "+sessionColumns+", sum(asked) FROM sessions s CROSS JOIN work t ON t.session = s.id WHERE "+inScope+
		" GROUP BY s.id ORDER BY max(ended) DESC, agent, name",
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
	r := newReport(sessions, sc)
	if sc.caps.sessions > 0 {
		r.Sessions = fold(sessions)
	}
	r.Limit(sc.caps.sessions)
	return r, r.describe(tx, sc)
}

func newReport(sessions []Session, sc scope) Report {
	r := Report{Period: sc.dates(sc.now.Location()), Projects: []Project{}, Sessions: sessions}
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

// describe fills in the sessions, ready to be shown. In a long report, some are
// masked while the next are read.
func (r *Report) describe(tx *sqlite.Tx, sc scope) error {
	var showing sync.WaitGroup
	defer showing.Wait()
	for sessions := range slices.Chunk(r.Sessions, 100) {
		for i := range sessions {
			turns, err := gists(tx, sessions[i].row, sc.period)
			if err == nil {
				err = sessions[i].sumUp(tx, turns, sc.now.Location())
			}
			if err != nil {
				return err
			}
		}
		showing.Go(func() {
			for i := range sessions {
				sessions[i].show(sc.caps)
			}
		})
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
	kept := sessions[:0]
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
