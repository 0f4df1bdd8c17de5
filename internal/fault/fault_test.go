package fault

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestCodeAndHintSurviveWrapping(t *testing.T) {
	err := fmt.Errorf("load: %w", New(Storage, "read: %w", io.EOF).WithHint("try %d", 2))
	if CodeOf(err) != Storage || HintOf(err) != "try 2" || !errors.Is(err, io.EOF) {
		t.Errorf("got code %q, hint %q from %v", CodeOf(err), HintOf(err), err)
	}
	if got := CodeOf(io.EOF); got != Internal {
		t.Errorf("a plain error has code %q", got)
	}
}

func TestSuggest(t *testing.T) {
	known := []string{"id", "prompt", "timeout_seconds"}
	for name, want := range map[string]string{
		"promt":   `did you mean "prompt"?`,
		"PORMPT":  `did you mean "prompt"?`,
		"timeout": `did you mean "timeout_seconds"?`,
		"x":       "use one of: id, prompt, timeout_seconds",
	} {
		if got := Suggest(name, known); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", name, got, want)
		}
	}
}
