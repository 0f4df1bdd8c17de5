// Package closing says how an agent's final answer leaves the work: waiting for
// the user, unfinished, finished with a suggestion, or done.
//
// It reads wording alone, in Korean and English. Code, tables and quotations
// are set aside, each remaining sentence is judged by the phrases in it, and a
// failure counts only if no later sentence reports its repair. Time is bounded
// whatever the answer's length.
package closing

import (
	"slices"
	"strings"
)

// Kind is how an answer leaves the work.
type Kind string

// The kinds, most urgent first. An answer has the first that fits.
const (
	Question   Kind = "question"   // the work waits for the user's answer
	Unfinished Kind = "unfinished" // some of it is undone, failed, unverified or cut off
	Suggestion Kind = "suggestion" // it is done, and a specific further step is offered
	Done       Kind = "done"       // nothing is open
)

// Classify returns the kind of an answer in Markdown, and the sentence that
// shows it. There is no evidence for [Done].
func Classify(answer string) (kind Kind, evidence string) {
	a := read(answer)
	undone := a.undone()
	if i := a.question(undone >= 0); i >= 0 {
		return Question, a.quote(i)
	}
	if undone >= 0 {
		return Unfinished, a.quote(undone)
	}
	if i := a.suggestion(); i >= 0 {
		return Suggestion, a.quote(i)
	}
	return Done, ""
}

// suggestion returns the index of the sentence that offers a further step, or -1.
func (a answer) suggestion() int {
	last := a.lastWord()
	for i, s := range slices.Backward(a) {
		switch {
		case s.has(heading):
			if s.has(nextTitle|optional|advice) && a.hasContent(i) {
				return i
			}
		case s.has(denial) && !s.has(offer|contrast), s.has(closer) && !s.has(specific), a.rhetorical(i):
		case s.has(offer | leftToUser), s.has(able) && s.has(extra), s.has(asked) && s.proposes(), s.has(advice) && !s.has(earlier), s.has(tellMe) && s.has(promise):
			return i
		// An explanation is full of "could" and "would"; after a report they look ahead.
		case s.has(hint|optional) && i >= last-1 && (s.final || !a[last].has(finished)) && !s.has(earlier|design|item) && a[:i].any(acted|finished),
			s.has(command) && i == last && i > 0 && !s.has(item):
			return i
		}
	}
	return -1
}

// lastWord returns the index of the last sentence that is more than a courtesy.
func (a answer) lastWord() int {
	i := len(a) - 1
	for i > 0 && a[i].has(closer) {
		i--
	}
	return i
}

// hasContent reports whether something other than "none" stands under heading i.
func (a answer) hasContent(i int) bool {
	return i+1 < len(a) && !a[i+1].has(nothing)
}

func (a answer) any(c cue) bool {
	return slices.ContainsFunc(a, func(s sentence) bool { return s.has(c) })
}

// quote returns sentence i; for a heading, with the first items under it.
func (a answer) quote(i int) string {
	const mostItems = 3
	if !a[i].has(heading) || i == len(a)-1 {
		return a[i].text
	}
	items := []string{a[i+1].text}
	for _, s := range a[i+2:] {
		if !s.has(item) || len(items) == mostItems {
			break
		}
		items = append(items, s.text)
	}
	return strings.TrimRight(a[i].text, ":*") + ": " + strings.Join(items, "; ")
}
