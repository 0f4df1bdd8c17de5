package recall

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"soloflow.invalid/soloflow.git/internal/prose"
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
	answered []gist // with the opening of each request, in lower case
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
	a.LimitNext(sc.caps.actions)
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
		turns, err := gists(tx, s.row, sc.period)
		if err != nil {
			return nil, err
		}
		// The agent that is asking may not have logged its call yet, only the user's question.
		turns = slices.DeleteFunc(turns, func(t gist) bool {
			return t.aside || t.asked && t.ending == logs.Unanswered && strings.EqualFold(t.request, sc.question)
		})
		r := recent{Session: s}
		if err := r.sumUp(tx, turns, sc.now.Location()); err != nil {
			return nil, err
		}
		for _, t := range turns {
			if t.asked && t.ending == logs.Answered {
				t.request = strings.ToLower(cut(t.request, maxEvidence))
				r.answered = append(r.answered, t)
			}
		}
		if r.RequestCount > 0 {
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
		a.Kind, a.Evidence = Unanswered, s.lastRequest()
	case kind == closing.Question:
		a.Kind, a.Evidence = Question, s.evidence
	case kind == closing.Unfinished:
		a.Kind, a.Evidence = Unfinished, strings.Join(append([]string{s.evidence}, s.OpenTodos...), " ☐ ")
	case len(s.OpenTodos) > 0:
		a.Kind, a.Evidence = Unfinished, "☐ "+strings.Join(s.OpenTodos, " ☐ ")
	case kind == closing.Suggestion:
		a.Kind, a.Evidence = Suggestion, s.evidence
	}
	a.Evidence = cut(prose.OneLine(shown(a.Evidence, 0)), maxEvidence)
	a.ID = actionID(s.Agent, s.ID, a.Kind, a.Evidence)
	return a
}

func (s recent) lastRequest() string { return s.Requests[len(s.Requests)-1] }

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
