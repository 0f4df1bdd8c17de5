// Package closing says how an agent's final answer leaves the work: waiting for
// the user, unfinished, finished with a suggestion, or done.
//
// It reads wording alone, in Korean and English. Code, tables and quotations
// are set aside, each remaining sentence is judged by the phrases in it, and a
// failure counts only if no later sentence reports its repair. Time is bounded
// whatever the answer's length.
package closing

import (
	"math/bits"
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
		case s.has(closer) && !(blocked && s.has(choice)), a.rhetorical(i):
		case s.has(asked):
			if !s.proposes() || blocked && (!s.has(extra) || s.has(gate|choice)) {
				return i
			}
		case request >= 0:
		case s.has(heading) && s.has(questionsTitle) && a.hasContent(i), a.requests(i, blocked):
			request = i
		}
	}
	return request
}

// requests reports whether sentence i asks, without a question mark, for what the work needs.
func (a answer) requests(i int, blocked bool) bool {
	switch s := a[i]; {
	case s.has(needs), s.has(gate) && s.has(promise) && s.has(supposing|offer) && !a[:i].any(acted):
		return !s.has(earlier|denial) && (blocked || !s.has(offer) || s.has(gate))
	case !s.has(tellMe) || s.has(offer):
		return false
	case s.has(choice|gate) && !s.has(extra), a.any(unsure):
		return true
	case s.has(promise):
		return blocked || s.has(gate) || !a[:i].any(finished|acted)
	default:
		return (blocked || !a.any(finished|acted)) && !s.has(supposing|extra)
	}
}

// proposes reports whether a question puts forward a step that could be declined
// at no cost to the request.
func (s sentence) proposes() bool {
	switch {
	case s.has(offer):
		return s.has(extra) || !s.has(choice|gate)
	case s.has(mayI):
		return (s.has(extra) || s.has(advice)) && !s.has(choice|gate)
	}
	return s.has(advice) || s.has(extra) && s.has(wish) && !s.has(choice)
}

// rhetorical reports whether sentence i is a question that the answer goes on to answer.
func (a answer) rhetorical(i int) bool {
	s := a[i]
	switch {
	case !s.has(asked) || i == len(a)-1:
		return false
	case s.has(musing) || a[i+1].has(reply):
		return true
	case s.has(offer|addressed|choice) || a[i+1].has(asked) && !a[i+1].has(closer) || a.any(held|needs|questionsTitle|unsure) || a[i+1:].any(promise):
		return false
	}
	if s.has(mayI) {
		return a[i+2:].any(finished)
	}
	return !a[i+1].has(supposing) && (a[i+1:].any(finished|acted|failed|stopped|notDone) || !a[:i].any(finished|acted) && i > 0 || len(a)-i > recent)
}

// undone returns the index of the sentence that shows work left undone, or -1.
func (a answer) undone() int {
	found, repaired, last := -1, false, a.lastWord()
	for i, s := range slices.Backward(a) {
		switch {
		case s.has(heading):
			if s.has(undoneTitle|notDone|unverified) && a.hasContent(i) && !s.has(optional|excused) && !a[i+1:].any(allDone) {
				return i
			}
		case s.has(unchecked):
			found = i
		case s.has(excused | denial | closer | asked), s.has(earlier) && !s.has(persists), s.has(leftToUser) && !s.has(unverified|trouble|breaks|stopped):
		case s.has(unverified|stopped) && !s.has(optional), s.has(notDone) && !s.has(optional|advice) && !a[i+1:].any(allDone):
			return i
		case repaired || s.mended && !s.has(parallel) || s.has(supposing|design|workaround|advice|offer) || a.excusedAfter(i):
		case !s.has(failed|persists) && !a.any(acted|finished|attempt): // an explanation
		case i == last && i > 0 && s.has(lingers) && !s.has(finished|item),
			s.shortfall() >= 2 && (last-i < recent || s.has(persists) && s.has(failed|breaks)):
			return i
		}
		repaired = repaired || s.repairs()
	}
	if end := len(a) - 1; found < 0 && end >= 0 && a[end].trailsOff() {
		return end
	}
	return found
}

// recent is how many sentences from the end a shortfall still counts.
const recent = 4

// shortfall counts the signs that a sentence reports something amiss. One alone
// is common in a description; two, or a plain failure, seldom are.
func (s sentence) shortfall() int {
	signs := bits.OnesCount64(uint64(s.cues & (negation | contrast | persists | attempt)))
	if s.has(trouble | breaks) {
		signs++
	}
	if s.has(failed) {
		signs += 2
	}
	if s.has(checks) && s.has(breaks) && !s.has(subject) {
		signs++
	}
	return signs
}

// repairs reports whether a sentence settles the failures before it.
func (s sentence) repairs() bool {
	if s.has(parallel | closer | supposing | offer | hint) {
		return false
	}
	return s.has(denial) || s.has(finished) && (s.mended || !s.has(failed|breaks|negation|contrast))
}

// excusedAfter reports whether the next sentence puts a failure outside the request.
func (a answer) excusedAfter(i int) bool { return i+1 < len(a) && a[i+1].has(excused) }

// trailsOff reports whether a last sentence announces work, or stops short.
func (s sentence) trailsOff() bool {
	return s.has(cutOff) || s.has(promise|letMe) && !s.has(offer|supposing|tellMe|closer|asked|habit)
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
		case s.has(hint|optional) && i >= last-1 && !s.has(earlier|design|item) && a[:i].any(acted|finished),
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
