package recall

import (
	"context"
	"slices"
	"strings"
	"time"

	"soloflow.invalid/soloflow.git/internal/redact"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/internal/tokenize"
)

// Matched says how many of a question's terms the sessions in its answer hold.
type Matched string

// A search asks for less only when more found nothing.
const (
	MatchedAll  Matched = "all"
	MatchedSome Matched = "some"
	MatchedNone Matched = "none"
)

// Match is the passage of a session that fits a search best.
type Match struct {
	At      time.Time `json:"at"`
	Where   string    `json:"where"` // request, answer, title, or work: remarks, commands, files and failures
	Passage string    `json:"passage"`
}

// hit is a session that a search found.
type hit struct {
	Session
	turn int64 // its best
}

// rank returns the sessions in a scope that match an FTS5 query, the best
// first. Age can halve a score, and has done half of that after a month.
func rank(tx *sqlite.Tx, sc scope, query string) (hits []hit, err error) {
	if query == "" {
		return nil, nil
	}
	const month = 30 * 24 * time.Hour
	err = tx.Each(`
		WITH found (turn, own, score) AS MATERIALIZED (
			SELECT rowid, true, bm25(turn_words, 3, 2, 1) FROM turn_words WHERE turn_words MATCH ?5
			UNION ALL
			SELECT (SELECT id FROM work WHERE session = title_words.rowid AND asked AND started >= ?1 ORDER BY started LIMIT 1), false, bm25(title_words)
			FROM title_words WHERE title_words MATCH ?5
		), best AS (
			SELECT session, turn, started, max(sum(asked AND own), sum(asked) > 0) AS requests,
				min(score * (1 + 1.0 / (1 + max(?6 - started, 0) * 1.0 / ?7))) AS score
			FROM found CROSS JOIN work t ON t.id = turn WHERE started >= ?1 AND started < ?2 GROUP BY session)
		SELECT `+sessionColumns+`, turn, requests FROM best JOIN sessions s ON s.id = session
		WHERE `+inScope+" ORDER BY score, agent, name",
		sc.args(query, sc.now.UnixMilli(), month.Milliseconds()), func(row sqlite.Scanner) (err error) {
			var h hit
			var requests int
			h.Session, err = scanSession(row, &h.turn, &requests)
			h.RequestCount = requests
			hits = append(hits, h)
			return err
		})
	return hits, err
}

// search reports the sessions that hold terms. Its totals count the requests that do.
func search(tx *sqlite.Tx, sc scope, terms []string) (Report, Matched, error) {
	matched := MatchedAll
	hits, err := rank(tx, sc, tokenize.All(terms))
	if err == nil && hits == nil {
		terms = slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return tokenize.All([]string{term}) == "" })
		var each []string
		for _, term := range terms {
			each = append(each, "("+tokenize.All([]string{term})+")")
		}
		matched = MatchedSome
		hits, err = rank(tx, sc, strings.Join(each, " OR "))
	}
	if err != nil {
		return Report{}, "", err
	}
	if hits == nil {
		matched = MatchedNone
	}
	sessions := make([]Session, len(hits))
	for i, h := range hits {
		sessions[i] = h.Session
	}
	r := newReport(sessions, sc)
	r.Sessions = capped(sessions, sc.caps.hits)
	r.Omitted = len(sessions) - len(r.Sessions)
	for i := range r.Sessions {
		const width = 200
		if r.Sessions[i].Match, err = hits[i].match(tx, terms, width, sc.now.Location()); err != nil {
			return Report{}, "", err
		}
	}
	return r, matched, r.describe(tx, sc)
}

func (h hit) match(tx *sqlite.Tx, terms []string, width int, zone *time.Location) (*Match, error) {
	turn, err := loadTurn(tx, h.turn)
	if err != nil {
		return nil, err
	}
	m, most := &Match{At: turn.Start.Time().In(zone).Truncate(time.Second)}, -1
	consider := func(where string, texts ...string) {
		for _, text := range texts {
			if most == len(terms) {
				return
			}
			if passage, found := tokenize.Passage(redact.Text(text), terms, width); found > most && text != "" {
				m.Where, m.Passage, most = where, passage, found
			}
		}
	}
	consider("request", turn.Request)
	consider("answer", turn.Answer)
	consider("work", rest(turn)...)
	consider("title", h.Title)
	return m, nil
}

// Passages returns the sessions that say most about a text, such as the prompt
// of a step, each with its heading and its Match. A project, given by its name
// or its folder, keeps out the others. Workflows' own sessions are left out.
func (x *Index) Passages(ctx context.Context, text, project string, now time.Time, limit int) (found []Session, err error) {
	const width = 600
	err = x.db.Read(ctx, func(tx *sqlite.Tx) error {
		hits, err := rank(tx, scope{period: always, now: now}, tokenize.Any(text))
		if err != nil {
			return err
		}
		hits = slices.DeleteFunc(hits, func(h hit) bool { return h.Automated || project != "" && !h.in(project) })
		terms := tokenize.Keywords(text)
		for _, h := range capped(hits, limit) {
			if h.Match, err = h.match(tx, terms, width, now.Location()); err != nil {
				return err
			}
			found = append(found, h.Session)
		}
		return nil
	})
	return found, err
}
