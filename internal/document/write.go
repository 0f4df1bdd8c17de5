package document

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"
)

// YAML returns v, as its `json` tags describe it, in a form that people can edit
// and that [File.Decode] reads back unchanged.
func YAML(v any) ([]byte, error) {
	encoded, err := Marshal(v)
	if err != nil {
		return nil, err
	}
	return yaml.Dump(node(gjson.ParseBytes(encoded)), yaml.WithIndent(2), yaml.WithLineWidth(-1))
}

func node(value gjson.Result) *yaml.Node {
	switch value.Type {
	case gjson.String:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value.Str, Style: safeStyle(value.Str)}
	case gjson.JSON:
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value.Raw}
	}
	n := &yaml.Node{Kind: yaml.SequenceNode}
	if value.IsObject() {
		n.Kind = yaml.MappingNode
	}
	value.ForEach(func(key, member gjson.Result) bool {
		if n.Kind == yaml.MappingNode {
			n.Content = append(n.Content, node(key))
		}
		n.Content = append(n.Content, node(member))
		return true
	})
	return n
}

// safeStyle quotes text that a block would not give back: one cannot begin with
// white space, or hold the line breaks that only YAML knows.
func safeStyle(text string) yaml.Style {
	if text == "<<" || strings.TrimLeftFunc(text, unicode.IsSpace) != text || strings.ContainsAny(text, otherBreaks) {
		return yaml.DoubleQuotedStyle
	}
	return 0
}
