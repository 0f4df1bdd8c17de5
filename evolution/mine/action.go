package mine

import (
	"iter"
	"path"
	"slices"
	"strings"

	"soloflow.invalid/soloflow.git/internal/redact"
)

// class says how much an action tells about the work that it is part of.
type class int

const (
	looking    class = iota // changes nothing; set aside
	chore                   // part of all programming: edit code, test, commit
	supporting              // common, but can be the second step that makes a routine
	telling
)

// action is what a command, an edit or a tool call does, without its particulars.
type action struct {
	kind  Kind
	class class
	key   string // "git tag", "edit proto/*.proto"
	// subjects are arguments that may turn out to belong in the key: see [subjectsOf].
	subjects subjects
	shape    string // its flags and those operands that are not plainly values
	source   bool   // an edit of source code
	risk     Risk

	// A history fills these in.
	features [levels]feature
	events   int32 // how many it has, before any is tidied away
	subject  int32 // numbers the key with one of its subjects, in [history.separateSubjects]
}

func (a *action) distinctFeatures() iter.Seq2[int, feature] {
	return func(yield func(level int, f feature) bool) {
		for level, f := range a.features {
			if level > 0 && f == a.features[level-1] || !yield(level, f) {
				return
			}
		}
	}
}

func (a *action) has(f feature) bool { return slices.Contains(a.features[:], f) }

// leastShare is the share of a pattern's occurrences that keeps the action as a step.
func (a *action) leastShare() float64 {
	if a.class == chore {
		return 0.5
	}
	return sometimes
}

// actionsOf returns a call's actions: one, or one for each command of a shell line.
func actionsOf(call Call, dir string) []action {
	call.Arg = redact.Text(call.Arg)
	switch call.Kind {
	case Shell:
		var actions []action
		for _, c := range split(call.Arg, dir) {
			actions = append(actions, c.action(dir))
		}
		return actions
	case Edit:
		return []action{editAction(call.Arg, dir)}
	default:
		key := toolKey(call.Tool)
		return []action{{kind: Tool, class: toolClass(toolWords(key)), key: key, risk: toolRisk(toolWords(key))}}
	}
}

// editAction keys an edit by folder and extension. A file at the top of a project,
// such as CHANGELOG.md, is one of a kind and is keyed by name.
func editAction(file, dir string) action {
	file = relative(file, dir)
	folder, name := path.Split(file)
	a := action{kind: Edit, class: supporting, key: "edit " + file, shape: name, source: isSource(name)}
	if ext := path.Ext(name); ext != "" && (folder != "" || a.source) {
		// A folder made for the occasion, as in migrations/0042_orders/, is a value.
		if top, _, nested := strings.Cut(folder, "/"); nested && hasDigit(folder[len(top):]) {
			folder = top + "/**/"
		}
		a.key, a.subjects[0] = "edit "+folder+"*"+ext, name
	}
	switch {
	case strings.HasPrefix(file, "/tmp/") || strings.Contains(file, "/.claude/"): // an agent's scratch files, plans and notes
		a.class = looking
	case a.source:
		a.class = chore
	}
	return a
}

// toolKey names a tool alike in every client: "tracker get_issue".
func toolKey(tool string) string {
	return strings.ReplaceAll(strings.TrimPrefix(redact.Text(tool), "mcp__"), "__", " ")
}

// relative shortens a path below dir.
func relative(file, dir string) string {
	file, dir = path.Clean(strings.ReplaceAll(file, `\`, "/")), strings.ReplaceAll(dir, `\`, "/")
	if file == dir {
		return "."
	}
	if dir == "" {
		return file
	}
	return strings.TrimPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }
