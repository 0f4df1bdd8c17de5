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

// question returns the index of the sentence that the work waits on, or -1.
// An offer is such a sentence only when something is blocked.
func (a answer) question(blocked bool) int {
	blocked = blocked || a.any(held)
	request := -1
	for i, s := range slices.Backward(a) {
		switch {
		case s.has(closer) && !s.has(choice), a.rhetorical(i):
		case s.has(asked) && s.has(offer|mayI):
			elective := s.has(extra) || s.has(offer) && !s.has(choice|gate)
			if blocked && !s.has(extra) || !elective || s.has(choice) && !s.has(offer) || s.has(gate) && !a.any(finished) || blocked && s.has(gate|choice) {
				return i
			}
		case s.has(asked):
			if !s.has(advice) || blocked {
				return i
			}
		case request >= 0:
		case s.has(needs) && !s.has(earlier|denial) && (blocked || !s.has(offer)),
			s.has(tellMe) && (s.has(choice|gate) && !s.has(offer|extra) || !s.has(offer|supposing|extra) && (blocked || s.has(promise))),
			s.has(heading) && s.has(questionsTitle) && a.hasContent(i):
			request = i
		}
	}
	return request
}

// rhetorical reports whether sentence i is a question that the answer goes on to answer.
func (a answer) rhetorical(i int) bool {
	s := a[i]
	if !s.has(asked) || i == len(a)-1 || s.has(offer|mayI) && !s.has(musing) {
		return false
	}
	if s.has(musing) {
		return true
	}
	if s.has(addressed|choice) && !a[i+1].has(reply) {
		return false
	}
	// A question to the user is the last word, or is followed by more of its kind.
	return a[i+1].has(reply) || !a[:i].any(held|needs|questionsTitle) && !a[i+1:].any(held|needs|tellMe|promise)
}

// undone returns the index of the sentence that shows work left undone, or -1.
func (a answer) undone() int {
	found, repaired := -1, false
	for i, s := range slices.Backward(a) {
		switch {
		case s.has(heading):
			if s.has(undoneTitle) && a.hasContent(i) && !s.has(optional) && !a[i+1:].any(allDone) {
				return i
			}
		case s.has(unchecked):
			found = i
		case s.has(excused | denial | closer), s.has(earlier) && !s.has(persists), s.has(leftToUser) && !s.has(unverified|failing|stopped):
		case s.has(unverified|stopped) && !s.has(optional), s.has(notDone) && !s.has(optional|advice) && !a[i+1:].any(allDone):
			return i
		case s.has(failing) && !repaired && !s.has(supposing|design|workaround) && !s.mended && !a.excusedAfter(i):
			if s.has(persists) || i >= len(a)-recent {
				return i
			}
		}
		repaired = repaired || s.has(finished) && !s.has(failing|partly)
	}
	if last := len(a) - 1; found < 0 && last >= 0 && a[last].trailsOff() {
		return last
	}
	return found
}

// recent is how many sentences from the end a weak phrase still counts.
const recent = 4

// excusedAfter reports whether the next sentence puts a failure outside the request.
func (a answer) excusedAfter(i int) bool { return i+1 < len(a) && a[i+1].has(excused) }

// trailsOff reports whether a last sentence announces work, or stops short.
func (s sentence) trailsOff() bool {
	return s.has(cutOff) || s.has(promise) && !s.has(offer|supposing|tellMe|closer|asked|habit)
}

// suggestion returns the index of the sentence that offers a further step, or -1.
func (a answer) suggestion() int {
	for i, s := range slices.Backward(a) {
		switch {
		case s.has(heading):
			if s.has(nextTitle|optional) && a.hasContent(i) {
				return i
			}
		case s.has(denial), s.has(closer) && !s.has(specific), a.rhetorical(i):
		case s.has(offer | leftToUser), s.has(asked) && s.has(mayI|advice), s.has(advice) && !s.has(earlier),
			s.has(hint|optional) && i >= len(a)-2 && !s.has(earlier|design),
			s.has(tellMe) && s.has(promise):
			return i
		}
	}
	return -1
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
