package closing_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"soloflow.invalid/soloflow.git/recall/closing"
)

type labelled struct {
	Text  string
	Label closing.Kind
}

func score(t *testing.T, cases []labelled, least float64) {
	t.Helper()
	right := 0
	for _, l := range cases {
		if kind, evidence := closing.Classify(l.Text); kind != l.Label {
			t.Logf("got %s (%q), want %s:\n%s", kind, evidence, l.Label, l.Text)
		} else {
			right++
		}
	}
	t.Logf("%d of %d right", right, len(cases))
	if len(cases) == 0 || float64(right) < least*float64(len(cases)) {
		t.Errorf("want at least %.0f%%", 100*least)
	}
}

func batches(t testing.TB) map[string][]labelled {
	t.Helper()
	files, _ := filepath.Glob("testdata/*.txtar")
	if len(files) == 0 {
		t.Fatal("no batches")
	}
	all := map[string][]labelled{}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		name := filepath.Base(file)
		for _, f := range archive.Files {
			all[name] = append(all[name], labelled{string(f.Data), closing.Kind(f.Name)})
		}
	}
	return all
}

func TestLabelledBatches(t *testing.T) {
	for name, cases := range batches(t) {
		t.Run(name, func(t *testing.T) { score(t, cases, 0.95) })
	}
}

func TestOutsideSample(t *testing.T) {
	data, err := os.ReadFile("../../../shared/data/eval/endings.jsonl")
	if err != nil {
		t.Skip(err)
	}
	var cases []labelled
	for line := range strings.Lines(string(data)) {
		var l labelled
		if err := json.Unmarshal([]byte(line), &l); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, l)
	}
	score(t, cases, 0.95)
}
