package mine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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
