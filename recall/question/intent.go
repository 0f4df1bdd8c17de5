package question

import (
	"slices"
	"strings"
)

// readIntent takes the phrases that show intent, and returns it with the terms.
// Named says whether an agent or a project was named.
func (s *sentence) readIntent(named bool) (Intent, []string) {
	for _, m := range s.findAll(presentation) {
		s.take(m.span, cueMark)
	}
	next := s.cues(asksNext)
	where := slices.DeleteFunc(s.findAll(asksWhere), func(m match) bool { // "the search box"
		return wordList(" search find lookup ").has(s.text[m.start:m.end]) && (isTopic(s.wordBefore(m.start)) || wordList(" the a my ").has(s.wordBefore(m.start)))
	})
	// "Where did I add the todo list" asks for no open work; "where did I stop" does.
	if len(where) > 0 && s.governs(where[0], next) && s.hasTopicOutside(slices.Concat(next, where)) {
		next = nil
	}
	for _, m := range next {
		s.take(m.span, nextMark)
	}
	done := s.cues(asksDone)
	if len(next) > 0 {
		intent := Next
		if s.alsoAsksDone(done) {
			intent = Both
		}
		s.takeAll(done, where)
		return intent, s.terms(true)
	}
	if len(where) > 0 {
		rest := *s
		rest.takeAll(where)
		if terms := rest.terms(false); len(terms) > 0 && (len(done) == 0 || s.hasTopicOutside(slices.Concat(done, where))) {
			*s = rest
			return Search, terms
		}
		if len(done) == 0 && (named || !strings.ContainsRune(s.text, periodMark)) {
			return Search, []string{}
		}
	}
	// Bare keywords have no subject: "how busy was I last week" is a report.
	report := len(done) > 0 || strings.ContainsRune(s.text, periodMark) && len(s.findAll(aboutMe)) > 0
	s.takeAll(done, where)
	terms := s.terms(report)
	if !report && len(terms) > 0 {
		return Search, terms
	}
	return Done, terms
}

func (s *sentence) takeAll(lists ...[]match) {
	for _, list := range lists {
		for _, m := range list {
			s.take(m.span, cueMark)
		}
	}
}

// cues finds phrases, less the single words that only qualify a topic: "pending
// orders", "report generator", 우선순위 큐.
func (s *sentence) cues(p phrases) []match {
	var cues []match
	for _, m := range s.findAll(p) {
		cue := s.text[m.start:m.end]
		attached := s.text[m.end] != ' '
		qualifies := !strings.Contains(cue, " ") && !openWork.has(cue) && !isPredicate(cue) && !strings.HasPrefix(cue, "summari") && cue != "recap" &&
			!attached && isTopic(s.wordAfter(m.end)) && !strings.HasSuffix(s.wordBefore(m.start), "'s")
		// "Code review" and "query plan" are topics too, when nothing else is asked.
		qualified := wordList(" review report history plan summary overview activity timeline digest progress resume priority 계획 보고서 ").has(cue) &&
			isTopic(s.wordBefore(m.start)) && !strings.ContainsRune(s.text, periodMark)
		if !qualifies && !qualified && s.endsName(m.span) {
			cues = append(cues, m)
		}
	}
	return cues
}

func (s *sentence) hasTopicOutside(cues []match) bool {
	rest := *s
	rest.takeAll(cues)
	return len(rest.terms(false)) > 0
}

// governs reports whether the others all stand in m's clause, apart from m.
func (s *sentence) governs(m match, others []match) bool {
	return !slices.ContainsFunc(others, func(other match) bool {
		return s.clauseAt(other.start) != s.clauseAt(m.start) || other.start < m.end && m.start < other.end
	})
}

// alsoAsksDone reports whether a question about open work asks for a report too.
// "Summarise what is left" does not: the report has to be a clause of its own.
func (s *sentence) alsoAsksDone(done []match) bool {
	for _, m := range done {
		c := s.clauseAt(m.start)
		if !strings.ContainsRune(s.text[c.start:c.end], nextMark) {
			// A bare "정리해 줘" only says how to answer.
			if !wordList(" 정리 요약 ").opens(s.text[m.start:m.end]) || strings.ContainsRune(s.text[c.start:c.end], periodMark) || strings.ContainsRune(s.text[c.end:], nextMark) {
				return true
			}
		}
	}
	// "Yesterday and next steps."
	if i := strings.IndexRune(s.text, periodMark); i >= 0 {
		c := s.clauseAt(i)
		return !strings.ContainsRune(s.text[c.start:c.end], nextMark) && c.end < len(s.text) && s.text[c.end-1] != ','
	}
	return false
}

// clauseEnd matches the last word of a clause.
var clauseEnd = compile(` (?:,|and|then|plus|also|but|vs|versus|&|\+|/|그리고|및|또) |(?:랑|하고|주고|보고|했고|였고|었고|았고|[일것역용약록리황과고]과|[거고리]와|는지|했지|했어|했더라|했나) `)

// clauseAt returns the clause around offset i. What joins two times divides nothing.
func (s *sentence) clauseAt(i int) span {
	c := span{0, len(s.text)}
	for _, m := range clauseEnd().FindAllStringIndex(s.original, -1) {
		end := m[1] - 1
		if m[0] > 0 && s.text[m[0]-1] == periodMark && m[1] < len(s.text) && s.text[m[1]] == periodMark && !s.opensNext(m[1]) {
			continue
		}
		if s.text[end-1] == quoteMark || s.text[end-1] == periodMark || s.text[end] == nextMark {
			continue
		}
		if end > i {
			c.end = end
			break
		}
		c.start = end
	}
	return c
}

// opensNext reports whether the time at offset i belongs to a request for open
// work that follows at once: "yesterday and today's plan".
func (s *sentence) opensNext(i int) bool {
	rest := strings.TrimLeft(s.text[i:], string(periodMark))
	return strings.HasPrefix(rest, "'s "+string(nextMark)) || strings.HasPrefix(rest, " "+string(nextMark)) && s.korean && strings.HasPrefix(s.original[len(s.text)-len(rest):], " 할")
}
