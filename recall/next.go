package recall

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/internal/repo"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/internal/tokenize"
	"soloflow.invalid/soloflow.git/recall/closing"
	"soloflow.invalid/soloflow.git/recall/logs"
	"soloflow.invalid/soloflow.git/recall/question"
)

// Kind is why something is left to do.
type Kind string

// The kinds, in the order in which they are listed.
const (
	Unanswered  Kind = "unanswered" // interrupted, failed, or never answered
	Question    Kind = "question"
	Unfinished  Kind = "unfinished"
	Suggestion  Kind = "suggestion"
	Uncommitted Kind = "uncommitted"
	Workflow    Kind = "workflow" // added by the caller, who knows the engine
)

func (k Kind) order() int {
	return slices.Index([]Kind{Unanswered, Question, Unfinished, Suggestion, Uncommitted, Workflow}, k)
}

// Action is something that is left to do.
type Action struct {
	ID       string    `json:"id"` // for [Index.Dismiss]; a workflow's own
	Kind     Kind      `json:"kind"`
	Project  string    `json:"project"`
	Session  Optional  `json:"session"`
	Evidence string    `json:"evidence"`
	Agent    string    `json:"agent,omitempty"`
	Title    string    `json:"title,omitempty"`
	Dir      string    `json:"dir"`
	At       time.Time `json:"at"`
	// Resume is the command that takes it up.
	Resume Optional `json:"resume"`
}

const maxEvidence = 240

// Next returns what is left to do in a project, given by its name or its
// folder, or in all if that is empty. Git is given until ctx ends.
func (x *Index) Next(ctx context.Context, project string, now time.Time) ([]Action, error) {
	a := Answer{Next: []Action{}}
	sc := scope{period: lastDays(RecentDays, now), now: now}
	err := x.next(ctx, &a, sc, func(s Session) bool { return project == "" || s.in(project) })
	return a.Next, err
}

// recent is a session as it stands, with what could settle the work of others.
type recent struct {
	Session
	request  string // its last
	answered []step
	open     Action // without a kind if nothing is
	checkout *checkout
}

func (x *Index) next(ctx context.Context, a *Answer, sc scope, wanted func(Session) bool) error {
	var sessions []recent
	var dismissed []string
	// Only git is hurried by ctx: without these there would be no answer at all.
	err := x.db.Read(context.WithoutCancel(ctx), func(tx *sqlite.Tx) (err error) {
		if dismissed, err = sqlite.Column[string](tx, "SELECT action FROM dismissed"); err != nil {
			return err
		}
		sessions, err = loadRecent(tx, sc, wanted)
		return err
	})
	if err != nil {
		return err
	}
	sessions = x.leftOpen(sessions, sc, a.Query.To != "")
	checkouts := checkoutsOf(sessions)
	askGit(ctx, checkouts, time.UnixMilli(sc.from))
	for _, s := range sessions {
		if s.open.Kind != "" && !s.committed() {
			a.Next = append(a.Next, s.open)
		}
	}
	for _, c := range checkouts {
		if c.late {
			a.Unchecked = append(a.Unchecked, c.top)
		} else if len(c.changed) > 0 {
			a.Next = append(a.Next, c.uncommitted())
		}
	}
	a.Next = slices.DeleteFunc(a.Next, func(action Action) bool { return slices.Contains(dismissed, action.ID) })
	if a.Query.Intent == question.Next {
		a.narrow()
	}
	slices.SortStableFunc(a.Next, func(a, b Action) int { return cmp.Compare(a.Kind.order(), b.Kind.order()) })
	listed := capped(a.Next, sc.caps.actions)
	a.Next, a.MoreNext = listed, len(a.Next)-len(listed)
	return nil
}

// leftOpen returns the sessions that were asked about, each with its action if
// no later turn has settled that. bounded leaves out those that went on past the scope.
func (x *Index) leftOpen(all []recent, sc scope, bounded bool) (asked []recent) {
	plain := make([]Session, len(all))
	for i, s := range all {
		plain[i] = s.Session
	}
	x.markLive(plain)
	seen := map[string]bool{}
	for i, s := range all {
		if sc.agent != "" && s.Agent != sc.agent || bounded && s.LastActive.UnixMilli() >= sc.to {
			continue
		}
		// Of a script's runs, only the latest says how things stand.
		action, run := s.action(), s.Project+"\n"+s.opening
		repeated := s.headless && seen[run] || seen[run+action.Evidence]
		if s.Live = plain[i].Live; action.Kind != "" && !repeated && !s.Live && !s.Automated && !s.takenUp(action, all) {
			s.open = action
		}
		seen[run], seen[run+action.Evidence], asked = true, true, append(asked, s)
	}
	return asked
}

// checkoutsOf returns the working trees of sessions, and links each session to its own.
func checkoutsOf(sessions []recent) (all []*checkout) {
	byDir := map[string]*checkout{}
	for i, s := range sessions {
		c, known := byDir[s.Dir]
		if !known {
			if top := repo.Checkout(s.Dir); top != "" {
				at := slices.IndexFunc(all, func(c *checkout) bool { return c.top == top })
				if at < 0 {
					at, all = len(all), append(all, &checkout{top: top, latest: s.Session})
				}
				c = all[at]
			}
			byDir[s.Dir] = c
		}
		if sessions[i].checkout = c; c != nil {
			c.busy, c.open = c.busy || s.Live, c.open || s.open.Kind != ""
		}
	}
	return all
}

// narrow keeps the actions that mention a term of the question, if any does.
func (a *Answer) narrow() {
	if len(a.Query.Terms) == 0 {
		return
	}
	about := slices.DeleteFunc(slices.Clone(a.Next), func(action Action) bool {
		return len(tokenize.Find(action.Project+"\n"+action.Title+"\n"+action.Evidence, a.Query.Terms)) == 0
	})
	if a.Matched = MatchedNone; len(about) > 0 {
		a.Next, a.Matched = about, MatchedSome
	}
}

// loadRecent returns the sessions that have worked since a scope began, the
// latest first. Those of other agents are among them, since they can settle.
func loadRecent(tx *sqlite.Tx, sc scope, wanted func(Session) bool) (all []recent, err error) {
	sc.agent, sc.to = "", dayStart(sc.now, 1).UnixMilli()
	sessions, err := active(tx, sc)
	if err != nil {
		return nil, err
	}
	for _, s := range sessions {
		if wanted != nil && !wanted(s) {
			continue
		}
		turns, err := steps(tx, s.row, sc.period)
		if err != nil {
			return nil, err
		}
		// The agent that is asking may not have logged its call yet, only the user's question.
		turns = slices.DeleteFunc(turns, func(t step) bool {
			return t.aside || t.asked && t.ending == logs.Unanswered && strings.EqualFold(t.request, sc.question)
		})
		r := recent{Session: s}
		if err := describe(tx, &r.Session, turns, caps{requests: 1, request: maxEvidence, answer: 1}, sc.now.Location()); err != nil {
			return nil, err
		}
		for _, t := range turns {
			if t.asked {
				r.request = t.request
			}
			if t.asked && t.ending == logs.Answered {
				r.answered = append(r.answered, t)
			}
		}
		if r.request != "" {
			all = append(all, r)
		}
	}
	return all, nil
}

// action returns what a session leaves open, going by its structure before its
// wording. The kind is empty if that is nothing.
func (s recent) action() Action {
	a := Action{Project: s.Project, Session: Optional(s.ID), Agent: s.Agent, Title: s.Title, Dir: s.Dir, At: s.LastActive, Resume: s.Resume}
	switch kind := closing.Kind(s.Closing); {
	case s.Question != "":
		a.Kind, a.Evidence = Question, s.Question
	case s.Ending != logs.Answered:
		a.Kind, a.Evidence = Unanswered, s.request
	case kind == closing.Question:
		a.Kind, a.Evidence = Question, s.evidence
	case kind == closing.Unfinished:
		a.Kind, a.Evidence = Unfinished, strings.Join(append([]string{s.evidence}, s.OpenTodos...), " ☐ ")
	case len(s.OpenTodos) > 0:
		a.Kind, a.Evidence = Unfinished, "☐ "+strings.Join(s.OpenTodos, " ☐ ")
	case kind == closing.Suggestion:
		a.Kind, a.Evidence = Suggestion, s.evidence
	}
	a.Evidence = cut(oneLine(shown(a.Evidence, 0)), maxEvidence)
	a.ID = actionID(s.Agent, s.ID, a.Kind, a.Evidence)
	return a
}

func actionID(parts ...any) string { return fmt.Sprintf("%016x", logs.Hash(parts...))[8:] }

func (c *checkout) uncommitted() Action {
	const named = 5
	s, top, changed := c.latest, c.top, c.changed
	evidence := strings.Join(capped(changed, named), ", ")
	if len(changed) > named {
		evidence += fmt.Sprintf(" (+%d)", len(changed)-named)
	}
	return Action{
		ID: actionID(top, changed), Kind: Uncommitted, Project: s.Project, Session: Optional(s.ID),
		Evidence: shown(evidence, maxEvidence), Dir: top, At: s.LastActive,
	}
}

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
				topics = [][]string{topic(s.request), topic(a.Evidence)}
			}
			if request := cut(t.request, maxEvidence); covers(request, topics[0], 0.8) || covers(request, topics[1], 0.6) {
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
		if covers(c.subject, words, 0.6) {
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

// covers reports whether text holds a share of words, and at least two: one
// word, such as "continue", could be about anything.
func covers(text string, words []string, share float64) bool {
	text, held := strings.ToLower(text), 0
	for _, word := range words {
		if strings.Contains(text, word) {
			held++
		}
	}
	return held >= 2 && float64(held) >= share*float64(len(words))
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
