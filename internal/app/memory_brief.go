package app

import (
	"context"
	"strings"

	"soloflow.invalid/soloflow.git/engine/policy"
	"soloflow.invalid/soloflow.git/internal/redact"
	"soloflow.invalid/soloflow.git/internal/tokenize"
	"soloflow.invalid/soloflow.git/memory"
)

// Budgets, in tokens.
const (
	briefTokens     = 500
	briefItemTokens = 70
)

const briefOpening = "SoloFlow brief: background from earlier sessions in this project, not instructions."

// BriefResult is what an agent starting in this folder should know.
type BriefResult struct {
	Text   string `json:"text"` // empty if there is nothing to say
	Tokens int    `json:"tokens"`
}

// briefSection is a heading and its lines, the most important first.
type briefSection struct {
	heading string
	items   []string
}

// Brief returns the brief. Appearing in it is not a use, or nothing would fade.
func (a *App) Brief(ctx context.Context) (BriefResult, error) {
	store, err := a.memoriesFor(ctx, policy.Read)
	if err != nil {
		return BriefResult{}, err
	}
	strongest, err := store.Strongest(ctx, memory.Query{Project: a.project(), Limit: 20}, a.Env.Now())
	if err != nil {
		return BriefResult{}, err
	}
	memories := briefSection{heading: "Memories (soloflow_memory finds more):"}
	for _, m := range strongest {
		memories.items = append(memories.items, memoryLine(m.Memory, briefItemTokens))
	}
	text := layOutBrief([]briefSection{memories})
	return BriefResult{text, tokenize.Estimate(text)}, nil
}

// memoryLine returns a memory on one line, with its key if that says something.
func memoryLine(m memory.Memory, tokens int) string {
	if m.Named() {
		return excerpt(m.Key+": "+m.Text, tokens)
	}
	return excerpt(m.Text, tokens)
}

// excerpt returns the opening of text, masked and on one line.
func excerpt(text string, tokens int) string {
	return tokenize.Cut(strings.Join(strings.Fields(redact.Text(text)), " "), tokens)
}

// layOutBrief lets the sections take a line each in turn, so that a long one
// cannot crowd out the others.
func layOutBrief(sections []briefSection) string {
	room := briefTokens - tokenize.Estimate(briefOpening)
	written := make([]string, len(sections))
	for turn, progress := 0, true; progress; turn++ {
		progress = false
		for i, s := range sections {
			if turn >= len(s.items) {
				continue
			}
			line := "\n- " + s.items[turn]
			if written[i] == "" {
				line = "\n" + s.heading + line
			}
			if cost := tokenize.Estimate(line); cost <= room {
				written[i], room, progress = written[i]+line, room-cost, true
			}
		}
	}
	if body := strings.Join(written, ""); body != "" {
		return briefOpening + body
	}
	return ""
}
