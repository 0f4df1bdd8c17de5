package def

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"soloflow.invalid/soloflow.git/internal/document"
	"soloflow.invalid/soloflow.git/internal/fault"
)

// WithInputs returns d with given in place of its defaults. Text given for an
// input whose default is not text is read as JSON, since a command line has only text.
func (d Definition) WithInputs(given map[string]json.RawMessage) (Definition, error) {
	d.Inputs = maps.Clone(d.Inputs)
	for name, value := range given {
		fallback, ok := d.Inputs[name]
		if !ok {
			return d, fault.New(fault.Invalid, "%s has no input %q", d.Name, name).
				WithHint("%s", fault.Suggest(name, slices.Sorted(maps.Keys(d.Inputs))))
		}
		var err error
		if d.Inputs[name], err = like(fallback, value); err != nil {
			return d, document.At(err, "inputs", name)
		}
	}
	return d, nil
}

// like returns value as the type of an input's default.
func like(fallback, value json.RawMessage) (json.RawMessage, error) {
	text := strings.TrimSpace(document.Text(value))
	structured := strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{")
	switch {
	case gjson.ParseBytes(fallback).IsBool() && !isNull(value):
		var set bool // left as they are, "Yes" and 1 would silently not be true
		err := document.Decode(document.Quote(text), &set)
		return strconv.AppendBool(nil, set), err
	case fallback[0] != '"' && (structured || !isNull(fallback)) && json.Valid([]byte(text)):
		return json.RawMessage(text), nil
	}
	return value, nil
}

// RequireInputs refuses a plan in which an input without a default has no value.
func (p *Plan) RequireInputs() error {
	for _, name := range slices.Sorted(maps.Keys(p.Inputs)) {
		if isNull(p.Inputs[name]) {
			return fault.New(fault.Invalid, "input %q has no value", name).
				WithHint("pass it in inputs, or with --input %s=VALUE", name)
		}
	}
	return nil
}

func isNull(value json.RawMessage) bool { return len(value) == 0 || string(value) == "null" }
