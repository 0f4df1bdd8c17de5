package question_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"soloflow.invalid/soloflow.git/recall/question"
)

var (
	wednesday = time.Date(2026, 11, 18, 15, 0, 0, 0, time.FixedZone("KST", 9*60*60))
	projects  = strings.Fields("soloflow billing-api shop-web dotfiles ml-pipeline blog atlas 가계부 next-store daily-report")
)

type labelled struct {
	Question, Intent, From, To, Agent, Project string
	Terms                                      []string
}

// fault says how a parse differs from its label. Terms fit when none is missing
// and at most one word is extra; where none is expected there must be none.
func (l labelled) fault() string {
	q := question.Parse(l.Question, wednesday, projects)
	got := labelled{l.Question, string(q.Intent), day(q.From), day(q.To), q.Agent, q.Project, q.Terms}
	fits := len(q.Terms) <= len(l.Terms)+min(len(l.Terms), 1) &&
		!slices.ContainsFunc(l.Terms, func(term string) bool { return !slices.Contains(q.Terms, term) })
	if fits && got.Intent == l.Intent && got.From == l.From && got.To == l.To && got.Agent == l.Agent && got.Project == l.Project {
		return ""
	}
	return fmt.Sprintf("\n got %q\nwant %q", got, l)
}

func day(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.DateOnly)
}

func score(t *testing.T, cases []labelled, least float64) {
	t.Helper()
	right := 0
	for _, l := range cases {
		if fault := l.fault(); fault != "" {
			t.Log(fault)
		} else {
			right++
		}
	}
	t.Logf("%d of %d right", right, len(cases))
	if len(cases) == 0 || float64(right) < least*float64(len(cases)) {
		t.Errorf("want at least %.0f%%", 100*least)
	}
}

func TestLabelledBatches(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no batches")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { score(t, readBatch(t, file), 0.97) })
	}
}

func readBatch(t testing.TB, file string) []labelled {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var cases []labelled
	for line := range strings.Lines(string(data)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		var f [6]string
		for i, field := range strings.Split(line, "|") {
			f[i] = strings.TrimSpace(field)
		}
		l := labelled{Question: f[0], Intent: f[1], Agent: f[3], Project: f[4]}
		if from, to, _ := strings.Cut(f[2], " "); from != "" {
			inYear := func(day string) string { return "2026-"[:len(time.DateOnly)-len(day)] + day }
			l.From, l.To = inYear(from), inYear(cmp.Or(to, from))
		}
		for term := range strings.FieldsSeq(f[5]) {
			l.Terms = append(l.Terms, strings.ReplaceAll(term, "_", " "))
		}
		cases = append(cases, l)
	}
	return cases
}

func TestOutsideSample(t *testing.T) {
	data, err := os.ReadFile("../../../shared/data/eval/questions.jsonl")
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
