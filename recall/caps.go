package recall

import (
	"cmp"
	"slices"
	"strings"

	"soloflow.invalid/soloflow.git/internal/redact"
)

// caps say how much is shown. Zero is no cap.
type caps struct {
	sessions, hits, actions int // in an answer
	requests, files         int // of a session
	request, answer         int // characters
}

func capped[T any](list []T, limit int) []T { return list[:min(len(list), cmp.Or(limit, len(list)))] }

func capsFor(full bool) caps {
	if full {
		return caps{}
	}
	return caps{sessions: 200, hits: 10, actions: 15, requests: 5, request: 300, answer: 600, files: 20}
}

// Limit keeps n sessions, and counts the others as omitted. Projects take turns,
// except among the results of a search, where the best stay.
func (r *Report) Limit(n int) {
	r.Sessions = share(r.Sessions, n, func(s *Session) ProjectID {
		if s.Match != nil {
			return ProjectID{}
		}
		return s.ProjectID()
	})
	r.countOmitted()
}

// LimitNext keeps n actions, and counts the others. Kinds take turns.
func (a *Answer) LimitNext(n int) {
	kept := share(a.Next, n, func(action *Action) ActionKind { return action.Kind })
	a.Next, a.MoreNext = kept, a.MoreNext+len(a.Next)-len(kept)
}

// share returns n items of a list in their order, or all if n is zero. Groups
// take turns to give their first, so that a large one cannot crowd out the rest.
func share[T any, G comparable](list []T, n int, group func(*T) G) []T {
	if n == 0 || n >= len(list) {
		return list
	}
	indexes, rounds, sizes := make([]int, len(list)), make([]int, len(list)), map[G]int{}
	for i := range list {
		name := group(&list[i])
		indexes[i], rounds[i] = i, sizes[name]
		sizes[name]++
	}
	slices.SortFunc(indexes, func(a, b int) int { return cmp.Or(rounds[a]-rounds[b], a-b) })
	slices.Sort(indexes[:n])
	kept := make([]T, n)
	for i := range kept {
		kept[i] = list[indexes[i]]
	}
	return kept
}

// show masks the texts of a session again, and cuts them to the caps.
func (s *Session) show(c caps) {
	if c.requests > 0 && len(s.Requests) > c.requests {
		s.Requests = slices.Delete(s.Requests, 1, len(s.Requests)-c.requests+1) // how it began, and where it got to
	}
	s.ChangedFiles = capped(s.ChangedFiles, c.files)
	showAll(s.Requests, c.request)
	showAll(s.ChangedFiles, 0)
	showAll(s.OpenTodos, 0)
	s.Question, s.LastAnswer = shown(s.Question, c.request), Optional(shown(string(s.LastAnswer), c.answer))
}

func showAll(texts []string, limit int) {
	for i, text := range texts {
		texts[i] = shown(text, limit)
	}
}

// shown masks stored text again, and cuts it to a number of characters unless that is zero.
func shown(text string, limit int) string {
	return cut(redact.Text(text), limit)
}

// cut is stored in openings and hashed into the ids of actions, so it must not change.
func cut(text string, limit int) string {
	if limit == 0 || len(text) <= limit {
		return text
	}
	for end := range text {
		if limit--; limit < 0 {
			return strings.TrimSpace(text[:end]) + "…"
		}
	}
	return text
}
