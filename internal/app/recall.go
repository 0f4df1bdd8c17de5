package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"soloflow.invalid/soloflow.git/engine/flow"
	"soloflow.invalid/soloflow.git/engine/policy"
	"soloflow.invalid/soloflow.git/engine/proc"
	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/internal/repo"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/recall"
	"soloflow.invalid/soloflow.git/recall/logs"
	"soloflow.invalid/soloflow.git/recall/question"
)

// IndexCommand is the hidden command that brings recall's index up to date.
const IndexCommand = "index"

// How long a call reads new logs before it answers from what it has.
const (
	// ToolPatience leaves a tool the time to answer within five seconds.
	ToolPatience = 3500 * time.Millisecond
	// glancePatience is for calls that another task is waiting on.
	glancePatience = 15 * time.Millisecond
)

const maxRecalledMemories = 3

// LogFolders returns the folders in which recall looks for logs. The variables
// that move them are in [logs.Agents].
func (a *App) LogFolders() []logs.Folder {
	extra := map[string][]string{}
	for agent, folders := range a.config.Recall.Folders {
		for _, folder := range folders {
			extra[agent] = append(extra[agent], a.Env.Path(folder))
		}
	}
	return logs.Folders(a.Env.Home, a.Env.Getenv, extra)
}

// isFolder reports whether a person named a project by its folder.
func isFolder(project string) bool {
	return project == "." || project == "~" || strings.ContainsAny(project, `/\`)
}

// isRelative reports whether a folder depends on where the program was started.
func isRelative(folder string) bool {
	return !filepath.IsAbs(folder) && !strings.HasPrefix(folder, "~")
}

// recallIndex returns the index as it is; see [App.freshIndex].
func (a *App) recallIndex(ctx context.Context) (*recall.Index, error) {
	return a.recall.get(func() (*recall.Index, error) {
		db, err := a.open(ctx, sqlite.Recall)
		if err != nil {
			return nil, err
		}
		var exclude []string
		for _, entry := range a.config.Recall.Exclude {
			if isFolder(entry) && !isRelative(entry) {
				entry = a.Env.Path(entry)
			}
			exclude = append(exclude, entry)
			// Agents record a folder with its links resolved.
			if resolved, err := filepath.EvalSymlinks(entry); err == nil && filepath.IsAbs(entry) {
				exclude = append(exclude, resolved)
			}
		}
		return recall.New(db, a.LogFolders(), exclude), nil
	})
}

// freshIndex returns the index once it has read what is new in the logs. What
// the caller has no patience for is left to a detached indexer or, if the caller
// may start nothing, to later calls.
func (a *App) freshIndex(ctx context.Context, caller Caller, opts recall.SyncOptions) (*recall.Index, recall.Status, error) {
	index, err := a.recallIndex(ctx)
	if err != nil {
		return nil, recall.Status{}, err
	}
	status, err := index.Sync(ctx, opts)
	status.Skipped = append(status.Skipped, a.idleSettings()...)
	if err == nil && status.Pending > 0 && !status.Elsewhere && !caller.ReadOnly {
		if err := proc.Detach(a.Env.Executable, IndexCommand); err != nil {
			a.Env.Log.Warn().Err(err).Msg("the rest of the logs will be read by later calls")
		}
	}
	return index, status, err
}

// idleSettings names what config.yaml asks of recall in vain.
func (a *App) idleSettings() (skipped []recall.Skip) {
	// An agent's own folder is missing when it is not installed; one that was asked for should be there.
	for _, agent := range logs.Agents() {
		for _, folder := range a.config.Recall.Folders[agent.Name] {
			if _, err := os.Stat(a.Env.Path(folder)); errors.Is(err, fs.ErrNotExist) {
				skipped = append(skipped, recall.Skip{Path: a.Env.Path(folder), Reason: "in config.yaml, but not there"})
			}
		}
	}
	for _, entry := range a.config.Recall.Exclude {
		if isFolder(entry) && isRelative(entry) {
			skipped = append(skipped, recall.Skip{Path: entry, Reason: "excludes nothing: in config.yaml, begin a folder with / or ~/"})
		}
	}
	return skipped
}

// IndexLogs reads all that is new in the logs. progress may be nil.
func (a *App) IndexLogs(ctx context.Context, progress func(done, total int)) (recall.Status, error) {
	if err := a.allow(ctx, policy.Read); err != nil {
		return recall.Status{}, err
	}
	_, status, err := a.freshIndex(ctx, Caller{}, recall.SyncOptions{Progress: progress})
	return status, err
}

// RecallRequest asks about past sessions, or reads one.
type RecallRequest struct {
	Question string `json:"question,omitempty" jsonschema:"The user's own words, Korean or English"`
	Session  string `json:"session,omitempty" jsonschema:"Or a session id, to read its turns"`
	From     int    `json:"from,omitempty" jsonschema:"Its first turn to show"`
	Format   string `json:"format,omitempty"`

	Full bool               `json:"-"` // lifts every cap
	Now  time.Time          `json:"-"` // in place of the clock
	Sync recall.SyncOptions `json:"-"`
}

// WantsJSON reports whether that format was asked for.
func (r RecallRequest) WantsJSON() bool { return strings.EqualFold(r.Format, "json") }

// RecallResult is the answer to a question. For a session, it holds that one with its turns.
type RecallResult struct {
	recall.Answer
	Turns []recall.Turn `json:"turns,omitempty"`
	// Memories are those that match a search.
	Memories []Memory      `json:"memories,omitempty"`
	Index    recall.Status `json:"index"`
	// LookedIn is given when there were no logs at all.
	LookedIn []logs.Folder `json:"looked_in,omitempty"`
	// Cut says what a tool's reply leaves out, and how to get it.
	Cut string `json:"cut,omitempty"`
}

// Recall answers a question about past and open work, or reads one session.
func (a *App) Recall(ctx context.Context, caller Caller, req RecallRequest) (r RecallResult, err error) {
	if err := a.allow(ctx, policy.Read); err != nil {
		return r, err
	}
	if req.Format != "" && !req.WantsJSON() && !strings.EqualFold(req.Format, "text") {
		return r, fault.New(fault.Invalid, "there is no format %q", req.Format).WithHint("use text or json")
	}
	if req.Now.IsZero() {
		req.Now = a.Env.Now()
	}
	index, status, err := a.freshIndex(ctx, caller, req.Sync)
	if err != nil {
		return r, err
	}
	if r.Index = status; req.Session != "" {
		r.Answer, r.Turns, err = index.Transcript(ctx, req.Session, req.Now, req.Full)
		if err == nil && req.From > len(r.Turns) {
			return r, fault.New(fault.Invalid, "the session has no turn %d", req.From).WithHint("its last is %d", len(r.Turns))
		}
		r.Turns = r.Turns[min(max(req.From-1, 0), len(r.Turns)):]
		return r, err
	}
	if r.Answer, err = index.Ask(ctx, req.Question, req.Now, req.Full); err != nil {
		return r, err
	}
	if status.Logs == 0 {
		r.LookedIn = a.LogFolders()
	}
	switch intent := r.Query.Intent; {
	case intent == question.Done || !a.hasMainDB():
	case intent == question.Search:
		r.Memories, err = a.MatchingMemories(ctx, strings.Join(r.Query.Terms, " "), maxRecalledMemories)
	case r.Query.Agent == "":
		err = a.addWorkflowActions(ctx, caller, &r.Answer, req.Full)
	}
	return r, err
}

// addWorkflowActions adds the workflows that are open, or have failed lately.
func (a *App) addWorkflowActions(ctx context.Context, caller Caller, answer *recall.Answer, full bool) error {
	const maxConsidered, maxListed = 200, 10
	workflows, err := a.Workflows(ctx, caller, maxConsidered, flow.Draft, flow.Running, flow.Failed)
	listed := 0
	for _, w := range workflows {
		project, at := repo.Of(w.Dir).Name, time.Unix(int64(w.UpdatedAt), 0).In(answer.Now.Location())
		if w.State == flow.Failed && at.AddDate(0, 0, recall.RecentDays).Before(answer.Now) ||
			answer.Query.Project != "" && !strings.EqualFold(project, string(answer.Query.Project)) {
			continue
		}
		if listed++; listed > maxListed && !full {
			answer.MoreNext++
			continue
		}
		answer.Next = append(answer.Next, recall.Action{
			ID: w.ID, Kind: recall.Workflow, Project: project, Title: w.Name, Dir: w.Dir, At: at,
			Evidence: strings.TrimSuffix(w.Name+" ("+string(w.State)+"): "+w.Blocked, ": "), Resume: recall.Optional(w.Next),
		})
	}
	return err
}

// hasMainDB reports whether a workflow or a memory was ever stored. Recall is
// what a new user tries first, and should not create their database.
func (a *App) hasMainDB() bool {
	_, err := os.Stat(filepath.Join(a.Env.Data, sqlite.Main.File()))
	return err == nil
}

// NextActions returns what past sessions left to do in the project of dir. It
// never waits for a backlog of logs, and gives git until ctx ends.
func (a *App) NextActions(ctx context.Context, dir string) ([]recall.Action, error) {
	if err := a.allow(ctx, policy.Read); err != nil {
		return nil, err
	}
	index, _, err := a.freshIndex(context.WithoutCancel(ctx), Caller{}, recall.SyncOptions{Patience: glancePatience})
	if err != nil {
		return nil, err
	}
	return index.Next(ctx, repo.Of(dir).Root, a.Env.Now())
}

// passages returns the sessions in the project of dir that say most about a
// text, the best first, each with its Match. It never waits for a backlog.
func (a *App) passages(ctx context.Context, caller Caller, text, dir string, limit int) ([]recall.Session, error) {
	if err := a.allow(ctx, policy.Read); err != nil {
		return nil, err
	}
	index, _, err := a.freshIndex(ctx, caller, recall.SyncOptions{Patience: glancePatience})
	if err != nil {
		return nil, err
	}
	return index.Passages(ctx, text, repo.Of(dir).Root, a.Env.Now(), limit)
}

// DismissResult lists the next actions that were dismissed.
type DismissResult struct {
	Dismissed []recall.Action `json:"dismissed"`
}

// DismissActions drops next actions, given their ids. A zero now is the clock's.
func (a *App) DismissActions(ctx context.Context, ids []string, now time.Time) (r DismissResult, err error) {
	if err := a.allow(ctx, policy.Create); err != nil {
		return r, err
	}
	index, _, err := a.freshIndex(ctx, Caller{}, recall.SyncOptions{})
	if err != nil {
		return r, err
	}
	if now.IsZero() {
		now = a.Env.Now()
	}
	r.Dismissed, err = index.Dismiss(ctx, ids, now)
	return r, err
}

// ForgetSessionsRequest names sessions to remove from recall's index.
type ForgetSessionsRequest struct {
	Sessions []string
	Project  string // a name or a folder
	// Confirm is shown the sessions first, and stops the call by returning an error.
	Confirm func([]ForgottenSession) error
	Sync    recall.SyncOptions
}

// ForgetSessionsResult lists the sessions that were removed.
type ForgetSessionsResult struct {
	Forgotten []ForgottenSession `json:"forgotten"`
}

// ForgottenSession identifies a session to its user.
type ForgottenSession struct {
	Agent   string `json:"agent"`
	ID      string `json:"id"`
	Project string `json:"project"`
	Dir     string `json:"dir"`
	Title   string `json:"title"`
}

// ForgetSessions removes sessions from recall's index for good.
func (a *App) ForgetSessions(ctx context.Context, req ForgetSessionsRequest) (r ForgetSessionsResult, err error) {
	if err := a.allow(ctx, policy.Delete); err != nil {
		return r, err
	}
	if len(req.Sessions) == 0 && req.Project == "" {
		return r, fault.New(fault.Invalid, "nothing to forget was named").WithHint("give a session's id, or --project NAME")
	}
	index, _, err := a.freshIndex(ctx, Caller{}, req.Sync)
	if err != nil {
		return r, err
	}
	if isFolder(req.Project) {
		req.Project = a.Env.Path(req.Project)
	}
	sessions, err := index.Select(ctx, req.Sessions, req.Project)
	if err != nil {
		return r, err
	}
	for _, s := range sessions {
		r.Forgotten = append(r.Forgotten, ForgottenSession{s.Agent, s.ID, s.Project, s.Dir, s.Title})
	}
	if err := req.Confirm(r.Forgotten); err != nil {
		return r, err
	}
	return r, index.Forget(ctx, sessions)
}
