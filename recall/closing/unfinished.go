package closing

import (
	"math/bits"
	"slices"
)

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
		case s.isAside():
		case s.has(unverified|stopped) && !s.has(optional),
			s.has(notDone) && !s.has(optional|advice) && !a[i+1:].any(allDone),
			!repaired && a.fallsShort(i, last):
			return i
		}
		repaired = repaired || s.repairs()
	}
	if end := len(a) - 1; found < 0 && end >= 0 && a[end].trailsOff() {
		return end
	}
	return found
}

// isAside reports whether a sentence is about something other than the state
// of the requested work: history, what was out of scope, changes left to commit.
func (s sentence) isAside() bool {
	return s.has(excused|denial|closer|asked) ||
		s.has(earlier) && !s.has(persists) ||
		s.has(leftToUser) && !s.has(unverified|trouble|breaks|stopped)
}

// fallsShort weighs the weaker signs of failure in sentence i; last is the [answer.lastWord].
func (a answer) fallsShort(i, last int) bool {
	switch s := a[i]; {
	case s.mended && !s.has(parallel), s.has(supposing | design | workaround | advice | offer), a.excusedAfter(i), a.motivates(i):
		return false
	case !s.has(failed|persists) && !a.any(acted|finished|attempt): // an explanation
		return false
	case !s.final && !s.has(failed|breaks|lingers):
		return false
	case i == last && i > 0 && s.has(lingers) && !s.has(finished|item):
		return true
	default:
		return s.shortfall() >= 2 && (last-i < recent || s.has(persists) && s.has(failed|breaks))
	}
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

// motivates reports whether sentence i, after finished work, is only the reason
// for the step that the next one puts forward: "The old key is still there. I'd revoke it."
func (a answer) motivates(i int) bool {
	return i+1 < len(a) && a[i+1].has(offer|advice) && !a[i+1].has(gate) &&
		a[i].has(persists) && !a[i].has(breaks|checks|trouble) && a[:i].any(finished)
}

// trailsOff reports whether a last sentence announces work, or stops short.
func (s sentence) trailsOff() bool {
	return s.has(cutOff) || s.has(promise|letMe) && !s.has(offer|supposing|tellMe|closer|asked|habit)
}
