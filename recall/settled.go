package recall

import (
	"os"
	"path/filepath"
	"slices"

	"soloflow.invalid/soloflow.git/recall/logs"
)

// answeredRequest could settle what an earlier session left open.
type answeredRequest struct {
	session int64
	started logs.Millis
	text    string
	opening *subject // of text, once it is needed
}

// takenUp reports whether a later session of the project answered a request for
// the same thing.
func (s *recent) takenUp(a Action) bool {
	var asked, left []string
	known := false
	for i := range s.answered {
		later := &s.answered[i]
		if later.session == s.row || later.started < s.ended {
			continue
		}
		if !known {
			if left, known = topic(a.Evidence), true; a.Kind != Unanswered { // whose evidence is the request
				asked = topic(s.lastRequest())
			}
		}
		if later.opening == nil {
			later.opening = newSubject(cut(later.text, maxEvidence))
		}
		if later.opening.covers(asked, 0.8) || later.opening.covers(left, 0.6) {
			return true
		}
	}
	return false
}

// committed reports whether a later commit settled an action. Committing a
// session's files accepts its work as it is, but does not finish what it said
// was unfinished: for that, one of them must have been changed again.
func (s *recent) committed() bool {
	a, git := s.open, s.checkout
	if git == nil {
		return false
	}
	words := topic(a.Evidence)
	for _, c := range git.commits {
		if !c.at.After(s.LastActive) { // the session's own, perhaps
			continue
		}
		if newSubject(c.subject).covers(words, 0.6) {
			return true
		}
		for _, file := range s.ChangedFiles {
			rel, err := filepath.Rel(git.top, file)
			if err != nil || !slices.Contains(c.files, filepath.ToSlash(rel)) {
				continue
			}
			if info, err := os.Stat(file); a.Kind != Unfinished || err == nil && info.ModTime().After(s.ended.Time()) {
				return true
			}
		}
	}
	return false
}
