package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"soloflow.invalid/soloflow.git/internal/harness"
)

// memoryQuestion is a question and the keys of the memories that answer it.
type memoryQuestion struct {
	Query    string
	Evidence []string
}

// evidenceRecall imports lines into an empty home, asks each question through
// MCP, and returns for each cutoff the sum of the shares of evidence found.
func evidenceRecall(t *testing.T, lines string, questions []memoryQuestion, cutoffs ...int) []float64 {
	t.Helper()
	h := newHome(t)
	h.Write("memories.jsonl", lines)
	h.OK("memory", "import", "memories.jsonl")
	c := h.Serve()
	sums := make([]float64, len(cutoffs))
	for _, q := range questions {
		for rank, key := range c.OK("soloflow_memory", harness.Args{"query": q.Query, "limit": 10}).Get("memories.#.key").Array() {
			for i, cutoff := range cutoffs {
				if rank < cutoff && slices.Contains(q.Evidence, key.Str) {
					sums[i] += 1 / float64(len(q.Evidence))
				}
			}
		}
	}
	return sums
}

// TestMemoryRecallOnLoCoMo needs the data set, which its licence keeps out of
// the repository: LOCOMO names a copy of locomo10.json, or of a part of it.
func TestMemoryRecallOnLoCoMo(t *testing.T) {
	t.Parallel()
	path := os.Getenv("LOCOMO")
	if path == "" {
		path = filepath.Join(harness.Root(t), "../shared/data/eval/locomo.json")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Skip(err)
	}
	var found, asked float64
	for _, sample := range gjson.ParseBytes(data).Array() {
		var questions []memoryQuestion
		for _, qa := range sample.Get("qa").Array() {
			q := memoryQuestion{Query: qa.Get("question").Str}
			for _, id := range qa.Get("evidence").Array() {
				q.Evidence = append(q.Evidence, id.Str)
			}
			if qa.Get("category").Int() <= 4 && len(q.Evidence) > 0 {
				questions = append(questions, q)
			}
		}
		sum := evidenceRecall(t, conversationLines(t, sample.Get("conversation")), questions, 10)[0]
		t.Logf("%s: %.3f over %d questions", sample.Get("sample_id"), sum/float64(len(questions)), len(questions))
		found, asked = found+sum, asked+float64(len(questions))
	}
	t.Logf("recall@10 %.3f over %.0f questions", found/asked, asked)
	if !(found/asked >= 0.72) {
		t.Error("recall@10 is under 0.72")
	}
}

// conversationLines returns one memory for each turn, dated and threaded by its session.
func conversationLines(t *testing.T, conversation gjson.Result) string {
	t.Helper()
	var lines strings.Builder
	isSession := regexp.MustCompile(`^session_\d+$`).MatchString
	for session, turns := range conversation.ForEach {
		if !isSession(session.Str) {
			continue
		}
		at, err := time.Parse("3:04 pm on 2 January, 2006", conversation.Get(session.Str+"_date_time").Str)
		for _, turn := range turns.Array() {
			text := fmt.Sprintf("%s: %s %s", turn.Get("speaker"), turn.Get("text"), turn.Get("blip_caption"))
			if err == nil {
				err = json.NewEncoder(&lines).Encode(harness.Args{"key": turn.Get("dia_id").Str, "text": text, "thread": session.Str, "at": at})
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return lines.String()
}

// TestMemoryRecallInKorean uses model-written, model-labelled notes and questions.
func TestMemoryRecallInKorean(t *testing.T) {
	t.Parallel()
	notes, notesErr := os.ReadFile("testdata/memory/korean.jsonl")
	lines, linesErr := os.ReadFile("testdata/memory/korean-questions.jsonl")
	if err := errors.Join(notesErr, linesErr); err != nil {
		t.Fatal(err)
	}
	var questions []memoryQuestion
	for line := range bytes.Lines(lines) {
		var q memoryQuestion
		if err := json.Unmarshal(line, &q); err != nil {
			t.Fatal(err)
		}
		questions = append(questions, q)
	}
	found, asked := evidenceRecall(t, string(notes), questions, 1, 10), float64(len(questions))
	t.Logf("of %.0f questions, %.0f were answered first and %.0f among the first ten", asked, found[0], found[1])
	if found[0]/asked < 0.8 || found[1]/asked < 0.9 {
		t.Error("want 80% first, and 90% among the first ten")
	}
}
