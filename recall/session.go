package recall

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"soloflow.invalid/soloflow.git/internal/redact"
	"soloflow.invalid/soloflow.git/internal/repo"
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

	row              int64
	ended            logs.Millis
	opening          string // of its first request
	evidence         string // for Closing
	titled, headless bool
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

// gist is a turn without its longer texts.
type gist struct {
	id                     int64
	started, ended         logs.Millis
	asked, answered, aside bool
	there                  bool // its log still exists
	ending                 logs.Ending
	files, question        string
	todos                  []byte
	request                string
}

// gists returns the turns of a session that began in a period, in order.
func gists(tx *sqlite.Tx, session int64, p period) ([]gist, error) {
	return sqlite.Collect(tx, func(g *gist) []any {
		return []any{&g.id, (*int64)(&g.started), (*int64)(&g.ended), &g.asked, &g.answered, &g.aside, &g.there, (*string)(&g.ending), &g.files, &g.question, &g.todos, &g.request}
	}, `SELECT t.id, started, t.ended, asked, answered, aside, NOT gone, ending, files, question, todos, request
		FROM work t JOIN sources s ON s.id = t.source JOIN requests ON turn = t.id
		WHERE t.session = ? AND started >= ? AND started < ?`+inOrder, session, p.from, p.to)
}

// sumUp fills in what turns say, with the texts as they are stored.
func (s *Session) sumUp(tx *sqlite.Tx, turns []gist, zone *time.Location) error {
	// A plan that several turns have left alone was abandoned, or never ticked off.
	const planLife = 3
	var answered int64
	var todos []byte
	planAge, there := 0, false
	s.Ending = logs.Answered // if only its sub-agents worked in the period
	for _, t := range turns {
		s.ended, s.ChangedFiles, there = max(s.ended, t.ended), append(s.ChangedFiles, lines(t.files)...), there || t.there
		if !t.asked {
			continue
		}
		s.Requests, s.Ending, s.Question = append(s.Requests, t.request), t.ending, t.question
		if t.answered {
			answered = t.id
		}
		if planAge++; t.todos != nil {
			todos, planAge = t.todos, 0
		}
	}
	slices.Sort(s.ChangedFiles)
	s.ChangedFiles = slices.Compact(s.ChangedFiles)
	s.LastActive, s.RequestCount, s.FileCount = s.ended.Time().In(zone).Truncate(time.Second), len(s.Requests), len(s.ChangedFiles)
	if there {
		s.Resume = resume(*s)
	}
	if todos != nil && planAge < planLife {
		if err := json.Unmarshal(todos, &s.OpenTodos); err != nil {
			return err
		}
	}
	if answered == 0 {
		return nil
	}
	return s.loadAnswer(tx, answered)
}

func (s *Session) loadAnswer(tx *sqlite.Tx, turn int64) error {
	var kind closing.Kind
	err := tx.Row("SELECT closing, evidence, answer FROM answers WHERE turn = ?", turn).Scan((*string)(&kind), &s.evidence, (*string)(&s.LastAnswer))
	if err != nil || s.Ending != logs.Answered {
		return err
	}
	if kind == "" {
		kind, s.evidence = closing.Classify(string(s.LastAnswer))
	}
	s.Closing = Optional(kind)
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

// in reports whether the session belongs to a project, given by its name or its folder.
func (s Session) in(project string) bool {
	return strings.EqualFold(s.Project, project) || repo.Within(s.Dir, project) || repo.Within(s.Root, project)
}
