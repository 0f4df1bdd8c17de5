package recall

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/recall/logs"
)

// tally is as much of a session as it takes to count it, and to choose whether to show it.
type tally struct {
	row      int64
	key      int64 // breaks a tie in the same way in any index
	project  ProjectID
	root     string
	requests int64
	ended    int64
	// run is the agent and the opening of a session that no person sat at, on two lines.
	run     string
	similar int // runs that were folded into it
}

// active returns the sessions that worked in a scope, the latest first. It visits
// the turns of only those that an end of the period cuts.
func active(tx *sqlite.Tx, sc scope) (tallies []tally, err error) {
	var t tally
	fields := []any{&t.row, &t.key, &t.project.Name, &t.root, &t.run, &t.requests, &t.ended}
	err = tx.Each(`
		SELECT id, key, project, root, iif(surface = 'headless' OR instr(opening, ?5) = 1, agent || char(10) || opening, ''),
			iif(whole, requests, (SELECT sum(asked) FROM work WHERE session = s.id AND `+turnInScope+`)),
			iif(whole, last_ended, (SELECT max(ended) FROM work WHERE session = s.id AND `+turnInScope+`))
		FROM (SELECT *, first_started >= ?1 AND last_started < ?2 AS whole FROM sessions) s
		WHERE last_started >= ?1 AND first_started < ?2 AND `+sessionInScope+`
			AND (whole OR EXISTS (SELECT 1 FROM work WHERE session = s.id AND `+turnInScope+`))`,
		sc.args(enginePrefix), func(row sqlite.Scanner) error {
			err := row.Scan(fields...)
			tallies = append(tallies, t)
			return err
		})
	tellApart(tallies)
	slices.SortFunc(tallies, func(a, b tally) int { return cmp.Or(cmp.Compare(b.ended, a.ended), cmp.Compare(a.key, b.key)) })
	return tallies, err
}

// lastRequest returns when the latest request in a scope was made, or zero.
func lastRequest(tx *sqlite.Tx, sc scope) (at logs.Millis, err error) {
	// The session that stopped last has a request, so none that stopped before it began can have a later one.
	err = tx.Row(`
		SELECT coalesce(max((SELECT max(started) FROM work WHERE session = s.id AND asked AND `+turnInScope+`)), 0)
		FROM sessions s WHERE first_started < ?2 AND `+sessionInScope+` AND last_started >= coalesce(
			(SELECT first_started FROM sessions WHERE last_started < ?2 AND `+sessionInScope+` ORDER BY last_started DESC LIMIT 1), ?1)`,
		sc.args()...).Scan(&at)
	return at, err
}

// fold keeps the latest of many like headless runs, such as a script makes.
func fold(tallies []tally) []tally {
	const many = 4
	likes, counts := make([]string, len(tallies)), map[string]int{}
	for i := range tallies {
		likes[i] = tallies[i].likeness()
		counts[likes[i]]++
	}
	kept := tallies[:0]
	for i, t := range tallies {
		switch like := likes[i]; {
		case like == "" || counts[like] > 0 && counts[like] < many:
			kept = append(kept, t)
		case counts[like] > 0:
			t.similar, counts[like] = counts[like]-1, 0
			kept = append(kept, t)
		}
	}
	return kept
}

// likeness is equal for runs whose requests open with the same words, numbers
// and paths aside. It is empty for any other session.
func (t *tally) likeness() string {
	const compared = 4 // words
	agent, opening, isRun := strings.Cut(t.run, "\n")
	if !isRun {
		return ""
	}
	if strings.HasPrefix(opening, enginePrefix) {
		opening = enginePrefix
	}
	words := slices.DeleteFunc(strings.Fields(opening), func(word string) bool {
		return strings.ContainsFunc(word, unicode.IsDigit) || strings.ContainsAny(strings.TrimRight(word, "."), "./")
	})
	return agent + "\n" + t.project.Name + t.project.Dir + "\n" + cmp.Or(strings.Join(capped(words, compared), " "), opening)
}
