package main

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"soloflow.invalid/soloflow.git/router/internal/model"
)

var data = os.DirFS("../../data")

func TestModelIsCurrent(t *testing.T) {
	want, err := generate(data)
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../" + output)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Errorf("%s is stale: run go generate ./router", output)
	}
}

// TestCrossValidation routes each example with weights that were fitted
// without it. The lexicon has seen them all, so the score is an upper bound.
func TestCrossValidation(t *testing.T) {
	const folds = 5
	lexicon, err := readLexicon(data)
	if err != nil {
		t.Fatal(err)
	}
	examples, err := readExamples(data)
	if err != nil {
		t.Fatal(err)
	}
	right, hard, underrated := 0, 0, 0
	for fold := range folds {
		var kept, held []example
		for i, e := range examples {
			if i%folds == fold {
				held = append(held, e)
			} else {
				kept = append(kept, e)
			}
		}
		m := fit(lexicon, kept)
		for _, e := range held {
			cues := m.Read(e.task)
			got := m.Choose(cues, m.Odds(cues))
			if got == e.class {
				right++
			} else {
				t.Logf("%s, not %s: %q", got, e.class, e.task)
			}
			if e.class == model.Deep || e.class == model.Ultrabrain {
				hard++
				if got == model.Quick {
					underrated++
				}
			}
		}
	}
	t.Logf("%d of %d right; %d of %d hard tasks sent to quick", right, len(examples), underrated, hard)
	if 100*right < 85*len(examples) || 100*underrated > 5*hard {
		t.Error("want at least 85% right, and at most 5% of hard tasks sent to quick")
	}
}

func TestMistakesInTheDataAreNamed(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"lexicon/a.txt", "typo", `"typo" comes before any [heading]`},
		{"lexicon/a.txt", "[fast 1: a slip]\ntypo", `"fast" is not a discipline`},
		{"lexicon/a.txt", "[quick much: a slip]\ntypo", "[quick much: a slip]"},
		{"lexicon/a.txt", "[quick 1: a slip]\ntypo,", `"" is not a phrase`},
		{"lexicon/a.txt", "[quick 1: a slip]\ntypo\n[deep 1: a fault]\nTypo", `lists ["typo"] more than once`},
		{"examples/a.txt", "[easy]\nfix the typo", `"easy" is not a discipline`},
	} {
		_, err := generate(fstest.MapFS{c.file: {Data: []byte(c.text)}})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.text, err, c.want)
		}
	}
}
