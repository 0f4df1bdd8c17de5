package question

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"soloflow.invalid/soloflow.git/internal/tokenize"
)

// word is what stands between spaces and marks.
type word struct {
	span
	term  string // empty unless the word can be a term
	topic bool   // a term in its own right
}

// terms returns the topic words that no pass has taken. In a report they narrow
// the answer, so a stray word would empty it: there, strict keeps only those
// that the sentence sets out as a topic.
func (s *sentence) terms(strict bool) []string {
	words, terms := s.words(), []string{}
	for i := 0; i < len(words); {
		end := i
		for end < len(words) && words[end].term != "" && (end == i || words[end].start <= words[end-1].end+1) {
			end++
		}
		run := words[i:end]
		i = max(end, i+1)
		for strict && len(run) > 0 && !run[len(run)-1].topic { // "the billing code"
			run = run[:len(run)-1]
		}
		if !slices.ContainsFunc(run, func(w word) bool { return w.topic }) || strict && !s.setOut(run) {
			continue
		}
		for _, w := range run {
			if !slices.Contains(terms, w.term) {
				terms = append(terms, w.term)
			}
		}
	}
	return terms
}

func (s *sentence) words() []word {
	var words []word
	for i := 0; i < len(s.text); {
		rest := s.text[i:]
		if rest[0] == quoteMark {
			end := len(s.text) - len(strings.TrimLeft(rest, string(quoteMark)))
			words, i = append(words, word{span{i, end}, s.original[i:end], true}), end
			continue
		}
		size := strings.IndexFunc(rest, func(r rune) bool { return r <= ' ' })
		if size <= 0 {
			i++
			continue
		}
		w := word{span: span{i, i + size}}
		if text := rest[:size]; s.text[i-1] == ' ' || tokenize.Stem("x"+text) != "x" {
			w.topic = isTopic(text)
			if w.topic || plainNouns.has(stem(text)) || modifiers.has(text) && isTopic(s.wordAfter(w.end)) {
				w.term = stem(text)
			}
		}
		words, i = append(words, w), w.end
	}
	return words
}

// setOut reports whether a run of topic words is marked as one.
func (s *sentence) setOut(run []word) bool {
	const (
		leads   wordList = " on about regarding re for with around of in involving concerning "
		follows wordList = " work stuff changes related tasks 관련 쪽 작업 대해 대한 관해 관한 건 부분 "
	)
	first, last := run[0], run[len(run)-1]
	original := sentence{text: s.original}
	before := original.wordBefore(first.start)
	if wordList(" the my our that this ").has(before) {
		before = original.wordBefore(strings.LastIndex(s.original[:first.start], before))
	}
	if before == "to" { // not an infinitive
		return wordList(" related relating changes happened do done ").has(original.wordBefore(strings.LastIndex(s.original[:first.start], " to ")))
	}
	text := s.text[first.start:last.end]
	return leads.has(before) || follows.opens(original.wordAfter(last.end)) || strings.ContainsAny(text, "./_"+string(quoteMark)) ||
		s.korean && (len(run) > 1 || strings.ContainsFunc(text, isLatin) || wordList(" 에서 관련 쪽 ").closes(text))
}

// stem returns a word without what grammar has attached to it.
func stem(word string) string {
	word = tokenize.Stem(strings.TrimSuffix(word, "'s"))
	for _, suffix := range [...]string{"-related", "관련", "쪽"} {
		if rest, ok := strings.CutSuffix(word, suffix); ok && rest != "" {
			return rest
		}
	}
	return word
}

// isTopic reports whether a word could be what a question is about.
func isTopic(word string) bool {
	if !strings.ContainsFunc(word, func(r rune) bool { return (unicode.IsLetter(r) || unicode.IsDigit(r)) && (r < 0x1100 || r > 0x11FF) }) {
		return false // punctuation, or ㅋㅋ
	}
	base := stem(word)
	if last, _ := utf8.DecodeLastRuneInString(base); !isHangul(last) {
		base, _, _ = strings.Cut(base, "'")
		return !englishFunctionWords.has(base) && !plainNouns.has(base) && !isEnglishVerb(base)
	}
	verb := base != word && wordList(" 하 한 할 함 해 했 되 된 될 됐 돼 ").opens(word[len(base):])
	switch {
	case koreanFunctionWords.has(word), koreanFunctionWords.has(base), plainNouns.has(base), verb && koreanPlainVerbs.has(base):
		return false
	case tokenize.Stem("x"+word) == "x":
		return false // a particle that was set apart
	}
	return !isPredicate(base) && (verb || !koreanVerbs.opens(word))
}

// isEnglishVerb reports whether word is a regular form of one of englishVerbs.
func isEnglishVerb(word string) bool {
	for _, suffix := range [...]string{"", "s", "es", "ed", "ing"} {
		base, ok := strings.CutSuffix(word, suffix)
		if !ok || base == "" {
			continue
		}
		doubled := len(base) > 2 && base[len(base)-1] == base[len(base)-2]
		if englishVerbs.has(base) || len(suffix) > 1 && (englishVerbs.has(base+"e") || doubled && englishVerbs.has(base[:len(base)-1])) {
			return word != "settings" && word != "setting"
		}
	}
	return false
}

// isPredicate reports whether a Korean word has the form of a verb or an adverb.
func isPredicate(word string) bool {
	const finals, doubleSiot = 28, 20 // ㅆ closes every past and future form, and 있
	if strings.ContainsFunc(word, func(r rune) bool { return '가' <= r && r <= '힣' && (r-'가')%finals == doubleSiot }) {
		return true
	}
	return predicateEndings.closes(word) || koreanVerbs.opens(word)
}
