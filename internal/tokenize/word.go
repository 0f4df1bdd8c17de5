package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWord is how many bytes of an ASCII word count: enough for a SHA-256.
const maxWord = 64

// traits says what a character, or any character of a word, is. A separator
// has none.
type traits uint8

const (
	lower traits = 1 << iota
	upper
	digit
	paired    // of a script that is indexed in pairs
	irregular // takes Unicode's tables to fold
	mark      // belongs to the character before it
)

// asciiTraits is indexed by byte. It is a literal so that it costs no start-up.
var asciiTraits = [256]traits{
	'0': digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
	'A': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'a': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
	lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
}

// traitsOf classes a character outside ASCII.
func traitsOf(r rune) traits {
	switch {
	case isSyllable(r), 0x4E00 <= r && r <= 0x9FFF, 'ぁ' <= r && r <= 'ゖ', 'ァ' <= r && r <= 'ヺ', r == 'ー':
		return paired
	case unicode.Is(unicode.Variation_Selector, r):
		return 0
	case unicode.IsMark(r), r == 'ﾞ', r == 'ﾟ': // half-width voicing signs fold to marks
		return mark | irregular
	case !unicode.IsLetter(r) && !unicode.IsDigit(r):
		return 0
	case unicode.In(r, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana), 'ｦ' <= r && r <= 'ﾝ':
		return paired | irregular
	}
	return irregular
}

// word is a run of letters and digits, either all paired or none.
type word struct {
	start, end int
	traits     traits
}

// scan returns the first word of text at or after i. Its start is len(text)
// when there is none.
func scan(text string, i int) word {
	w := word{start: i}
	for i < len(text) {
		if w.traits&paired == 0 {
			for ; i < len(text) && asciiTraits[text[i]] != 0; i++ {
				w.traits |= asciiTraits[text[i]]
			}
			if i == len(text) {
				break
			}
		}
		if w.traits&^paired == 0 && opensSyllable(text[i:]) {
			for w.traits = paired; opensSyllable(text[i:]); {
				i += len("가")
			}
			continue
		}
		t, size := traits(0), 1
		if text[i] >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRuneInString(text[i:])
			t = traitsOf(r)
		}
		if w.traits == 0 && (t == 0 || t&mark != 0) {
			i += size
			w.start = i
			continue
		}
		if t == 0 || w.traits != 0 && t&mark == 0 && t&paired != w.traits&paired {
			break
		}
		w.traits |= t
		i += size
	}
	w.end = i
	if i-w.start == 1 && i < len(text) && (text[i] == '+' || text[i] == '#') {
		return w.language(text)
	}
	return w
}

// language extends a single letter over the signs of C++, C# or F#.
func (w word) language(text string) word {
	for _, name := range [...]string{"c++", "c#", "f#"} {
		if end := w.start + len(name); end <= len(text) && strings.EqualFold(text[w.start:end], name) {
			return word{w.start, end, irregular}
		}
	}
	return w
}

// fold returns the spelling under which the word is indexed.
func (w word) fold(text string) string {
	raw := text[w.start:w.end]
	switch {
	case w.traits == paired:
		return raw
	case w.traits&paired != 0:
		return norm.NFKC.String(raw)
	case w.traits&irregular == 0:
		return strings.ToLower(clip(raw))
	}
	if letter := strings.TrimRight(raw, "+#"); letter != raw {
		return strings.ToLower(letter) + map[byte]string{'+': "pp", '#': "sharp"}[raw[1]]
	}
	return strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36F || r < utf8.RuneSelf && asciiTraits[r] == 0 {
			return -1 // an accent, or punctuation from a ligature
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKD.String(raw))
}

func clip(ascii string) string { return ascii[:min(len(ascii), maxWord)] }
