// Package tokenize turns text into what SQLite's FTS5 indexes, and words into
// queries over it. Recall and memory share it.
//
// A table declares tokenize='porter ascii', keeps the default detail=full, and
// is given [Text] of each value. It is searched with [All] or [Any], whose
// results are never a syntax error, and [Find] locates the hits in the original.
//
// Letter case, accents, full-width forms and decomposed Hangul are folded.
// Chinese, Japanese and Korean are indexed as overlapping pairs, so a word is
// found inside any run that holds it. What [Text] returns is stored: a change
// to it needs a migration that indexes again.
package tokenize

import (
	"math/bits"
	"strings"
)

// Text returns the tokens of text, each followed by a space.
func Text(text string) string { return string(Append(make([]byte, 0, 2*len(text)+1), text)) }

// Append appends the [Text] of text to dst.
func Append(dst []byte, text string) []byte {
	// The parts of identifiers go last, where they cannot break up a phrase.
	var buffer [512]byte
	parts := buffer[:0]
	for w := scan(text, 0); w.start < len(text); w = scan(text, w.end) {
		raw := text[w.start:w.end]
		switch {
		case w.traits&paired != 0:
			dst = appendPairs(dst, w.fold(text))
		case w.traits&irregular != 0:
			dst = append(append(dst, w.fold(text)...), ' ')
		case w.traits == lower || w.traits == digit:
			dst = append(append(dst, clip(raw)...), ' ')
		default:
			dst = append(appendLower(dst, clip(raw)), ' ')
			parts = appendParts(parts, raw)
		}
	}
	return append(dst, parts...)
}

// appendPairs appends one token for each character of run: the character and
// the next, if there is one. So every character begins a token, and a prefix
// query finds a word of one syllable.
func appendPairs(dst []byte, run string) []byte {
	for run != "" {
		first := width(run)
		dst = append(append(dst, run[:first+width(run[first:])]...), ' ')
		run = run[first:]
	}
	return dst
}

// width returns the length of the first character of valid text, without decoding it.
func width(text string) int {
	if text == "" {
		return 0
	}
	return max(1, bits.LeadingZeros8(^text[0]))
}

// appendParts appends the words within an ASCII identifier such as
// parseHTTPHeader or oauth2. A plain word has none, nor has a hash.
func appendParts(dst []byte, name string) []byte {
	const minMeanLength = 3
	before, start, count := len(dst), 0, 1
	for i := 1; i < len(name); i++ {
		if startsPart(name, i) {
			dst = append(appendLower(dst, name[start:i]), ' ')
			start = i
			count++
		}
	}
	if count == 1 || len(name) > maxWord || len(name) < minMeanLength*count-1 {
		return dst[:before]
	}
	return append(appendLower(dst, name[start:]), ' ')
}

func startsPart(name string, i int) bool {
	previous, current := asciiTraits[name[i-1]], asciiTraits[name[i]]
	if previous != current {
		return previous != upper || current != lower
	}
	// The H of HTTPHeader, but not the L of URLs.
	return current == upper && i+2 < len(name) && asciiTraits[name[i+1]] == lower
}

// parts returns the words within an identifier, as [appendParts] finds them.
func (w word) parts(text string) []string {
	if w.traits&(paired|irregular) != 0 {
		return nil
	}
	return strings.Fields(string(appendParts(nil, text[w.start:w.end])))
}

func appendLower(dst []byte, alphanumeric string) []byte {
	dst = append(dst, alphanumeric...)
	added := dst[len(dst)-len(alphanumeric):]
	for i := range added {
		added[i] |= 'a' - 'A' // digits have this bit already
	}
	return dst
}
