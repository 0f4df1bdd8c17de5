package mine

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"soloflow.invalid/soloflow.git/internal/redact"
)

const maxExamples = 3

// Parameter is a value that differs between occurrences.
type Parameter struct {
	Name     string   `json:"name"`
	Examples []string `json:"examples"` // the latest first
	// Required is false for a value that only names a file to edit, which an agent can find.
	Required bool `json:"required"`
	// Secret marks a value that was masked in the logs. It comes from the environment.
	Secret bool `json:"secret,omitempty"`
}

// Variable returns the environment variable that carries the value to a command.
// Its prefix keeps a parameter called path from replacing PATH.
func (p Parameter) Variable() string {
	if p.Secret {
		return strings.ToUpper(p.Name)
	}
	return "INPUT_" + strings.ToUpper(p.Name)
}

// series is the text in one place, by occurrence.
type series map[int]string

func (s series) varies() bool {
	one := s.any()
	for _, text := range s {
		if text != one {
			return true
		}
	}
	return false
}

// variable is a parameter while it is being found.
type variable struct {
	Parameter
	values series
	rank   int // of the evidence for its name
}

// piece is text, as [value] returns it, or a variable.
type piece struct {
	text     string
	variable *variable
}

// site is a field of a step's model instance, with its values in the other instances.
type site struct {
	step   int
	in     *instance
	action action
	field  *field
	model  int // the occurrence that in is from
	values trimmed
	pieces []piece
}

// generalise words each step after its most usual instance, with a parameter
// wherever the instances differ. Only a lone occurrence has a request.
func generalise(columns []column, request string) ([]Step, []Parameter) {
	steps, models := make([]Step, len(columns)), make([]*instance, len(columns))
	var sites []*site
	for i, col := range columns {
		col.dropStrangers()
		model, steady := col.model()
		models[i], steps[i].Steady = col[model], steady
		does := col[model].action()
		for j := range col[model].fields {
			f := &col[model].fields[j]
			sites = append(sites, &site{step: i, in: col[model], action: does, field: f, model: model, values: trim(col.series(f.id))})
		}
	}
	// The shortest values go first, so that longer ones are seen to contain them.
	g := generaliser{alone: len(columns[0]) == 1, request: splitAtoms(request)}
	bySize := slices.Clone(sites)
	slices.SortStableFunc(bySize, func(a, b *site) int { return len(a.values.core[a.model]) - len(b.values.core[b.model]) })
	for _, s := range bySize {
		s.pieces = g.explain(s, s.values)
	}
	parameters := christen(sites)
	for i, in := range models {
		own := slices.DeleteFunc(slices.Clone(sites), func(s *site) bool { return s.step != i })
		steps[i].write(in, own)
	}
	return steps, parameters
}

// model returns the latest instance of the commonest form, and that form's share.
// Of two forms that are as common, the shorter has the fewer accidents.
func (col column) model() (best int, share float64) {
	forms, counts, present := make([]string, len(col)), map[string]int{}, 0
	for i, in := range col {
		if in != nil {
			forms[i] = in.form()
			counts[forms[i]]++
			present++
		}
	}
	best = absent
	for i, in := range col {
		if in != nil && (best == absent || cmp.Or(counts[forms[i]]-counts[forms[best]], len(col[best].fields)-len(in.fields)) >= 0) {
			best = i
		}
	}
	return best, float64(counts[forms[best]]) / float64(present)
}

func (col column) series(id string) series {
	s := series{}
	for i, in := range col {
		if in != nil {
			if j := slices.IndexFunc(in.fields, func(f field) bool { return f.id == id }); j >= 0 {
				s[i] = in.fields[j].value
			}
		}
	}
	return s
}

type generaliser struct {
	variables []*variable
	alone     bool
	request   []string
}

// explain returns the pieces that account for the text in each occurrence.
func (g *generaliser) explain(s *site, values trimmed) []piece {
	if len(values.core) == 0 {
		return g.guess(s, values.prefix)
	}
	return slices.Concat(g.guess(s, values.prefix), g.explainCore(s, values.core), g.guess(s, values.suffix))
}

func (g *generaliser) explainCore(s *site, core series) []piece {
	for _, v := range g.variables {
		if left, right, ok := cutOut(core, v.values); ok {
			if _, known := v.values[s.model]; !known {
				if left.varies() || right.varies() {
					continue
				}
				left[s.model], right[s.model] = left.any(), right.any()
			}
			return slices.Concat(g.explain(s, trim(left)), []piece{{variable: v}}, g.explain(s, trim(right)))
		}
	}
	// What the shell computes, such as $(date), needs no parameter.
	if strings.Contains(core[s.model], code) {
		return g.guess(s, core[s.model])
	}
	maps.DeleteFunc(core, func(_ int, text string) bool { return strings.Contains(text, code) })
	g.variables = append(g.variables, &variable{values: core})
	return []piece{{variable: g.variables[len(g.variables)-1]}}
}

func (s series) any() string {
	for _, text := range s {
		return text
	}
	return ""
}

// guess finds the parameters in text that does not vary: masked secrets and,
// with one occurrence to go by, whatever looks like the value of the day.
func (g *generaliser) guess(s *site, text string) (pieces []piece) {
	atoms := splitAtoms(text)
	if g.alone && isMessageFlag(s.field.label) && !isFlag(text) && !strings.Contains(text, code) && !slices.ContainsFunc(atoms, g.isValue) {
		return []piece{{variable: g.constant(s, text)}}
	}
	for _, atom := range atoms {
		if atom == redact.Mask || g.alone && g.isValue(atom) {
			pieces = append(pieces, piece{variable: g.constant(s, atom)})
		} else {
			pieces = append(pieces, piece{text: atom})
		}
	}
	return pieces
}

func (g *generaliser) isValue(atom string) bool {
	kind := valueKind(atom)
	return kind == "version" || kind == "date" || kind == "revision" || (kind != "" && len(atom) > 1) && slices.Contains(g.request, atom)
}

// constant returns the variable that has one value. Masks all look alike, so each is its own.
func (g *generaliser) constant(s *site, text string) *variable {
	for _, v := range g.variables {
		if g.alone && !v.Secret && v.values.any() == text {
			return v
		}
	}
	v := &variable{values: series{s.model: text}}
	v.Secret = text == redact.Mask
	g.variables = append(g.variables, v)
	return v
}

// atoms are the units in which values are compared, so that 1.2.0 and 1.3.0 share nothing.
var atoms = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\x00[^\x00]*\x00|` + regexp.QuoteMeta(redact.Mask) + `|\d{4}-\d\d(?:-\d\d)?\b|` +
		`v?\d+(?:\.\d+)+(?:-(?:rc|alpha|beta)[.\d]*\d)?|[\pL\pN]+|.`)
})

func splitAtoms(text string) (all []string) {
	for _, atom := range atoms().FindAllString(text, -1) {
		if atom[0] == 'v' && strings.Contains(atom, ".") {
			all, atom = append(all, "v"), atom[1:]
		}
		all = append(all, atom)
	}
	return all
}

// trimmed is a series without what its values have in common. If that is all, it has only a prefix.
type trimmed struct {
	prefix, suffix string
	core           series
}

// trim takes off the atoms with which all values begin and end, leaving at least one.
func trim(values series) trimmed {
	if !values.varies() {
		return trimmed{prefix: values.any()}
	}
	split, shortest := map[int][]string{}, maxLineBytes
	var first []string
	for i, text := range values {
		first = splitAtoms(text)
		split[i], shortest = first, min(shortest, len(first))
	}
	agree := func(at func([]string) string) bool {
		for _, atoms := range split {
			if at(atoms) != at(first) {
				return false
			}
		}
		return true
	}
	lead, tail := 0, 0
	for lead < shortest-1 && agree(func(atoms []string) string { return atoms[lead] }) {
		lead++
	}
	for lead+tail < shortest-1 && agree(func(atoms []string) string { return atoms[len(atoms)-1-tail] }) {
		tail++
	}
	core := series{}
	for i, atoms := range split {
		core[i] = strings.Join(atoms[lead:len(atoms)-tail], "")
	}
	return trimmed{strings.Join(first[:lead], ""), strings.Join(first[len(first)-tail:], ""), core}
}

// cutOut finds a variable's value in each text, and returns what is on either side.
func cutOut(texts, values series) (left, right series, ok bool) {
	left, right = series{}, series{}
	found := series{}
	for i, text := range texts {
		value, known := values[i]
		if !known {
			continue
		}
		if !strings.Contains(text, value) {
			return nil, nil, false
		}
		whole, part := splitAtoms(text), splitAtoms(value)
		at := 0
		for at+len(part) <= len(whole) && !slices.Equal(whole[at:at+len(part)], part) {
			at++
		}
		if len(part) == 0 || at+len(part) > len(whole) {
			return nil, nil, false
		}
		left[i], found[i], right[i] = strings.Join(whole[:at], ""), value, strings.Join(whole[at+len(part):], "")
	}
	return left, right, found.varies()
}

// christen names the variables, in the order in which the steps use them.
func christen(sites []*site) []Parameter {
	var ordered []*variable
	for _, s := range sites {
		before := ""
		for _, p := range s.pieces {
			if v := p.variable; v != nil {
				if !slices.Contains(ordered, v) {
					ordered = append(ordered, v)
				}
				if name, rank := suggestName(v, s, before); rank > v.rank {
					v.Name, v.rank = name, rank
				}
				v.Required = v.Required || s.in.call.Kind != Edit
				before = ""
			}
			before += p.text
		}
	}
	parameters, taken := []Parameter{}, map[string]bool{}
	for _, v := range ordered {
		for n, base := 2, v.Name; taken[v.Name]; n++ {
			v.Name = fmt.Sprint(base, "_", n)
		}
		taken[v.Name], v.Examples = true, []string{}
		for _, i := range slices.Backward(slices.Sorted(maps.Keys(v.values))) {
			if example := clip(v.values[i]); !v.Secret && len(v.Examples) < maxExamples && !slices.Contains(v.Examples, example) {
				v.Examples = append(v.Examples, example)
			}
		}
		parameters = append(parameters, v.Parameter)
	}
	return parameters
}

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
