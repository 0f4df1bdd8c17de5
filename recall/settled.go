package recall

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/internal/tokenize"
)

// takenUp reports whether a later session of the project answered a request for
// the same thing.
func (s recent) takenUp(a Action, sessions []recent) bool {
	var topics [][]string
	for _, other := range sessions {
		if other.row == s.row || other.Project != s.Project {
			continue
		}
		for _, t := range other.answered {
			if t.started < s.ended {
				continue
			}
			if topics == nil {
				topics = [][]string{topic(s.lastRequest()), topic(a.Evidence)}
			}
			if covers(t.request, topics[0], 0.8) || covers(t.request, topics[1], 0.6) {
				return true
			}
		}
	}
	return false
}

// committed reports whether a later commit settled an action. Committing a
// session's files accepts its work as it is, but does not finish what it said
// was unfinished: for that, one of them must have been changed again.
func (s recent) committed() bool {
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

// Dismiss drops next actions for good, given their ids or those of their
// sessions, and returns them. A session that goes on can give new ones.
func (x *Index) Dismiss(ctx context.Context, ids []string, now time.Time) (dismissed []Action, err error) {
	a := Answer{}
	if err := x.next(ctx, &a, scope{period: lastDays(dismissDays, now), now: now}, nil); err != nil {
		return nil, err
	}
	for _, id := range ids {
		i := slices.IndexFunc(a.Next, func(action Action) bool {
			return strings.EqualFold(action.ID, id) || action.Kind != Uncommitted && string(action.Session) == id
		})
		if i < 0 {
			return nil, fault.New(fault.NotFound, "no open action has the id %q", id).WithHint("ask recall what is next, and take an id from its answer")
		}
		dismissed = append(dismissed, a.Next[i])
	}
	return dismissed, x.db.Write(ctx, func(tx *sqlite.Tx) error {
		for _, action := range dismissed {
			if err := tx.Exec("INSERT OR IGNORE INTO dismissed VALUES (?)", action.ID); err != nil {
				return err
			}
		}
		return nil
	})
}

// dismissDays is how far back an action can be dismissed: a question may name a longer period than usual.
const dismissDays = 90
