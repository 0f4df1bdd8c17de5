package main

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"soloflow.invalid/soloflow.git/router/internal/model"
)

// section is a "[heading]" of a data file with the lines below it.
type section struct {
	heading string
	lines   []string
}

func readSections(data fs.FS, pattern string) ([]section, error) {
	names, err := fs.Glob(data, pattern)
	if err != nil {
		return nil, err
	}
	var sections []section
	for _, name := range names {
		text, err := fs.ReadFile(data, name)
		if err != nil {
			return nil, err
		}
		first := len(sections)
		for line := range strings.Lines(string(text)) {
			switch line = strings.TrimSpace(line); {
			case line == "" || strings.HasPrefix(line, "# "):
			case line[0] == '[' && strings.HasSuffix(line, "]"):
				sections = append(sections, section{heading: line[1 : len(line)-1]})
			case len(sections) == first:
				return nil, fmt.Errorf("%s: %q comes before any [heading]", name, line)
			default:
				last := &sections[len(sections)-1]
				last.lines = append(last.lines, line)
			}
		}
	}
	return sections, nil
}

func parseClass(name string) (model.Class, error) {
	for class := range model.Class(model.Classes) {
		if class.String() == name {
			return class, nil
		}
	}
	return 0, fmt.Errorf("%q is not a discipline", name)
}

type example struct {
	task  string
	class model.Class
}

func readExamples(data fs.FS) ([]example, error) {
	sections, err := readSections(data, "examples/*.txt")
	if err != nil {
		return nil, err
	}
	var examples []example
	for _, s := range sections {
		class, err := parseClass(s.heading)
		if err != nil {
			return nil, err
		}
		for _, line := range s.lines {
			examples = append(examples, example{strings.ReplaceAll(line, `\n`, "\n"), class})
		}
	}
	return examples, nil
}

// readLexicon returns a model whose weights are the lexicon's first guesses.
func readLexicon(data fs.FS) (*model.Model, error) {
	sections, err := readSections(data, "lexicon/*.txt")
	if err != nil {
		return nil, err
	}
	marks := map[string]int16{
		"ignored": model.Ignored, "dismisses the rest": model.DismissesRest,
		"dismisses the start": model.DismissesStart, "dismisses the clause": model.DismissesClause,
	}
	m := &model.Model{}
	for _, s := range sections {
		id, isMark := marks[s.heading]
		if !isMark {
			concept, err := parseConcept(s.heading)
			if err != nil {
				return nil, fmt.Errorf("[%s]: %w", s.heading, err)
			}
			id, m.Concepts = int16(len(m.Concepts)), append(m.Concepts, concept)
		}
		for entry := range strings.SplitSeq(strings.Join(s.lines, ","), ",") {
			entry, stem := strings.CutSuffix(entry, "*")
			for _, text := range spellings(strings.TrimSpace(model.Normalize(entry))) {
				if text == "" || strings.Contains(text, "\n") {
					return nil, fmt.Errorf("[%s]: %q is not a phrase", s.heading, entry)
				}
				m.Phrases = append(m.Phrases, model.Phrase{Text: text, Concept: id, Stem: stem})
			}
		}
	}
	return m, index(m)
}

// parseConcept reads a heading such as "visual 2: colour" or "neutral: a request".
func parseConcept(heading string) (model.Concept, error) {
	guess, name, _ := strings.Cut(heading, ": ")
	concept := model.Concept{Name: name, Neutral: guess == "neutral"}
	if concept.Neutral {
		return concept, nil
	}
	class, weight, _ := strings.Cut(guess, " ")
	var err error
	if concept.Signals, err = parseClass(class); err == nil {
		concept.Weights[concept.Signals], err = strconv.ParseFloat(weight, 64)
	}
	return concept, err
}

// spellings adds, for a Korean phrase, the form without spaces, which is as common.
func spellings(phrase string) []string {
	if strings.Contains(phrase, " ") && strings.IndexFunc(phrase, func(r rune) bool { return r != ' ' && r < '가' }) < 0 {
		return []string{phrase, strings.ReplaceAll(phrase, " ", "")}
	}
	return []string{phrase}
}

// index sorts the phrases and links each to the longest one that it begins with.
func index(m *model.Model) error {
	slices.SortStableFunc(m.Phrases, func(a, b model.Phrase) int { return strings.Compare(a.Text, b.Text) })
	m.Phrases = slices.Compact(m.Phrases)
	var repeated []string
	for i := range m.Phrases {
		p, shorter := &m.Phrases[i], i-1
		for shorter >= 0 && !strings.HasPrefix(p.Text, m.Phrases[shorter].Text) {
			shorter = int(m.Phrases[shorter].Shorter)
		}
		if shorter >= 0 && p.Text == m.Phrases[shorter].Text {
			repeated = append(repeated, p.Text)
		}
		p.Shorter = int16(shorter)
	}
	if repeated != nil {
		return fmt.Errorf("the lexicon gives more than one meaning to %q", repeated)
	}
	return nil
}
