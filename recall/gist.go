package recall

import (
	"encoding/json"
	"slices"
	"time"

	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/recall/closing"
	"soloflow.invalid/soloflow.git/recall/logs"
)

// gist is a turn without its answer and its workings.
type gist struct {
	id                       int64
	started, ended           logs.Millis
	answered, aside, there   bool // there: its log still exists
	ending                   logs.Ending
	request, files, question string // a sub-agent's turn has no request
	todos                    []byte
}

// eachGists calls f for each session, by its index, with its turns that began in
// a period. They are in order, and valid only until f returns.
func eachGists(tx *sqlite.Tx, sessions []Session, p period, f func(i int, turns []gist) error) error {
	rows, places := make([]int64, len(sessions)), make(map[int64]int, len(sessions))
	for i := range sessions {
		rows[i], places[sessions[i].row] = sessions[i].row, i
	}
	var (
		session, previous int64
		g                 gist
		turns             []gist
	)
	fields := []any{
		&session, &g.id, (*int64)(&g.started), (*int64)(&g.ended), &g.answered, &g.aside, &g.there, (*string)(&g.ending),
		&g.request, &g.files, &g.question, &g.todos,
	}
	err := tx.Each(`
		SELECT s.session, t.id, started, t.ended, answered, aside, NOT gone, ending, request, files, question, todos
		FROM sources s CROSS JOIN work t ON t.source = s.id CROSS JOIN requests ON turn = t.id
		WHERE s.session IN `+listed+" AND started >= ?2 AND started < ?3"+inOrder,
		[]any{encode(rows), p.from, p.to}, func(row sqlite.Scanner) error {
			err := row.Scan(fields...)
			if err == nil && session != previous && len(turns) > 0 {
				turns, err = turns[:0], f(places[previous], turns)
			}
			turns, previous = append(turns, g), session
			return err
		})
	if err != nil || len(turns) == 0 {
		return err
	}
	return f(places[previous], turns)
}

// sumUp fills in what turns say, with the texts as they are stored. The last answer is left to [loadAnswers].
func (s *Session) sumUp(turns []gist, zone *time.Location) error {
	// A plan that several turns have left alone was abandoned, or never ticked off.
	const planLife = 3
	var todos []byte
	planAge, there := 0, false
	s.Requests = make([]string, 0, len(turns))
	s.Ending = logs.Answered // if only its sub-agents worked in the period
	for _, t := range turns {
		s.ended, s.ChangedFiles, there = max(s.ended, t.ended), append(s.ChangedFiles, lines(t.files)...), there || t.there
		if t.request == "" {
			continue
		}
		s.Requests, s.Ending, s.Question = append(s.Requests, t.request), t.ending, t.question
		if t.answered {
			s.answer = t.id
		}
		if planAge++; t.todos != nil {
			todos, planAge = t.todos, 0
		}
	}
	slices.Sort(s.ChangedFiles)
	s.ChangedFiles = slices.Compact(s.ChangedFiles)
	s.LastActive, s.RequestCount, s.FileCount = moment(s.ended, zone), len(s.Requests), len(s.ChangedFiles)
	if there {
		s.Resume = s.resume()
	}
	if todos == nil || planAge >= planLife {
		return nil
	}
	return json.Unmarshal(todos, &s.OpenTodos)
}

// loadAnswers fills in the last answer of each session that was summed up, and how that closes.
func loadAnswers(tx *sqlite.Tx, sessions []Session) error {
	turns, owners := make([]int64, len(sessions)), make(map[int64]*Session, len(sessions))
	for i := range sessions {
		turns[i], owners[sessions[i].answer] = sessions[i].answer, &sessions[i]
	}
	return tx.Each("SELECT turn, closing, evidence, answer FROM answers WHERE turn IN "+listed, []any{encode(turns)}, func(row sqlite.Scanner) error {
		var turn int64
		var kind closing.Kind
		var evidence, answer string
		if err := row.Scan(&turn, (*string)(&kind), &evidence, &answer); err != nil {
			return err
		}
		s := owners[turn]
		if s.LastAnswer = Optional(answer); s.Ending != logs.Answered {
			return nil
		}
		if kind == "" {
			kind, evidence = closing.Classify(answer)
		}
		s.Closing, s.evidence = Optional(kind), evidence
		return nil
	})
}
