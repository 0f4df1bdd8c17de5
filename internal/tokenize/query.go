package tokenize

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// maxKeywords bounds the work of a search for which a whole page was pasted.
const maxKeywords = 64

// All returns an FTS5 query for the rows that hold every term. A term of
// several words, such as "connection reset" or docker-compose.yml, is a phrase.
// The result is empty, and must not be run, when no term has a letter or digit.
func All(terms []string) string {
	var groups []string
	for _, term := range terms {
		var choices []string
		for _, p := range spellings(term) {
			choices = append(choices, p.query())
		}
		if len(choices) > 0 {
			groups = append(groups, "("+strings.Join(choices, " OR ")+")")
		}
	}
	return strings.Join(groups, " AND ")
}

// Any returns an FTS5 query for the rows that hold any of the [Keywords] of a
// question; bm25 then ranks them. The result is empty, and must not be run,
// when the question has no letter or digit.
func Any(question string) string {
	var choices []string
	for _, keyword := range Keywords(question) {
		choices = append(choices, phrase{keyword}.query())
	}
	return strings.Join(choices, " OR ")
}

// Keywords returns the distinct words that a question is about, folded, without
// particles, and without stop words unless it has no others. Identifiers and
// runs of Chinese, Japanese or Korean also give their pieces.
func Keywords(question string) []string {
	var keywords, stopped []string
	add := func(list *[]string, words ...string) {
		for _, w := range words {
			if w != "" && len(*list) < maxKeywords && !slices.Contains(*list, w) {
				*list = append(*list, w)
			}
		}
	}
	previousEnd := -1
	for w := scan(question, 0); w.start < len(question) && len(keywords) < maxKeywords; w = scan(question, w.end) {
		folded, attached := w.fold(question), w.start == previousEnd
		previousEnd = w.end
		pieces := append([]string{folded}, w.parts(question)...)
		switch {
		case isKorean(folded) && (attached && isEnding(folded) || isStopWord(folded)):
			add(&stopped, folded)
			continue
		case isKorean(folded):
			pieces = koreanPieces(Stem(folded))
		case w.traits&paired != 0:
			pieces = chinesePieces(folded)
		}
		for _, piece := range pieces {
			if !isStopWord(piece) {
				add(&keywords, piece)
			}
		}
		add(&stopped, folded)
	}
	if len(keywords) == 0 {
		return stopped
	}
	return keywords
}

// koreanPieces returns a word and its pairs, which find the halves of a
// compound and the other forms of a verb.
func koreanPieces(stem string) []string {
	if isStopWord(stem) {
		return nil
	}
	return append(pairs(stem), stem)
}

// chinesePieces returns the pairs between the function words of a run.
func chinesePieces(run string) []string {
	for stop := range strings.FieldsSeq(chineseStopWords) {
		run = strings.ReplaceAll(run, stop, " ")
	}
	var pieces []string
	for part := range strings.FieldsSeq(run) {
		pieces = append(pieces, pairs(part)...)
	}
	return pieces
}

// pairs returns the overlapping pairs of run, or its only character.
func pairs(run string) []string {
	tokens := strings.Fields(string(appendPairs(nil, run)))
	return tokens[:max(len(tokens)-1, min(len(tokens), 1))]
}

// phrase is folded words that must stand side by side. It is never empty.
type phrase []string

// spellings returns the phrases that count as a match for term.
func spellings(term string) []phrase {
	var whole, split phrase
	previousEnd := -1
	for w := scan(term, 0); w.start < len(term); w = scan(term, w.end) {
		folded, attached := w.fold(term), w.start == previousEnd
		previousEnd = w.end
		if isKorean(folded) && scan(term, w.end).start == len(term) {
			if attached && isEnding(folded) {
				break
			}
			folded = Stem(folded)
		}
		if folded == "" {
			continue
		}
		whole = append(whole, folded)
		if parts := w.parts(term); len(parts) > 0 {
			split = append(split, parts...)
		} else {
			split = append(split, folded)
		}
	}
	switch {
	case len(whole) == 0:
		return nil
	case len(split) > len(whole):
		return []phrase{whole, split}
	}
	return append([]phrase{whole}, respaced(whole)...)
}

// respaced returns the other ways to space a Korean compound, which writers
// do as they please: 로그인페이지 and 로그인 페이지.
func respaced(p phrase) []phrase {
	const shortestHalf, longestCompound = 2, 10
	if len(p) == 2 && isKorean(p[0]) && isKorean(p[1]) {
		return []phrase{{p[0] + p[1]}}
	}
	syllables := []rune(p[0])
	if len(p) > 1 || !isKorean(p[0]) || len(syllables) > longestCompound {
		return nil
	}
	var others []phrase
	for i := shortestHalf; i <= len(syllables)-shortestHalf; i++ {
		others = append(others, phrase{string(syllables[:i]), string(syllables[i:])})
	}
	return others
}

// query writes the phrase for FTS5. Folded words hold no ASCII but letters and
// digits, so nothing in them needs escaping.
func (p phrase) query() string {
	var tokens []string
	for i, w := range p {
		switch {
		case !isPaired(w):
			tokens = append(tokens, w)
		case i < len(p)-1:
			tokens = append(tokens, strings.Fields(string(appendPairs(nil, w)))...)
		default: // the text's run may go on
			tokens = append(tokens, pairs(w)...)
		}
	}
	quoted, last := `"`+strings.Join(tokens, " ")+`"`, p[len(p)-1]
	if isPaired(last) && utf8.RuneCountInString(last) == 1 || isHash(last) {
		return quoted + "*"
	}
	return quoted
}

func isPaired(folded string) bool {
	r, _ := utf8.DecodeRuneInString(folded)
	return traitsOf(r)&paired != 0
}

// isHash reports whether a word looks like the start of a commit's name.
func isHash(word string) bool {
	return len(word) >= 7 && strings.Trim(word, "0123456789abcdef") == "" && strings.ContainsAny(word, "0123456789")
}
