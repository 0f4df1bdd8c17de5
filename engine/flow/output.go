package flow

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"soloflow.invalid/soloflow.git/engine/def"
	"soloflow.invalid/soloflow.git/internal/document"
)

const (
	// MaxOutput is how many bytes of output a step keeps.
	MaxOutput = 1 << 20
	// MaxMessage is how much of an error, a note or standard error it keeps.
	MaxMessage = 16 << 10
)

// Output returns a step's output as JSON, or nil if it has none.
func (w *Workflow) Output(s *Step) json.RawMessage {
	if s.Output == nil && s.Size > 0 {
		return w.Fetch(s)
	}
	return s.Output
}

func (s *Step) setOutput(output json.RawMessage, cut bool) {
	if len(output) > MaxOutput && !cut {
		if text := document.Text(output); len(text) > MaxOutput {
			output, cut = document.Quote(Shorten(text, MaxOutput)), true
		}
	}
	s.Output, s.Size, s.Cut = output, len(output), cut
}

// Shorten keeps the head and tail of text that is longer than limit bytes.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return Elide(text[:limit/2], int64(len(text)-limit), text[len(text)-limit/2:])
}

// Elide joins the two ends of a text whose middle may be missing. The words
// that the cut went through go too: half a secret has no shape to be masked by.
func Elide(head string, missing int64, tail string) string {
	const longestWord = 512
	if missing == 0 {
		return head + tail
	}
	missing += int64(len(head) + len(tail))
	if i := strings.LastIndexAny(head, " \n"); i >= 0 && len(head)-i < longestWord {
		head = head[:i]
	}
	if i := strings.IndexAny(tail, " \n"); i >= 0 && i < longestWord {
		tail = tail[i+1:]
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n… %d bytes cut …\n%s", head, missing-int64(len(head)+len(tail)), tail), "")
}

// scope returns what the expressions of s see.
func (w *Workflow) scope(s *Step) def.Scope {
	scope := def.Scope{Item: s.Item, Step: w.field, Rounds: &w.rounds}
	if group := s.parent; group != nil {
		if group.shared == nil {
			group.shared = def.Memo{}
		}
		scope.Shared = group.shared
	}
	return scope
}

func (w *Workflow) field(n *def.Node, name string) (json.RawMessage, error) {
	s := w.steps[n.Index]
	switch {
	case name == "state":
		return document.Quote(string(s.State)), nil
	case name == "error" && s.State != Failed:
		return nil, nil
	case name == "error":
		return document.Quote(s.Error), nil
	case s.Cut:
		return nil, fmt.Errorf("the output of %q was cut at the limit of %d MB; have it write a file and print the name", s.ID, MaxOutput>>20)
	}
	return w.Output(s), nil
}

// Share returns the largest size to which texts can be cut and still fit in room together.
func Share(room int, sizes []int) int {
	for i, size := range slices.Sorted(slices.Values(sizes)) {
		if share := room / (len(sizes) - i); size > share {
			return max(share, 0)
		}
		room -= size
	}
	return math.MaxInt
}
