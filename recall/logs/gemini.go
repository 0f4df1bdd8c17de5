package logs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

func gemini() Agent {
	return Agent{
		Name: "gemini", Label: "Gemini CLI", Variables: []string{"GEMINI_CLI_HOME"}, Resume: "gemini --resume",
		folders: func(home string, getenv func(string) string) []string {
			return []string{filepath.Join(cmp.Or(getenv("GEMINI_CLI_HOME"), home), ".gemini")}
		},
		find: findGemini,
	}
}

func findGemini(f *finder, folder string) {
	for _, project := range f.subfolders(filepath.Join(folder, "tmp")) {
		chats := filepath.Join(project, "chats")
		f.walk(chats, 1, func(path, name string) {
			stem, older := strings.CutSuffix(name, ".json")
			if older {
				if _, err := os.Stat(path + "l"); err == nil { // it was converted on being resumed
					return
				}
			} else if stem = strings.TrimSuffix(name, ".jsonl"); stem == name {
				return
			}
			s, ok := f.file(path, stem)
			if !ok {
				return
			}
			s.Read = func(ctx context.Context, _ Bookmark) (*Log, error) {
				r := &geminiReader{index: map[string]int{}}
				r.Dir, r.Unknown = clean(geminiDir(folder, project), maxInput), true
				if parent := filepath.Dir(path); parent != chats {
					r.Session, r.Delegated = filepath.Base(parent), true
				}
				return r.read(ctx, s, older)
			}
			f.add(s)
		})
	}
}

// geminiDir returns the folder that a project's logs are about, which they do not say.
func geminiDir(folder, project string) (dir string) {
	if root, err := os.ReadFile(filepath.Join(project, ".project_root")); err == nil {
		return string(trimLine(root))
	}
	registry, _ := os.ReadFile(filepath.Join(folder, "projects.json"))
	name := filepath.Base(project)
	gjson.GetBytes(registry, "projects").ForEach(func(path, slug gjson.Result) bool {
		if slug.Str == name || fmt.Sprintf("%x", sha256.Sum256([]byte(path.Str))) == name {
			dir = path.Str
		}
		return dir == ""
	})
	return dir
}

// geminiReader replays a journal in which any message can be rewritten or
// removed, so it always reads a log from its beginning.
type geminiReader struct {
	transcript
	messages []geminiMessage
	index    map[string]int // into messages, by id
}

type geminiMessage struct {
	id, kind, text string
	at             Millis
	calls          gjson.Result
	removed        bool
}

func (r *geminiReader) read(ctx context.Context, s Source, oneObject bool) (*Log, error) {
	if oneObject {
		data, err := os.ReadFile(s.Path)
		if err != nil {
			return nil, err
		}
		if record, ok := new(outline).parse(trimLine(data)); ok {
			r.record(record)
		}
	} else if _, err := readLines(ctx, s, Bookmark{}, r); err != nil {
		return nil, err
	}
	for _, m := range r.messages {
		r.play(m)
	}
	return &r.Log, nil
}

func (r *geminiReader) record(line node) {
	record := line.value()
	if record.Get("id").Exists() {
		r.put(record)
	} else if id := record.Get("$rewindTo"); id.Exists() {
		if from, ok := r.index[id.Str]; ok {
			r.remove(r.messages[from:])
		}
	} else if patch := record.Get("$patch"); patch.Exists() {
		r.patch(patch)
	} else if fields := record.Get("$set"); fields.Exists() {
		r.set(fields)
	} else {
		r.set(record)
	}
}

func (r *geminiReader) set(fields gjson.Result) {
	if id := fields.Get("sessionId").Str; id != "" {
		r.Session, r.Unknown = cmp.Or(r.Session, id), false
	}
	r.tick(parseTime(fields.Get("startTime").Str))
	r.Delegated = r.Delegated || fields.Get("kind").Str == "subagent"
	r.Title = cmp.Or(clean(fields.Get("summary").Str, maxLabel), r.Title)
	for _, message := range fields.Get("messages").Array() {
		r.put(message)
	}
}

func (r *geminiReader) put(record gjson.Result) {
	m := geminiMessage{
		id: record.Get("id").Str, kind: record.Get("type").Str, at: parseTime(record.Get("timestamp").Str),
		text: geminiText(first(record, "displayContent", "content")), calls: record.Get("toolCalls"),
	}
	if i, ok := r.index[m.id]; ok {
		r.messages[i] = m
		return
	}
	r.index[m.id] = len(r.messages)
	r.messages = append(r.messages, m)
}

// geminiText leaves out the tools' results, and the files that @ brought in.
func geminiText(content gjson.Result) string {
	if content.IsArray() && content.Get("#(functionResponse)").Exists() {
		return ""
	}
	text, _, _ := strings.Cut(textOf(content), "--- Content from referenced files ---")
	return strings.TrimSpace(text)
}

func (r *geminiReader) patch(patch gjson.Result) {
	for _, update := range patch.Get("updates").Array() {
		if i, ok := r.index[update.Get("id").Str]; ok && update.Get("content").Exists() {
			r.messages[i].text = geminiText(update.Get("content"))
		}
	}
	for _, id := range stringsOf(patch.Get("removeIds")) {
		if i, ok := r.index[id]; ok {
			r.remove(r.messages[i : i+1])
		}
	}
}

// remove drops messages. Esc erases its own notice while the request stays, so
// that notice is kept, until the request goes too.
func (r *geminiReader) remove(messages []geminiMessage) {
	withRequest := slices.ContainsFunc(messages, geminiMessage.isRequest)
	for i, m := range messages {
		messages[i].removed = withRequest || !m.isCancellation()
	}
}

func (m geminiMessage) isRequest() bool {
	return m.kind == "user" && m.text != "" && !hasAnyPrefix(m.text, "<session_context>", "<state_snapshot>", "System: Please continue.")
}

func (m geminiMessage) isCancellation() bool {
	return m.kind == "info" && strings.HasPrefix(m.text, "Request cancelled")
}

func (r *geminiReader) play(m geminiMessage) {
	r.tick(m.at)
	switch {
	case m.removed:
		r.Open = r.Open && !m.isRequest()
	case m.isRequest():
		r.ask(r.keyOf(m.id), m.text)
	case m.isCancellation():
		r.stop(Interrupted)
	case m.kind == "error" && r.turn().Ending == Unanswered:
		r.stop(Failed)
	case m.kind == "gemini" && len(m.calls.Array()) == 0:
		r.answer(m.text, true)
	case m.kind == "gemini":
		r.remark(m.text)
		for _, call := range m.calls.Array() {
			r.tick(m.at)
			r.toolCall(call)
		}
	}
}

func (r *geminiReader) toolCall(c gjson.Result) {
	call := r.call("", c.Get("name").Str, c.Get("args"))
	r.tick(parseTime(c.Get("timestamp").Str))
	response := c.Get("result.0.functionResponse.response")
	switch status := c.Get("status").Str; {
	case status == "error" || status == "cancelled":
		r.fail(call, response.Get("error").Str)
	case status != "success":
	case call.Kind == Shell:
		// A command that ran is a success to Gemini, whatever its exit code.
		output := response.Get("output").Str
		if code := between(output, "\nExit Code: ", "\n"); code != "" && code != "0" {
			r.fail(call, between(output, "Output: ", "\nExit Code: "))
		} else {
			r.succeed(call)
		}
	case call.Kind == Edit:
		r.succeed(call, stringsOf(c.Get("resultDisplay.filePath"))...)
	default:
		r.succeed(call)
	}
}
