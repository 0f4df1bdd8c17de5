package logs

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

func claude() Agent {
	return Agent{
		Name: "claude", Label: "Claude Code", Variables: []string{"CLAUDE_CONFIG_DIR"}, Resume: "claude --resume",
		folders: func(home string, getenv func(string) string) []string {
			return []string{moved(getenv("CLAUDE_CONFIG_DIR"), home, ".claude")}
		},
		find: findClaude,
		live: liveClaude,
	}
}

func findClaude(f *finder, folder string) {
	for _, project := range f.subfolders(filepath.Join(folder, "projects")) {
		slug := filepath.Base(project)
		f.walk(project, 4, func(path, name string) {
			stem, isLog := strings.CutSuffix(name, ".jsonl")
			delegated, inside := strings.HasPrefix(name, "agent-"), path[len(project):]
			if !isLog || !delegated && len(inside) > len(name)+1 {
				return
			}
			s, ok := f.file(path, slug+filepath.ToSlash(inside))
			if !ok {
				return
			}
			s.Read = func(ctx context.Context, from Bookmark) (*Log, error) {
				r := &claudeReader{slug: slug}
				r.Delegated, r.Unknown = delegated, true
				// Records can name the session that they were copied from.
				if !delegated && len(stem) == len("01234567-0123-0123-0123-0123456789ab") {
					r.Session = stem
				}
				return readLines(ctx, s, from, r)
			}
			f.add(s)
		})
	}
}

// liveClaude goes by the files that running sessions keep, which outlast a kill.
func liveClaude(folder string, sessions []string) []string {
	var live []string
	new(finder).walk(filepath.Join(folder, "sessions"), 0, func(path, name string) {
		if !strings.HasSuffix(name, ".json") {
			return
		}
		data, _ := os.ReadFile(path)
		status := gjson.ParseBytes(data)
		id := status.Get("sessionId").Str
		if slices.Contains(sessions, id) && status.Get("status").Str != "idle" &&
			running(int(status.Get("pid").Int()), status.Get("procStart").String()) {
			live = append(live, id)
		}
	})
	return live
}

// running reports whether a process is the one that started at a clock tick,
// which only Linux can check.
func running(pid int, started string) bool {
	if runtime.GOOS != "linux" {
		return pid > 0 && exists(pid)
	}
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	const state, startTime = 0, 19 // counted from after the name, which may hold spaces
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	return len(fields) > startTime && fields[state] != "Z" && (started == "" || fields[startTime] == started)
}

type claudeReader struct {
	transcript
	slug string // the name of the log's folder

	Placed  bool // Dir is the folder that slug stands for
	Named   bool // Title is the user's own
	Message string
	// Prompts gives, by its parent's key, the number of turns before a prompt.
	Prompts map[int64]int
	Tasks   []claudeTask
}

type claudeTask struct {
	ID, Subject string
	Done        bool
}

// claudeRecord holds a record's top-level fields, gathered in one pass.
type claudeRecord struct {
	kind, uuid, parent, timestamp, cwd, session, entrypoint, requestSession string
	message, attachment, origin, result, position                           gjson.Result
	machine, sidechain, forked, apiError                                    bool
}

func parseClaude(line string) (c claudeRecord) {
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			c.kind = value.Str
			return !strings.HasPrefix(c.kind, "api-request") // copies of prompts, and most of the bytes
		case "uuid":
			c.uuid = value.Str
		case "parentUuid":
			c.parent = value.Str
		case "timestamp":
			c.timestamp = value.Str
		case "cwd":
			c.cwd = value.Str
		case "sessionId":
			c.session = value.Str
		case "entrypoint":
			c.entrypoint = value.Str
		case "requestSessionId":
			c.requestSession = value.Str
		case "message":
			c.message = value
		case "attachment":
			c.attachment = value
		case "origin":
			c.origin = value
		case "toolUseResult":
			c.result = value
		case "turnPosition":
			c.position = value
		case "isMeta", "isCompactSummary", "isVisibleInTranscriptOnly":
			c.machine = c.machine || value.Bool()
		case "isSidechain":
			c.sidechain = value.Bool()
		case "forkedFrom":
			c.forked = value.IsObject()
		case "isApiErrorMessage":
			c.apiError = value.Bool()
		}
		return true
	})
	return c
}

func (r *claudeReader) record(line string) {
	c := parseClaude(line)
	switch c.kind {
	case "":
		r.valid(line)
	case "custom-title", "ai-title":
		title := first(gjson.Parse(line), "customTitle", "aiTitle").Str
		if named := c.kind == "custom-title"; r.valid(line) && title != "" && (named || !r.Named) {
			r.Title, r.Named = clean(title, maxLabel), named
		}
	case "queue-operation":
		r.Began = cmp.Or(r.Began, parseTime(c.timestamp))
	case "attachment":
		if c.attachment.Get("type").Str == "queued_command" && r.valid(line) && r.enter(c) {
			r.queued(c)
		}
	case "user":
		if r.valid(line) && r.enter(c) {
			r.user(c)
		}
	case "assistant":
		if r.valid(line) && r.enter(c) {
			r.assistant(c)
		}
	}
	if c.session != "" || c.kind == "summary" || c.kind == "file-history-snapshot" {
		r.Unknown = false
	}
}

// enter takes what any record of the conversation says about the session, and
// reports whether the record is the session's own.
func (r *claudeReader) enter(c claudeRecord) bool {
	r.tick(parseTime(c.timestamp))
	r.Session, r.Unknown = cmp.Or(r.Session, c.session), false
	// Later folders follow `cd`, and a fork's first may be its parent's.
	if !r.Placed && c.cwd != "" {
		if r.Placed = claudeSlug(c.cwd) == r.slug; r.Placed || r.Dir == "" {
			r.Dir = clean(c.cwd, maxInput)
		}
	}
	if c.forked || c.requestSession != "" && c.requestSession != r.Session && !r.Delegated {
		r.rewind(0)
		r.Began, r.Prompts, r.Surface = max(r.Began, r.Clock), nil, ""
		return false
	}
	return true
}

func claudeSlug(dir string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, dir)
}

func claudeSurface(entrypoint string) string {
	switch {
	case entrypoint == "cli":
		return "cli"
	case strings.HasPrefix(entrypoint, "sdk-"):
		return "headless"
	case strings.Contains(entrypoint, "vscode"), strings.Contains(entrypoint, "jetbrains"):
		return "ide"
	case strings.Contains(entrypoint, "desktop"), entrypoint == "local-agent":
		return "desktop"
	}
	return ""
}

func (r *claudeReader) user(c claudeRecord) {
	content := c.message.Get("content")
	var texts []string
	results, images := false, false
	for _, block := range content.Array() {
		switch kind := block.Get("type").Str; {
		case block.Type == gjson.String:
			texts = append(texts, block.Str)
		case kind == "tool_result":
			results = true
			r.result(block, c.result)
		case kind == "text":
			texts = append(texts, block.Get("text").Str)
		case kind == "image":
			images = true
		}
	}
	// Older versions keep a sub-agent's records in its parent's log.
	if c.machine || c.sidechain && !r.Delegated {
		return
	}
	if images && texts == nil {
		texts = []string{imageOnly}
	}
	origin := c.origin.Get("kind").Str
	if origin != "human" && len(texts) > 0 && strings.HasPrefix(texts[0], "[Request interrupted by user") {
		r.stop(Interrupted)
		texts = texts[1:]
	}
	request := claudeRequest(texts, origin)
	if results || request == "" {
		return
	}
	// A rewind deletes nothing: the new prompt takes the abandoned one's parent.
	// Having no parent says the same only of a session's first prompt.
	if c.parent != "" || c.position.Get("promptIndex").Int() == 1 {
		parent := Hash(c.parent)
		if n, ok := r.Prompts[parent]; ok {
			r.rewind(n)
		}
		if r.Prompts == nil {
			r.Prompts = map[int64]int{}
		}
		r.Prompts[parent] = r.count()
	}
	r.Surface = cmp.Or(r.Surface, claudeSurface(c.entrypoint))
	r.ask(r.keyOf(c.uuid), request)
}

// queued takes a prompt that was typed while the agent worked.
func (r *claudeReader) queued(c claudeRecord) {
	if mode := c.attachment.Get("commandMode").Str; mode != "" && mode != "prompt" || c.attachment.Get("isMeta").Bool() {
		return
	}
	if request := claudeRequest(textParts(c.attachment.Get("prompt")), c.attachment.Get("origin.kind").Str); request != "" {
		r.ask(r.keyOf(c.uuid), request)
	}
}

// claudeRequest returns what a person asked, or "" if the text is a machine's.
// Every path by which a prompt can arrive goes through it.
func claudeRequest(texts []string, origin string) string {
	if origin != "" && origin != "human" {
		return ""
	}
	typed := slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		return hasAnyPrefix(strings.TrimSpace(text), "<ide_", "<system-reminder>")
	})
	if len(typed) == 0 && origin == "human" {
		typed = texts
	}
	text := strings.TrimSpace(strings.Join(typed, "\n"))
	switch name := between(text, "<command-name>", "</command-name>"); {
	case name != "" && strings.HasPrefix(text, "<command-message>"):
		return name + " " + between(text, "<command-args>", "</command-args>")
	case origin == "" && hasAnyPrefix(text, "<command-name>", "<local-command-", "<bash-", "<task-notification>", "<teammate-message",
		"<user-prompt-submit-hook>", "<user-memory-input>", "Caveat: The messages below were generated",
		"This session is being continued from a previous conversation"):
		return ""
	}
	return text
}

func (r *claudeReader) assistant(c claudeRecord) {
	own := !c.sidechain || r.Delegated
	switch {
	case c.apiError && own:
		r.stop(Failed)
		return
	case c.apiError, c.message.Get("model").Str == "<synthetic>":
		return
	}
	id, stop := c.message.Get("id").Str, c.message.Get("stop_reason").Str
	for _, block := range c.message.Get("content").Array() {
		switch kind := block.Get("type").Str; {
		case kind == "tool_use":
			if own {
				r.work()
			}
			r.use(block)
		case !own || kind != "text" && block.Type != gjson.String:
		case stop == "tool_use":
			r.remark(textOf(block))
		default:
			// One reply is split into a record for each block.
			text := textOf(block)
			if turn := r.turn(); id != "" && id == r.Message && turn.Ending == Answered {
				text, turn.Answer = turn.Answer+"\n\n"+text, ""
			}
			r.answer(text, stop == "")
			r.Message = id
		}
	}
}

func (r *claudeReader) use(block gjson.Result) {
	tool, args := block.Get("name").Str, block.Get("input")
	r.call(block.Get("id").Str, tool, args)
	if tool != "TaskUpdate" {
		return
	}
	for i, task := range r.Tasks {
		if task.ID == args.Get("taskId").String() {
			r.Tasks[i].Subject = cmp.Or(clean(args.Get("subject").Str, maxLabel), task.Subject)
			if status := args.Get("status").Str; status != "" {
				r.Tasks[i].Done = status == "completed" || status == "deleted"
			}
		}
	}
	r.listTasks()
}

func (r *claudeReader) result(block, detail gjson.Result) {
	call := r.pending(block.Get("tool_use_id").Str)
	if call == nil {
		return
	}
	if call.Kind == Shell && strings.Contains(detail.Raw, "bashEditDiff") {
		r.change(stringsOf(detail.Get("bashEditDiff.changedFiles"))...)
	}
	if block.Get("is_error").Bool() {
		r.fail(call, textOf(block.Get("content")))
		return
	}
	r.succeed(call)
	if call.Tool == "TaskCreate" {
		r.Tasks = append(r.Tasks, claudeTask{ID: detail.Get("task.id").String(), Subject: clean(detail.Get("task.subject").Str, maxLabel)})
		r.listTasks()
	}
}

func (r *claudeReader) listTasks() {
	turn := r.turn()
	turn.Todos = []string{}
	for _, task := range r.Tasks {
		if !task.Done && task.Subject != "" {
			turn.Todos = append(turn.Todos, task.Subject)
		}
	}
}
