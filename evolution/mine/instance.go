package mine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"

	"soloflow.invalid/soloflow.git/internal/redact"
)

// wholeLine stands for every command of a line, where an index would pick one.
const wholeLine = -1

// instance is a step as it was done once, with the fields in which values stand.
type instance struct {
	call    Call
	dir     string
	command command // of a shell step
	fields  []field
}

// column holds a step's instance in each occurrence, or nil where it has none.
type column []*instance

// dropStrangers removes the few instances in which a value is built quite unlike
// the rest, as t12 is among ghcr.io/acme/api:1.2.0 and its kin. Nothing would be
// common to all, and the whole value would become a parameter.
func (col column) dropStrangers() {
	model, _ := col.model()
	for _, f := range col[model].fields {
		values, counts, usual := col.series(f.id), map[string]int{}, ""
		for i, value := range values {
			values[i] = strings.Map(func(r rune) rune {
				if strings.ContainsRune("/:=@", r) {
					return r
				}
				return -1
			}, value)
			if counts[values[i]]++; 4*counts[values[i]] >= 3*len(values) {
				usual = values[i]
			}
		}
		for i, joints := range values {
			if usual != "" && joints != usual {
				col[i] = nil
			}
		}
	}
}

// field is an argument, a path or the like.
type field struct {
	id    string // finds the same field in another instance
	label string // its flag, variable or JSON key
	value string
	word  *syntax.Word // in a shell step
	// evaluated values are run by another interpreter, so quoting cannot protect them.
	evaluated bool
}

func newInstance(call Call, part int, dir string) *instance {
	call.Arg = redact.Text(call.Arg)
	in := &instance{call: call, dir: dir}
	switch call.Kind {
	case Shell:
		if part == wholeLine {
			in.command.body = parse(call.Arg)
		} else if in.command = split(call.Arg, dir)[part]; hasHeredoc(in.command.body[0]) && in.action().kind == Edit {
			// What was written is not part of the routine.
			return newInstance(Call{Kind: Edit, Tool: "Edit", Arg: writtenFile(in.command.body)}, 0, dir)
		}
		in.fields = shellFields(in.command)
		return in
	case Edit:
		in.fields = []field{{value: relative(call.Arg, dir)}}
	case Prompt:
		in.fields = []field{{value: call.Arg}}
		if strings.Contains(call.Arg, "${{") { // a parameter must not cut into an expression
			in.fields[0].id = call.Arg
		}
	default:
		in.fields = toolFields(call.Arg)
	}
	for i := range in.fields {
		in.fields[i].value = strings.ReplaceAll(in.fields[i].value, code, "")
	}
	return in
}

// action says what the step does. It is asked for before any field is set.
func (in *instance) action() action {
	switch {
	case in.call.Kind == Edit || in.call.Kind == Tool:
		return actionsOf(in.call, in.dir)[0]
	case len(in.command.body) > 0:
		return in.command.action(in.dir)
	}
	return action{kind: in.call.Kind}
}

func hasHeredoc(stmt *syntax.Stmt) bool {
	return slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc })
}

func toolFields(arg string) (fields []field) {
	if parsed := gjson.Parse(arg); parsed.IsObject() {
		for key, value := range parsed.ForEach {
			fields = append(fields, field{id: key.Str, label: key.Str, value: value.String()})
		}
	} else if arg != "" {
		fields = []field{{value: arg}}
	}
	return fields
}

// shellFields lists the arguments, assigned values and redirected files of a
// command. The words that name a program are not among them: they never vary.
func shellFields(c command) []field {
	var fields []field
	seen := map[string]int{}
	add := func(place, label string, word *syntax.Word, evaluated bool) {
		if word != nil {
			seen[place]++
			fields = append(fields, field{place + "#" + strconv.Itoa(seen[place]), label, value(word), word, evaluated})
		}
	}
	indirect := false // a variable or a pipe may carry any of the values to an interpreter
	visit := func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil && node.Index == nil {
				add(node.Name.Value+"=", node.Name.Value, node.Value, false)
			}
		case *syntax.Redirect:
			if node.Op == syntax.RdrOut || node.Op == syntax.AppOut || node.Op == syntax.RdrIn {
				add(node.Op.String(), "", node.Word, false)
			}
		case *syntax.WordIter:
			for _, item := range node.Items {
				add("in", node.Name.Value, item, false)
			}
		case *syntax.CallExpr:
			args := values(node.Args)
			if len(args) == 0 {
				break
			}
			inner := unwrap(args)
			start, program := len(args)-len(inner), programName(inner[0])
			indirect = indirect || strings.Contains(inner[0], code) && !strings.Contains(inner[0], "/") || readsCode(program, inner[1:]) ||
				args[0] == "xargs" && isInterpreter(program)
			flag := ""
			for i, word := range node.Args {
				label := ""
				if i > 0 && isFlag(args[i-1]) && !strings.Contains(args[i-1], "=") {
					label = args[i-1]
				}
				if isFlag(args[i]) && !strings.Contains(args[i], " ") {
					flag, _, _ = strings.Cut(args[i], "=")
					label = flag
				}
				evaluated := i > start && isEvaluated(program, inner[1:i-start+1])
				if indirect = indirect || evaluated && strings.Contains(args[i], code); i != 0 && i != start {
					add(program+" "+flag, label, word, evaluated)
				}
			}
		case *syntax.ArithmCmd, *syntax.ArithmExp, *syntax.LetClause, *syntax.TestClause:
			indirect = true // bash runs what it finds in a subscript
			return false
		case *syntax.Word:
			indirect = indirect || runsCode(node)
			return false
		}
		return true
	}
	for _, stmt := range slices.Concat(c.setup, c.body) {
		syntax.Walk(stmt, visit)
	}
	for i := range fields {
		fields[i].evaluated = fields[i].evaluated || indirect
	}
	return fields
}

// form tells instances with different flags or numbers of arguments apart.
func (in *instance) form() string {
	var b strings.Builder
	for _, f := range in.fields {
		b.WriteString(f.id + "\x00")
	}
	return b.String()
}
