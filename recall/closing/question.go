package closing

import "slices"

// question returns the index of the sentence that the work waits on, or -1.
// An offer is such a sentence only when something is blocked.
func (a answer) question(blocked bool) int {
	blocked = blocked || a.any(held)
	request := -1
	for i, s := range slices.Backward(a) {
		switch {
		case s.has(closer) && (!blocked || !s.has(choice)), a.rhetorical(i):
		case s.has(asked):
			if !s.proposes() || blocked && (!s.has(extra) || s.has(gate|choice)) {
				return i
			}
		case request >= 0: // only a question mark is better evidence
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
	case s.has(choice|gate) && !s.has(extra), a.any(unsure): // "Let me know which."
		return true
	case s.has(promise): // "Send it and I'll go on."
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
	reportGoesOn := a[i+1:].any(finished|acted|failed|stopped|notDone) || len(a)-i > recent
	explaining := i > 0 && !a[:i].any(finished|acted)
	return (reportGoesOn || explaining) && !a[i+1].has(supposing)
}
