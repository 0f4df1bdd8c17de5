package recall

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"soloflow.invalid/soloflow.git/internal/tokenize"
	"soloflow.invalid/soloflow.git/recall/logs"
)

// answeredRequest could settle what an earlier session left open.
type answeredRequest struct {
	session int64
	started logs.Millis
	text    string
	opening string // of text, in lower case, once it is needed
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
			asked, left, known = topic(s.lastRequest()), topic(a.Evidence), true
		}
		if later.opening == "" {
			later.opening = strings.ToLower(cut(later.text, maxEvidence))
		}
		if covers(later.opening, asked, 0.8) || covers(later.opening, left, 0.6) {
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
		if covers(strings.ToLower(c.subject), words, 0.6) {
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

// topic returns the words that say what a text is about, without those that
// only say that it is open.
func topic(text string) []string {
	var stems []string
	for _, word := range tokenize.Keywords(cut(text, maxEvidence)) {
		if slices.Contains([]string{
			"next", "step", "steps", "suggest", "recommend", "want", "like", "also", "still", "yet", "left", "remain", "remains", "need", "needs", "please",
			"다음", "단계", "후속", "작업", "제안", "추천", "아직", "원하시면", "필요",
		}, word) {
			continue
		}
		for _, ending := range []string{"ing", "ed", "s", "e"} { // "adding" is settled by "add"
			if stem := strings.TrimSuffix(word, ending); len(stem) >= 3 {
				word = stem
			}
		}
		stems = append(stems, word)
	}
	return stems
}

// covers reports whether text, in lower case, holds a part of words, and at
// least two: one word, such as "continue", could be about anything.
func covers(text string, words []string, part float64) bool {
	spare := len(words) - max(2, int(math.Ceil(part*float64(len(words)))))
	for _, word := range words {
		if spare >= 0 && !strings.Contains(text, word) {
			spare--
		}
	}
	return spare >= 0
}
