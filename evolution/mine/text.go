package mine

import (
	"cmp"
	"strings"

	"soloflow.invalid/soloflow.git/internal/prose"
	"soloflow.invalid/soloflow.git/internal/redact"
)

const (
	maxLine     = 120 // letters of an error, an example or a request
	maxTriggers = 3
)

// opening returns as much of a text as is worth reading, masked.
func opening(text string) string {
	text = redact.Text(text)
	return text[:min(len(text), 8*maxLine)]
}

// clip returns text on one line, masked and cut to [maxLine] letters.
func clip(text string) string { return prose.Cut(prose.OneLine(opening(text)), maxLine) }

// headline returns the line of a call's output that says what went wrong, if it failed.
func (call Call) headline() string {
	if !call.Failed {
		return ""
	}
	first := ""
	for line := range strings.Lines(redact.Text(call.Error)) {
		lower := strings.ToLower(strings.TrimSpace(line))
		switch {
		case lower == "" || strings.HasPrefix(lower, "exit code"):
		case strings.Contains(lower, "err") || strings.Contains(lower, "fail") || strings.Contains(lower, "fatal"):
			return clip(line)
		case first == "":
			first = line
		}
	}
	return cmp.Or(clip(first), "It failed")
}

// Slug returns text as a name that every client accepts for a skill: at most 64
// lower-case ASCII letters, digits and single hyphens. It may be empty.
func Slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug := strings.ReplaceAll(strings.Join(words, "-"), "ultrathink", "ultra-think") // a word that Claude Code obeys
	return strings.TrimRight(slug[:min(len(slug), 64)], "-")
}
