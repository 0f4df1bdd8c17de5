package tokenize

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"soloflow.invalid/soloflow.git/internal/prose"
)

// Match is a place where a term stands in a text.
type Match struct {
	Start, End int // byte offsets
	Term       int // index of the term
}

// Find returns the places in text that [All] would match for each term, in the
// order of the text. For a query made by [Any], pass its [Keywords].
func Find(text string, terms []string) []Match {
	var words []foldedWord
	for w := scan(text, 0); w.start < len(text); w = scan(text, w.end) {
		words = append(words, foldedWord{w, w.fold(text)})
	}
	var matches []Match
	for n, term := range terms {
		phrases := spellings(term)
		for i := range words {
			for _, p := range phrases {
				if start, end, ok := p.matchAt(text, words[i:]); ok {
					matches = append(matches, Match{start, end, n})
					break
				}
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	return matches
}

type foldedWord struct {
	word
	folded string
}

// matchAt reports where the phrase stands, if it begins within words[0].
func (p phrase) matchAt(text string, words []foldedWord) (start, end int, ok bool) {
	first := words[0]
	if first.traits != lower && p.among(first.parts(text)) {
		return first.start, first.end, true
	}
	if len(words) < len(p) {
		return 0, 0, false
	}
	start = first.start
	for i, want := range p {
		w := words[i]
		end = w.end
		if w.traits&paired == 0 {
			if !sameWord(w.folded, want) {
				return 0, 0, false
			}
			continue
		}
		// Only the ends of a phrase may fall inside a run.
		at := strings.Index(w.folded, want)
		if i < len(p)-1 {
			at = strings.LastIndex(w.folded, want)
		}
		if at < 0 || i > 0 && at > 0 || i < len(p)-1 && at+len(want) < len(w.folded) {
			return 0, 0, false
		}
		if w.traits&irregular == 0 { // otherwise folding has moved the offsets
			start, end = start+at, w.start+at+len(want)
		}
	}
	return start, end, true
}

// among reports whether the phrase stands among the parts of an identifier.
func (p phrase) among(parts []string) bool {
	for ; len(parts) >= len(p); parts = parts[1:] {
		if slices.EqualFunc(parts[:len(p)], p, sameWord) {
			return true
		}
	}
	return false
}

func sameWord(found, want string) bool {
	if found == "" || found[0] != want[0] {
		return false
	}
	return found == want || root(found) == root(want) || isHash(want) && strings.HasPrefix(found, want)
}

// root stands in for FTS5's stemmer, which Go cannot call. It only has to bring
// together the words of a row that FTS5 has matched already.
func root(word string) string {
	const shortest = 3
	for stripped := true; stripped; {
		stripped = false
		for _, suffix := range [...]string{
			"s", "ing", "ed", "e", "ly", "y", "i", "ion", "at", "iz", "er", "or", "ment", "al", "abl", "ibl", "abil", "iv", "it", "ic", "ful", "ent", "enc", "ant", "anc", "ou", "ism",
		} {
			if rest, ok := strings.CutSuffix(word, suffix); ok && len(rest) >= shortest-1 && (len(rest) >= shortest || word[0] == 'u' || word[0] == 't') {
				word, stripped = rest, true
			}
		}
		if n := len(word); n > shortest && word[n-1] == word[n-2] && asciiTraits[word[n-1]] == lower {
			word, stripped = word[:n-1], true
		}
	}
	return word
}

// Passage returns about width characters of text on one line, from where the
// most terms stand together, and how many of the terms that is. With none it
// returns the opening. An ellipsis marks each cut.
func Passage(text string, terms []string, width int) (passage string, found int) {
	text = prose.OneLine(text)
	matches := Find(text, terms)
	lead := width / 4
	start, within, distinct, next := 0, make([]int, len(terms)), 0, 0
	for _, m := range matches {
		for limit := forward(text, m.Start, width-lead); next < len(matches) && matches[next].Start <= limit; next++ {
			if within[matches[next].Term]++; within[matches[next].Term] == 1 {
				distinct++
			}
		}
		if distinct > found {
			start, found = m.Start, distinct
		}
		if within[m.Term]--; within[m.Term] == 0 {
			distinct--
		}
	}
	from := min(backward(text, start, lead), backward(text, len(text), width))
	to := forward(text, from, width)
	if space := strings.IndexByte(text[from:start], ' '); from > 0 && space >= 0 {
		from += space + 1
	}
	// Finish the last word, unless it is a long one.
	if space := strings.IndexByte(text[to:forward(text, to, lead)]+" ", ' '); to+space == len(text) || text[to+space] == ' ' {
		to += space
	}
	passage = text[from:to]
	if from > 0 {
		passage = "…" + passage
	}
	if to < len(text) {
		passage += "…"
	}
	return passage, found
}

// forward returns the offset n characters after i, or the end of text.
func forward(text string, i, n int) int {
	for ; n > 0 && i < len(text); n-- {
		_, size := utf8.DecodeRuneInString(text[i:])
		i += size
	}
	return i
}

// backward returns the offset n characters before i, or 0.
func backward(text string, i, n int) int {
	for ; n > 0 && i > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:i])
		i -= size
	}
	return i
}
