package recall

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/internal/redact"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/recall/closing"
	"soloflow.invalid/soloflow.git/recall/logs"
)

// Optional is text that is null in JSON when it is empty.
type Optional string

// MarshalJSON implements [json.Marshaler].
func (o Optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return []byte(encode(string(o))), nil
}

// Session is one conversation, with its sub-agents. In the answer to a question
// about a period, it describes only the turns that began in that period.
type Session struct {
	Agent        string      `json:"agent"`
	ID           string      `json:"id"` // the agent's own
	Project      string      `json:"project"`
	Dir          string      `json:"dir"`
	Surface      Optional    `json:"surface"`
	Title        string      `json:"title"`
	LastActive   time.Time   `json:"last_active"`
	Requests     []string    `json:"requests"`
	RequestCount int         `json:"request_count"`
	LastAnswer   Optional    `json:"last_answer"`
	ChangedFiles []string    `json:"changed_files"`
	FileCount    int         `json:"file_count"`
	Ending       logs.Ending `json:"ending"`
	Closing      Optional    `json:"closing"`
	OpenTodos    []string    `json:"open_todos,omitempty"`
	Question     string      `json:"pending_question,omitempty"`
	Live         bool        `json:"live"`
	Resume       Optional    `json:"resume"` // null once the agent has deleted its log
	// Similar counts the like headless runs that were folded into this one.
	Similar int    `json:"similar,omitempty"`
	Match   *Match `json:"match,omitempty"`

	// Root is the folder of the repository.
	Root string `json:"-"`
	// Automated is set if a workflow started the session.
	Automated bool `json:"-"`

	row                     int64
	ended                   logs.Millis
	opening                 string // of its first request
	evidence                string // for Closing
	titled, headless, there bool
}

// ShortID returns eight characters of the id, which are enough for [Index.Transcript].
func (s Session) ShortID() string {
	const n = 8
	switch {
	case len(s.ID) <= n:
		return s.ID
	case s.Agent == "claude" || s.Agent == "gemini":
		return s.ID[:n]
	}
	return s.ID[len(s.ID)-n:] // the others begin with the time
}

// sessionColumns are what scanSession takes, from sessions as s.
const sessionColumns = `s.id, agent, name, dir, root, project, workspace, surface, title, opening`

func scanSession(row sqlite.Scanner, more ...any) (s Session, err error) {
	var workspace, surface string
	err = row.Scan(append([]any{&s.row, &s.Agent, &s.ID, &s.Dir, &s.Root, &s.Project, &workspace, &surface, &s.Title, &s.opening}, more...)...)
	s.titled, s.headless, s.Automated = s.Title != "", surface == "headless", strings.HasPrefix(s.opening, enginePrefix)
	s.Title, s.Surface = redact.Text(cmp.Or(s.Title, s.opening)), Optional(cmp.Or(workspace, surface))
	s.Requests, s.ChangedFiles = []string{}, []string{}
	return s, err
}

func loadSessions(tx *sqlite.Tx, where string, args ...any) (all []Session, err error) {
	err = tx.Each("SELECT "+sessionColumns+" FROM sessions s WHERE "+where+" ORDER BY agent, name", args, func(row sqlite.Scanner) error {
		s, err := scanSession(row)
		all = append(all, s)
		return err
	})
	return all, err
}

// caps say how much is shown. Zero is no cap.
type caps struct {
	sessions, hits, actions int // in an answer
	requests, files         int // of a session
	request, answer         int // characters
}

func capped[T any](list []T, limit int) []T { return list[:min(len(list), cmp.Or(limit, len(list)))] }

func capsFor(full bool) caps {
	if full {
		return caps{}
	}
	return caps{sessions: 200, hits: 10, actions: 15, requests: 5, request: 300, answer: 600, files: 20}
}

// step is a turn without its longer texts.
type step struct {
	id                     int64
	started, ended         logs.Millis
	asked, answered, aside bool
	there                  bool // its log still exists
	ending                 logs.Ending
	files, question        string
	todos                  []byte
	request                string
}

// steps returns the turns of a session that began in a period, in order.
func steps(tx *sqlite.Tx, session int64, p period) ([]step, error) {
	return sqlite.Collect(tx, func(s *step) []any {
		return []any{&s.id, (*int64)(&s.started), (*int64)(&s.ended), &s.asked, &s.answered, &s.aside, &s.there, (*string)(&s.ending), &s.files, &s.question, &s.todos, &s.request}
	}, `SELECT t.id, started, t.ended, asked, answered, aside, NOT gone, ending, files, question, todos, request
		FROM work t JOIN sources s ON s.id = t.source JOIN requests ON turn = t.id
		WHERE t.session = ? AND started >= ? AND started < ?`+inOrder, session, p.from, p.to)
}

// describe fills in what a session's turns say.
func describe(tx *sqlite.Tx, s *Session, turns []step, c caps, zone *time.Location) error {
	// A plan that several turns have left alone was abandoned, or never ticked off.
	const planLife = 3
	var answered int64
	var todos []byte
	var requests, files []string
	planAge := 0
	s.Ending = logs.Answered // if only its sub-agents worked in the period
	for _, t := range turns {
		s.ended, files, s.there = max(s.ended, t.ended), append(files, lines(t.files)...), s.there || t.there
		if !t.asked {
			continue
		}
		requests, s.Ending, s.Question = append(requests, t.request), t.ending, shown(t.question, c.request)
		if t.answered {
			answered = t.id
		}
		if planAge++; t.todos != nil {
			todos, planAge = t.todos, 0
		}
	}
	if todos != nil && planAge < planLife {
		if err := json.Unmarshal(redact.JSON(todos), &s.OpenTodos); err != nil {
			return err
		}
	}
	s.LastActive, s.RequestCount = s.ended.Time().In(zone).Truncate(time.Second), len(requests)
	if c.requests > 0 && len(requests) > c.requests {
		requests = slices.Delete(requests, 1, len(requests)-c.requests+1) // how it began, and where it got to
	}
	for _, request := range requests {
		s.Requests = append(s.Requests, shown(request, c.request))
	}
	slices.Sort(files)
	files = slices.Compact(files)
	s.FileCount = len(files)
	for _, file := range capped(files, c.files) {
		s.ChangedFiles = append(s.ChangedFiles, redact.Text(file))
	}
	if s.there {
		s.Resume = resume(*s)
	}
	if answered == 0 {
		return nil
	}
	var answer, evidence string
	var kind closing.Kind
	if err := tx.Row("SELECT closing, evidence, answer FROM answers WHERE turn = ?", answered).Scan((*string)(&kind), &evidence, &answer); err != nil {
		return err
	}
	s.LastAnswer = Optional(shown(answer, c.answer))
	if s.Ending == logs.Answered {
		if kind == "" {
			kind, evidence = closing.Classify(answer)
		}
		s.Closing, s.evidence = Optional(kind), evidence
	}
	return nil
}

// resume returns the shell command that continues a session.
func resume(s Session) Optional {
	agent, _ := logs.AgentNamed(s.Agent)
	id, err := syntax.Quote(s.ID, syntax.LangBash)
	if err != nil || strings.HasPrefix(s.ID, "-") {
		return ""
	}
	command := agent.Resume + " " + id
	if dir, err := syntax.Quote(s.Dir, syntax.LangBash); s.Dir != "" && err == nil {
		command = "cd " + dir + " && " + command
	}
	return Optional(command)
}

// markLive sets Live on the sessions that an agent is working on.
func (x *Index) markLive(sessions []Session) {
	for _, folder := range x.folders {
		var candidates []string
		for _, s := range sessions {
			// Codex keeps its lock while it idles, so there the turn must be open too.
			if s.Agent == folder.Agent && (s.Agent != "codex" || s.Ending == logs.Unanswered) {
				candidates = append(candidates, s.ID)
			}
		}
		if candidates == nil {
			continue
		}
		live := folder.Live(candidates)
		for i, s := range sessions {
			sessions[i].Live = s.Live || s.Agent == folder.Agent && slices.Contains(live, s.ID)
		}
	}
}

// lookUp finds a session by its id, or by either end of that.
func lookUp(tx *sqlite.Tx, id string) (Session, error) {
	const shortest, maxListed = 4, 5
	id = strings.TrimSpace(id)
	found, err := loadSessions(tx, `opening != '' AND (name = ?1 COLLATE NOCASE OR length(?1) >= ?2 AND
		lower(?1) IN (lower(substr(name, 1, length(?1))), lower(substr(name, -length(?1)))))`, id, shortest)
	if err != nil {
		return Session{}, err
	}
	if i := slices.IndexFunc(found, func(s Session) bool { return s.ID == id }); i >= 0 {
		return found[i], nil
	}
	switch len(found) {
	case 0:
		return Session{}, fault.New(fault.NotFound, "no session has the id %q", cut(id, maxOpening)).
			WithHint("ask recall what you did, and take an id from its answer")
	case 1:
		return found[0], nil
	}
	var ids []string
	for _, s := range capped(found, maxListed) {
		ids = append(ids, s.ID)
	}
	return Session{}, fault.New(fault.Invalid, "%d sessions have ids like %q", len(found), id).WithHint("give more of it, such as %s", strings.Join(ids, ", "))
}

// Select returns the sessions with these ids, and all those of a project, given
// by its name or its folder. Only their headings are filled in.
func (x *Index) Select(ctx context.Context, ids []string, project string) (found []Session, err error) {
	err = x.db.Read(ctx, func(tx *sqlite.Tx) error {
		if project != "" {
			all, err := loadSessions(tx, "project != ''")
			if err != nil {
				return err
			}
			var names []string
			for _, s := range all {
				if names = append(names, s.Project); s.in(project) {
					found = append(found, s)
				}
			}
			if found == nil {
				slices.Sort(names)
				return fault.New(fault.NotFound, "no session belongs to the project %q", project).WithHint("%s", fault.Suggest(project, slices.Compact(names)))
			}
		}
		for _, id := range ids {
			s, err := lookUp(tx, id)
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(found, func(other Session) bool { return other.row == s.row }) {
				found = append(found, s)
			}
		}
		return nil
	})
	return found, err
}

// in reports whether the session belongs to a project, given by its name or its folder.
func (s Session) in(project string) bool {
	return strings.EqualFold(s.Project, project) || within(s.Dir, project) || within(s.Root, project)
}
