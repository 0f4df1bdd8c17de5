package logs

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

func codex() Agent {
	return Agent{
		Name: "codex", Label: "Codex", Variables: []string{"CODEX_HOME"}, Resume: "codex resume",
		folders: func(home string, getenv func(string) string) []string {
			return []string{moved(getenv("CODEX_HOME"), home, ".codex")}
		},
		find: findCodex,
		live: func(folder string, sessions []string) []string {
			return slices.DeleteFunc(slices.Clone(sessions), func(id string) bool {
				return !locked(filepath.Join(folder, "thread-writer-locks", id+".lock"))
			})
		},
	}
}

func findCodex(f *finder, folder string) {
	titles := map[string]string{}
	index, err := os.ReadFile(filepath.Join(folder, "session_index.jsonl"))
	f.note(err)
	for line := range strings.Lines(string(index)) {
		titles[gjson.Get(line, "id").Str] = gjson.Get(line, "thread_name").Str
	}

	threads := map[string]Source{}
	visit := func(path, name string) {
		name = strings.TrimSuffix(name, ".zst")
		stem, ok := strings.CutSuffix(name, ".jsonl")
		if !ok {
			return
		}
		// rollout-TIME-THREAD, and after a rewind _OTHER.
		thread, _, _ := strings.Cut(stem[min(len(stem), len("rollout-2006-01-02T15-04-05-")):], "_")
		s, ok := f.file(path, name, titles[thread])
		if !ok {
			return
		}
		threads[thread] = s
		s.Read = func(ctx context.Context, from Bookmark) (*Log, error) {
			r := newCodexReader()
			log, err := readLines(ctx, s, from, r)
			if err != nil {
				return nil, err
			}
			if log.Title = clean(titles[log.Session], maxLabel); r.Nested {
				log.Session = rootThread(ctx, threads, log.Session)
			}
			// Answers to nothing mean that requests have taken a shape that is new to us.
			log.Unknown = log.Unknown || r.Replied && r.count() == 0 && !r.Forked
			return log, nil
		}
		f.add(s)
	}
	f.walk(filepath.Join(folder, "sessions"), 3, visit)
	f.walk(filepath.Join(folder, "archived_sessions"), 3, visit)
}

// rootThread follows a sub-agent's parents, where its log names only the nearest.
func rootThread(ctx context.Context, threads map[string]Source, thread string) string {
	const maxDepth = 8
	for range maxDepth {
		r := newCodexReader()
		if _, err := readLines(ctx, threads[thread], Bookmark{}, r); err != nil || !r.Delegated {
			break
		}
		thread = r.Session
	}
	return thread
}

type codexReader struct {
	transcript
	Thread  string
	Lineage string // the oldest thread whose history the log replays
	Forked  bool
	Nested  bool  // Session is a sub-agent's parent, which may be a sub-agent too
	From    int64 // the ordinal at which a sub-agent's own records begin
	Replied bool

	// A task is Codex's turn. It may have several requests or, like /compact, none.
	Task     string
	Position int64
	Requests int
	Active   bool // the task has had a request or done some work
}

func newCodexReader() *codexReader {
	r := &codexReader{}
	r.Unknown = true
	return r
}

func (r *codexReader) record(line string) {
	// These come first in a record, so most are dismissed after a few bytes.
	switch kind := gjson.Get(line, "type").Str; {
	case kind == "session_meta" && r.valid(line):
		r.meta(gjson.Parse(line))
	case kind == "event_msg", kind == "response_item":
		subtype := gjson.Get(line, "payload.type").Str
		if handle := r.handler(kind, subtype, line); handle != nil && r.valid(line) {
			if r.From > 0 && gjson.Get(line, "ordinal").Int() < r.From {
				return
			}
			r.tick(parseTime(gjson.Get(line, "timestamp").Str))
			if subtype == "task_started" {
				r.Position = gjson.Get(line, "ordinal").Int()
			}
			handle(gjson.Get(line, "payload"))
		}
	case kind == "":
		r.valid(line)
	}
}

// handler returns what takes the payload of a record, or nil if nothing needs it.
// Messages among the response items repeat the events, mixed with injected context.
func (r *codexReader) handler(kind, subtype, line string) func(gjson.Result) {
	if kind == "response_item" {
		switch subtype {
		case "function_call", "custom_tool_call", "local_shell_call":
			return r.toolCall
		case "function_call_output", "custom_tool_call_output":
			if r.pending(gjson.Get(line, "payload.call_id").Str) != nil {
				return r.toolOutput
			}
		case "message":
			r.Replied = r.Replied || gjson.Get(line, "payload.role").Str == "assistant"
		}
		return nil
	}
	switch subtype {
	case "task_started", "turn_started":
		return r.taskStarted
	case "task_complete", "turn_complete":
		return r.taskComplete
	case "turn_aborted":
		return func(gjson.Result) { r.end(Interrupted) }
	case "error":
		return func(gjson.Result) { r.end(Failed) }
	case "thread_rolled_back":
		return func(p gjson.Result) { r.rewind(r.count() - int(p.Get("num_turns").Int())) }
	case "item_completed":
		return func(p gjson.Result) { r.item(p.Get("item"), p) }
	case "user_message":
		return func(p gjson.Result) { r.request(p.Get("message").Str) }
	case "agent_message":
		return func(p gjson.Result) { r.say(p.Get("message").Str, p.Get("phase").Str) }
	case "exec_command_end":
		return r.command
	case "patch_apply_end":
		return func(p gjson.Result) { r.patch(p, p.Get("success").Bool()) }
	case "mcp_tool_call_end":
		return func(p gjson.Result) { r.mcp(p, p.Get("invocation"), p.Get("result.Ok")) }
	}
	return nil
}

func (r *codexReader) meta(record gjson.Result) {
	p := record.Get("payload")
	r.Lineage = p.Get("id").Str
	if r.Thread != "" { // the parent's, replayed
		return
	}
	r.tick(parseTime(record.Get("timestamp").Str))
	r.Thread, r.Session, r.Unknown = r.Lineage, r.Lineage, false
	r.Dir = clean(p.Get("cwd").Str, maxInput)
	r.Surface = codexSurface(p.Get("originator").Str)
	if parent := p.Get("forked_from_id").Str; parent != "" {
		r.Lineage, r.Forked = parent, true
	}
	if p.Get("source.subagent").Exists() || p.Get("parent_thread_id").Str != "" {
		r.Delegated, r.From = true, p.Get("subagent_history_start_ordinal").Int()
		r.Session = cmp.Or(first(p, "parent_thread_id", "source.subagent.thread_spawn.parent_thread_id").Str, r.Thread)
		if root := p.Get("session_id").Str; root != "" && root != r.Thread {
			r.Session = root
		} else {
			r.Nested = p.Get("source.subagent.thread_spawn.depth").Int() > 1
		}
	} else if ordinal := record.Get("ordinal"); ordinal.Exists() {
		// A rewind starts a second log, numbered from the point that it went back to.
		r.Replaces = new(ordinal.Int())
	}
}

// codexSurface goes by the originator, since `source` says vscode for the terminal too.
func codexSurface(originator string) string {
	switch name := strings.ToLower(originator); {
	case strings.Contains(name, "exec"), strings.Contains(name, "sdk"):
		return "headless"
	case strings.Contains(name, "tui"), strings.Contains(name, "cli"):
		return "cli"
	case strings.Contains(name, "vscode"), strings.Contains(name, "jetbrains"):
		return "ide"
	case strings.Contains(name, "desktop"):
		return "desktop"
	}
	return ""
}

func (r *codexReader) taskStarted(p gjson.Result) {
	r.Task, r.Requests, r.Active = p.Get("turn_id").Str, 0, false
	if r.Delegated { // its task does not arrive as a request
		r.ask(r.keyOf(r.Task), "")
	}
}

func (r *codexReader) request(text string) {
	if _, typed, ok := strings.Cut(text, "## My request for Codex:"); ok && strings.HasPrefix(strings.TrimSpace(text), "# ") {
		text = typed // after what an IDE or the app added
	}
	if hasAnyPrefix(text, "<environment_context>", "<user_instructions>", "<user_shell_command>", "<turn_aborted>", "<subagent_notification>") {
		return
	}
	r.Requests, r.Active = r.Requests+1, true
	// A fork of the older format replays its parent with new times, so no key holds one.
	key := r.keyOf(r.Task)
	switch {
	case r.Delegated && r.Task != "":
		return
	case !unique(r.Task):
		key = Hash(r.Lineage, r.count(), text)
	case r.Requests > 1:
		key = Hash(r.Task, r.Requests)
	}
	r.ask(key, cmp.Or(strings.TrimSpace(text), imageOnly)).Position = r.Position
}

func (r *codexReader) say(text, phase string) {
	if r.Active = true; phase == "commentary" {
		r.remark(text)
	} else {
		r.answer(text, phase == "")
	}
}

func (r *codexReader) taskComplete(p gjson.Result) {
	if p.Get("error").IsObject() {
		r.end(Failed)
	} else if text := p.Get("last_agent_message").Str; text != "" && r.Active && r.turn().Ending != Failed {
		r.answer(text, false)
	}
}

func (r *codexReader) end(ending Ending) {
	if r.Active {
		r.stop(ending)
	}
}

// item takes what the current format completes. It can arrive after its turn has ended.
func (r *codexReader) item(item, payload gjson.Result) {
	var call *Call
	switch item.Get("type").Str {
	case "UserMessage":
		r.request(textOf(item.Get("content")))
	case "AgentMessage":
		r.say(textOf(item.Get("content")), item.Get("phase").Str)
	case "Plan":
		r.say(item.Get("text").Str, "final_answer")
	case "CommandExecution":
		if item.Get("source").Str != "user_shell" {
			r.command(item)
			call = r.lastCall()
		}
	case "FileChange":
		r.patch(item, item.Get("status").Str == "completed")
		call = r.lastCall()
	case "McpToolCall":
		r.mcp(item, item, item.Get("result"))
		call = r.lastCall()
	}
	if call == nil {
		return
	}
	if started := Millis(payload.Get("started_at_ms").Int()); started > 0 {
		call.Start = min(call.Start, started)
	}
}

func (r *codexReader) lastCall() *Call {
	if calls := r.turn().Calls; len(calls) > 0 {
		return &calls[len(calls)-1]
	}
	return nil
}

// callFor returns the call that an event ends. One made from a script has no
// record of its own beginning.
func (r *codexReader) callFor(event gjson.Result, tool string, args gjson.Result) *Call {
	if call := r.pending(first(event, "id", "call_id").Str); call != nil {
		return call
	}
	return r.call("", tool, args)
}

func (r *codexReader) command(event gjson.Result) {
	call := r.callFor(event, "exec_command", event)
	if code := event.Get("exit_code"); code.Raw == "0" {
		r.succeed(call)
	} else {
		r.fail(call, event.Get("aggregated_output").Str)
	}
}

func (r *codexReader) patch(event gjson.Result, applied bool) {
	var paths []string
	event.Get("changes").ForEach(func(path, change gjson.Result) bool {
		paths = append(paths, r.absolute(path.Str))
		if to := change.Get("move_path").Str; to != "" {
			paths = append(paths, r.absolute(to))
		}
		return true
	})
	call := r.callFor(event, "apply_patch", gjson.Result{})
	if call.Kind == Edit {
		call.Input = clean(strings.Join(paths, "\n"), maxInput)
	}
	if applied {
		r.succeed(call, paths...)
	} else {
		r.fail(call, cmp.Or(event.Get("stderr").Str, event.Get("stdout").Str))
	}
}

func (r *codexReader) mcp(event, invocation, result gjson.Result) {
	tool := "mcp__" + invocation.Get("server").Str + "__" + invocation.Get("tool").Str
	call := r.callFor(event, tool, invocation.Get("arguments"))
	if result.IsObject() && !result.Get("isError").Bool() && event.Get("status").Str != "failed" {
		r.succeed(call)
	} else {
		r.fail(call, cmp.Or(textOf(result.Get("content")), first(event, "error.message", "result.Err").Str))
	}
}

func (r *codexReader) toolCall(p gjson.Result) {
	r.Active = true
	r.work()
	tool, args := cmp.Or(p.Get("name").Str, "shell"), first(p, "arguments", "input", "action")
	if tool == "exec" { // a script, whose own calls arrive as items
		return
	}
	if p.Get("arguments").Type == gjson.String {
		args = gjson.Parse(args.Str)
	}
	if namespace := p.Get("namespace").Str; strings.HasPrefix(namespace, "mcp__") {
		tool = strings.TrimSuffix(namespace, "__") + "__" + tool
	}
	r.call(p.Get("call_id").Str, tool, args)
}

// toolOutput ends a call that no event has ended, going by the text for the model.
func (r *codexReader) toolOutput(p gjson.Result) {
	call, output := r.pending(p.Get("call_id").Str), textOf(p.Get("output"))
	if call == nil {
		return
	}
	header, body, _ := strings.Cut(output, "Output:\n")
	code := cmp.Or(between(header, "exited with code ", "\n"), between(header, "Exit code: ", "\n"))
	if wrapped := gjson.Parse(output); wrapped.IsObject() && wrapped.Get("metadata.exit_code").Exists() {
		code, body = wrapped.Get("metadata.exit_code").Raw, wrapped.Get("output").Str
	}
	switch {
	case call.Kind == Shell && code == "" && strings.Contains(header, "Process running"):
		call.OK = true // unless an item says otherwise later
	case call.Kind == Edit && code == "" && strings.HasPrefix(output, "Success."), code == "0", call.Kind != Shell && call.Kind != Edit:
		r.succeed(call)
	default:
		r.fail(call, cmp.Or(body, output))
	}
}
