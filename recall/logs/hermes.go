package logs

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"
)

func hermes() Agent {
	return Agent{
		Name: "hermes", Label: "Hermes", Variables: []string{"HERMES_HOME"}, Resume: "hermes --resume",
		folders: func(home string, getenv func(string) string) []string {
			if runtime.GOOS == "windows" {
				return []string{moved(getenv("HERMES_HOME"), getenv("LOCALAPPDATA"), "hermes")}
			}
			return []string{moved(getenv("HERMES_HOME"), home, ".hermes")}
		},
		find: func(f *finder, folder string) {
			for _, home := range append(f.subfolders(filepath.Join(folder, "profiles")), folder) {
				f.database(filepath.Join(home, "state.db"), listHermes)
			}
		},
	}
}

// hermesSession is a row of sessions. Compression can spread one conversation over several.
type hermesSession struct {
	id, parent, source, title, dir, endReason, config string
	started                                           float64
	messages                                          string // changes when they do
	last                                              float64
}

func listHermes(ctx context.Context, db *database) ([]Source, error) {
	column, err := db.columns(ctx, "sessions")
	if err != nil {
		return nil, err
	}
	message, err := db.columns(ctx, "messages")
	if err != nil {
		return nil, err
	}
	var (
		s    hermesSession
		ids  []string
		byID = map[string]hermesSession{}
	)
	err = db.each(ctx, "SELECT "+commas("id", column("parent_session_id", "''"), column("source", "''"), column("title", "''"),
		column("cwd", column("git_repo_root", "''")), column("end_reason", "''"), column("model_config", "''"), column("started_at", "0"),
		"coalesce(m.stamp, '')", "coalesce(m.last, 0)")+` FROM sessions LEFT JOIN (
			SELECT session_id, max(timestamp) AS last, count(*) || ' ' || max(id) || ' ' || total(`+message("active", "1")+`) AS stamp
			FROM messages GROUP BY session_id) AS m ON m.session_id = id ORDER BY 8, 1`,
		nil, []any{&s.id, &s.parent, &s.source, &s.title, &s.dir, &s.endReason, &s.config, &s.started, &s.messages, &s.last},
		func() { ids, byID[s.id] = append(ids, s.id), s })
	if err != nil {
		return nil, err
	}

	// Parents are older, so each is placed before its children.
	var heads []string
	headOf, ownerOf, chains := map[string]string{}, map[string]string{}, map[string][]hermesSession{}
	for _, id := range ids {
		s := byID[id]
		head, owner := id, id
		switch parent := s.parent; {
		case headOf[parent] == "", s.marks("_branched_from"), s.marks("_reset_from"):
		case byID[parent].endReason == "compression" && !s.marks("_delegate_from"):
			head, owner = headOf[parent], ownerOf[parent]
		case s.marks("_delegate_from"), s.source == "subagent":
			owner = ownerOf[parent]
		}
		if head == id {
			heads = append(heads, id)
		}
		headOf[id], ownerOf[id], chains[head] = head, owner, append(chains[head], s)
	}

	query := "SELECT " + commas("role", "CAST(coalesce(content, '') AS BLOB)", message("tool_call_id", "''"), message("tool_calls", "''"),
		"coalesce(timestamp, 0)", message("_compressed_summary", "0"), message("display_kind", "''"), message("finish_reason", "''")) +
		" FROM messages WHERE session_id = ? AND (" + message("active", "1") + " OR " + message("compacted", "0") + ") ORDER BY id"
	var logs []Source
	for _, id := range heads {
		chain := chains[id]
		logs = append(logs, db.log(id, seconds(chain[len(chain)-1].last), Hash(chain), func(ctx context.Context) (*Log, error) {
			return readHermes(ctx, db, query, ownerOf[id], chain)
		}))
	}
	return logs, nil
}

// marks reports whether the session's configuration names its parent under key.
func (s hermesSession) marks(key string) bool { return gjson.Get(s.config, key).Str == s.parent }

func seconds(unix float64) Millis { return Millis(unix * 1000) }

func readHermes(ctx context.Context, db *database, query, owner string, chain []hermesSession) (*Log, error) {
	head := chain[0]
	r := hermesReader{seen: map[int64]bool{}}
	r.Log = Log{
		Session: owner, Delegated: owner != head.id || head.source == "subagent",
		Surface: hermesSurface(head.source), Began: seconds(head.started),
	}
	for _, s := range chain {
		r.Dir, r.Title = cmp.Or(r.Dir, clean(s.dir, maxInput)), cmp.Or(r.Title, clean(s.title, maxLabel))
	}
	if r.Dir == "" && r.Surface != "" {
		dir, err := hermesPromptDir(ctx, db, head.id)
		if err != nil {
			return nil, err
		}
		r.Dir = clean(dir, maxInput)
	}
	for _, s := range chain {
		var m hermesMessage
		fields := []any{&m.role, &m.content, &m.callID, &m.calls, &m.at, &m.summary, &m.display, &m.finish}
		if err := db.each(ctx, query, []any{s.id}, fields, func() { r.message(m) }); err != nil {
			return nil, err
		}
	}
	return &r.Log, nil
}

// hermesPromptDir returns the folder that a session's system prompt names. Only
// the terminal's sessions record it in a column.
func hermesPromptDir(ctx context.Context, db *database, id string) (string, error) {
	column, err := db.columns(ctx, "sessions")
	if err != nil {
		return "", err
	}
	var prompt string
	err = db.each(ctx, "SELECT "+column("system_prompt", "''")+" FROM sessions WHERE id = ?", []any{id}, []any{&prompt}, func() {})
	return between(prompt, "\nCurrent working directory: ", "\n"), err
}

func hermesSurface(source string) string {
	switch source {
	case "cli", "tui":
		return "cli"
	case "acp":
		return "ide"
	case "desktop":
		return "desktop"
	case "cron", "tool", "kanban", "api_server", "oneshot", "webhook":
		return "headless"
	}
	return ""
}

type hermesMessage struct {
	role, content, callID, calls, display, finish string
	at                                            float64
	summary                                       bool
}

type hermesReader struct {
	transcript
	seen map[int64]bool // compression inserts the rows that it keeps again
}

func (r *hermesReader) repeated(parts ...any) bool {
	key := Hash(parts...)
	was := r.seen[key]
	r.seen[key] = true
	return was
}

func (r *hermesReader) message(m hermesMessage) {
	text := m.content
	if parts, ok := strings.CutPrefix(text, "\x00json:"); ok {
		if text = textOf(gjson.Parse(parts)); m.role == "user" {
			text = cmp.Or(text, imageOnly)
		}
	}
	text, summarised := withoutSummary(text)
	if m.summary && !summarised || r.repeated(m.role, text, m.at, m.callID, m.calls) {
		return
	}
	r.tick(seconds(m.at))
	switch calls := gjson.Parse(m.calls).Array(); {
	case m.role == "user":
		if request := hermesRequest(text); request != "" && m.display != "hidden" {
			r.ask(Hash(m.at, request), request)
		}
	case m.role == "tool":
		r.result(m.callID, text)
	case m.role != "assistant":
	case len(calls) > 0:
		r.toolCalls(text, calls)
	case strings.HasPrefix(text, "Operation interrupted"):
		r.stop(Interrupted)
	case m.finish == "error":
		r.stop(Failed)
	default:
		r.answer(text, false)
	}
}

// withoutSummary returns the real message that a summary was merged into, if any.
func withoutSummary(text string) (string, bool) {
	before, summary, ok := strings.Cut(text, "[CONTEXT COMPACTION")
	if !ok {
		return text, false
	}
	_, after, _ := strings.Cut(summary, "--- END OF CONTEXT SUMMARY")
	_, after, _ = strings.Cut(after, "\n")
	return strings.TrimSpace(before + after), true
}

func hermesRequest(text string) string {
	const typedAfter = "alongside the skill invocation: "
	if !hasAnyPrefix(text, "[IMPORTANT: ", "[SYSTEM: ", "[System: ", "[Your active task list was preserved") {
		return strings.TrimSpace(text)
	}
	opening, _, _ := strings.Cut(text, "\n")
	skill := between(opening, `The user has invoked the "`, `"`)
	if skill == "" {
		return ""
	}
	if i := strings.LastIndex(text, typedAfter); i >= 0 {
		return "/" + skill + " " + text[i+len(typedAfter):]
	}
	return "/" + skill
}

func (r *hermesReader) toolCalls(text string, calls []gjson.Result) {
	for i, c := range calls {
		id, tool, args := c.Get("id").Str, c.Get("function.name").Str, gjson.Parse(c.Get("function.arguments").String())
		// Copies may carry new times, and some models reuse ids.
		if id != "" && r.repeated(id, tool, args.Raw) {
			continue
		}
		if i == 0 {
			r.remark(text)
		}
		if tool != "tool_call" {
			r.call(id, tool, args)
			continue
		}
		bridged := args.Get("calls").Array()
		if bridged == nil {
			bridged = []gjson.Result{args}
		}
		for _, c := range bridged {
			r.call(id, c.Get("name").Str, c.Get("arguments"))
		}
	}
}

func (r *hermesReader) result(id, text string) {
	var result gjson.Result
	if strings.HasPrefix(text, "{") {
		result = gjson.Parse(text)
	}
	const interrupt = 130
	code, cancelled := result.Get("exit_code").Int(), strings.HasPrefix(text, "[Tool execution cancelled")
	for call := r.pending(id); call != nil; call = r.pending(id) {
		if cancelled || code != 0 || result.Get("error").Str != "" || result.Get("success").Type == gjson.False {
			r.fail(call, cmp.Or(result.Get("error").Str, result.Get("output").Str, text))
		} else if call.Kind == Edit {
			r.succeed(call, stringsOf(first(result, "files_modified", "resolved_path"))...)
		} else {
			r.succeed(call)
		}
		if cancelled || code == interrupt {
			r.stop(Interrupted)
		}
	}
}
