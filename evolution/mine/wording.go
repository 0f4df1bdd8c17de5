package mine

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"soloflow.invalid/soloflow.git/internal/redact"
)

// write fills in a step from its model instance, which it uses up.
func (step *Step) write(in *instance, sites []*site) {
	does := in.action()
	step.Kind, step.Tool, step.Risk = in.call.Kind, redact.Text(in.call.Tool), does.risk
	sites = slices.DeleteFunc(sites, func(s *site) bool {
		return !slices.ContainsFunc(s.pieces, func(p piece) bool { return p.variable != nil })
	})
	// A log keeps only the beginning of a long line, and the printer makes spaces of \v and \f.
	safe := !strings.HasSuffix(in.call.Arg, "…") && !strings.ContainsAny(in.call.Arg, "\v\f")
	for _, s := range sites {
		s.field.set(s.render(func(v *variable) string { return "{" + v.Name + "}" }, false))
		safe = safe && !s.field.evaluated
		for _, p := range s.pieces {
			if p.variable != nil && !slices.Contains(step.Uses, p.variable.Name) {
				step.Uses = append(step.Uses, p.variable.Name)
			}
		}
	}
	// Unquoting may have put a secret together.
	step.Text = redact.Text(in.text())
	if step.Kind != Shell || len(in.command.body) == 0 {
		return
	}
	step.Prepares = !slices.ContainsFunc(in.command.body, func(stmt *syntax.Stmt) bool { return !prepares(stmt) })
	step.Checks = step.Risk == "" && slices.ContainsFunc(splitWords(does.key+" "+does.subjects[0]), isVerification)
	if safe {
		for _, s := range sites {
			s.field.set(s.render(func(v *variable) string { return "${" + v.Variable() + "}" }, true))
		}
		if text := in.text(); redact.Text(text) == text {
			step.Command = text
		}
	}
}

// render joins a site's pieces. In a shell step the result is one word, in which
// text is quoted if it needs to be, and always if it holds a variable to expand.
func (s *site) render(placeholder func(*variable) string, expand bool) string {
	var word, pending strings.Builder
	quoted := false
	flush := func() {
		// Unquoted, the text could lengthen the name of a variable before it.
		if quoted || pending.Len() > 0 && strings.Contains(word.String(), "$") {
			word.WriteString(`"` + pending.String() + `"`)
		} else {
			word.WriteString(pending.String())
		}
		pending.Reset()
		quoted = false
	}
	for _, p := range s.pieces {
		switch {
		case p.variable != nil:
			pending.WriteString(placeholder(p.variable))
			spaced := slices.ContainsFunc(p.variable.Examples, func(example string) bool { return !isPlain(example) })
			quoted = quoted || s.field.word != nil && (expand || spaced || isMessageFlag(s.field.label))
		case s.field.word == nil:
			pending.WriteString(p.text)
		case strings.HasPrefix(p.text, code):
			flush()
			word.WriteString(strings.Trim(p.text, code))
		default:
			pending.WriteString(escape(p.text))
			quoted = quoted || !isPlain(p.text)
		}
	}
	flush()
	return word.String()
}

// text returns the step as it stands, after any calls to [field.set].
func (in *instance) text() string {
	switch in.call.Kind {
	case Shell:
		if len(in.command.body) == 0 {
			return in.call.Arg
		}
		var text strings.Builder
		for _, stmt := range in.command.setup {
			text.WriteString(statement(stmt) + " && ")
		}
		for _, stmt := range in.command.body {
			text.WriteString(statement(stmt) + "\n")
		}
		return strings.TrimSuffix(text.String(), "\n")
	case Edit:
		return "Edit " + in.fields[0].value
	case Prompt:
		return in.fields[0].value
	default:
		arguments := make([]string, len(in.fields))
		for i, f := range in.fields {
			if arguments[i] = f.value; f.label != "" {
				arguments[i] = f.label + ": " + f.value
			}
		}
		return strings.ReplaceAll(toolKey(in.call.Tool), " ", ".") + "(" + strings.Join(arguments, ", ") + ")"
	}
}

func statement(stmt *syntax.Stmt) string {
	return strings.TrimSpace(source(&syntax.File{Stmts: []*syntax.Stmt{stmt}}))
}

// set replaces a field with text, which in a shell step is source.
func (f *field) set(text string) {
	if f.value = text; f.word != nil {
		f.word.Parts = []syntax.WordPart{&syntax.Lit{Value: text, ValuePos: f.word.Pos(), ValueEnd: f.word.End()}}
	}
}
