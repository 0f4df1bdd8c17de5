package closing

import (
	"strings"
	"unicode/utf8"
)

// maxBytes is how much of the end of an answer is read.
const maxBytes = 8 << 10

// answer is the sentences of an answer's prose, in order.
type answer []sentence

type sentence struct {
	text   string
	cues   cue
	final  bool // it stands in the closing paragraph
	mended bool // it reports a repair after its last failure
}

// has reports whether the sentence has any of the cues.
func (s sentence) has(c cue) bool { return s.cues&c != 0 }

func read(markdown string) answer {
	a := make(answer, 0, 16)
	scratch := make([]byte, 0, 512)
	unread, fenced := len(markdown), false
	var paragraphs []int // where each begins
	for line := range strings.Lines(markdown) {
		unread -= len(line)
		line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
		if strings.HasPrefix(line, "```") && strings.Count(line, "```") == 1 || strings.HasPrefix(line, "~~~") {
			if fenced = !fenced; !fenced && len(a) > 0 {
				a[len(a)-1].cues &^= cutOff // the code is what its colon promised
			}
			continue
		}
		if fenced || unread > maxBytes {
			continue
		}
		if line == "" {
			paragraphs = append(paragraphs, len(a))
			continue
		}
		if len(line) > maxBytes {
			line = strings.ToValidUTF8(line[len(line)-maxBytes:], "")
		}
		if len(a) > 0 {
			a[len(a)-1].cues &^= cutOff
		}
		a = a.appendLine(line, scratch)
	}
	if fenced && len(a) > 0 {
		a[len(a)-1].cues |= cutOff
	}
	a.markFinal(paragraphs)
	return a
}

// markFinal marks the closing paragraph. An answer says there how it leaves the
// work, so wording counts that would be mere description further up.
func (a answer) markFinal(paragraphs []int) {
	start, last := 0, a.lastWord()
	for _, i := range paragraphs {
		if i <= last {
			start = i
		}
	}
	for i := start; i < len(a); i++ {
		s := &a[i]
		if s.final = true; s.has(inverted) {
			s.cues = s.cues&^heading | asked
		}
		if s.has(halted) {
			s.cues |= stopped
		}
	}
}

func (a answer) appendLine(line string, scratch []byte) answer {
	switch line[0] {
	case '>':
		return a
	case '|':
		// Of a table, only a cell that gives an open status matters.
		for cell := range strings.SplitSeq(line, "|") {
			if cell = strings.TrimSpace(cell); len(cell) < 32 && judge(cell, scratch).has(openStatus) {
				return append(a, sentence{text: line, cues: unchecked})
			}
		}
		return a
	}
	line, form := stripMarkers(line)
	// "Remaining: the settings page" is a heading and its item on one line.
	if title, rest, ok := strings.Cut(line, ":"); ok && len(title) < 40 && strings.Trim(rest, "* ") != "" {
		if s := judge(title, scratch); s.has(undoneTitle | nextTitle | questionsTitle) {
			s.text, s.cues = strings.Trim(title, "* "), s.cues|heading
			a, line, form = append(a, s), strings.TrimLeft(rest, "* "), item
		}
	}
	for first := true; line != ""; first = false {
		end := sentenceEnd(line)
		s := judge(line[:end], scratch)
		if s.cues |= form; first && end == len(line) && form&item == 0 && (s.has(undoneTitle|nextTitle|questionsTitle) || s.has(advice) && strings.HasSuffix(line, ":")) {
			s.cues |= heading
		}
		if s.has(asked | needs | stopped) {
			s.cues &^= heading
		}
		a, line = append(a, s), strings.TrimSpace(line[end:])
	}
	return a
}

// stripMarkers removes the Markdown that opens a line, and says what it made of the line.
func stripMarkers(line string) (string, cue) {
	if title := strings.TrimLeft(line, "#"); title != line && strings.HasPrefix(title, " ") {
		return strings.Trim(title, " *"), heading
	}
	if inner := strings.Trim(line, "*:"); strings.HasPrefix(line, "**") && !strings.Contains(inner, "**") && len(inner) < 48 && !strings.HasSuffix(inner, ".") {
		return inner, heading
	}
	marker, rest, _ := strings.Cut(line, " ")
	if number := strings.TrimLeft(marker, "0123456789"); number != "." && number != ")" && marker != "-" && marker != "*" && marker != "•" {
		return line, 0
	}
	if task, ok := strings.CutPrefix(rest, "[ ] "); ok {
		return task, item | unchecked
	}
	return strings.TrimSpace(rest), item
}

// sentenceEnd returns the length of the first sentence of a line.
func sentenceEnd(line string) int {
	for i := 0; i < len(line); i++ {
		switch c := line[i]; c {
		case '.', '?', '!':
			end := i + 1
			for end < len(line) && (line[end] == '*' || line[end] == ')') {
				end++
			}
			if end < len(line) && line[end] == ' ' && !strings.HasSuffix(line[:i], "e.g") && !strings.HasSuffix(line[:i], "i.e") && !strings.HasSuffix(line[:i], " vs") {
				return end
			}
		case '`', '"', 0xE2:
			i += max(quotedLength(line[i:])-1, 0)
		}
	}
	return len(line)
}

// quotedLength returns the length of the code span or quotation that opens s, or 0.
func quotedLength(s string) int {
	const longest = 300
	opening, closing := s[:1], s[:1]
	if s[0] >= utf8.RuneSelf {
		opening, closing = "“", "”"
	}
	inner, ok := strings.CutPrefix(s[:min(len(s), longest)], opening)
	if n := strings.Index(inner, closing); ok && n >= 0 {
		return len(opening) + n + len(closing)
	}
	return 0
}

// judge finds the cues of one sentence.
func judge(text string, scratch []byte) sentence {
	s := sentence{text: text}
	s.cues, s.mended = phrases().search(normalize(scratch[:0], text))
	switch bare := strings.TrimRight(text, "*_) "); {
	case strings.HasSuffix(bare, "?"), strings.HasSuffix(bare, "？"):
		s.cues |= asked
	case strings.HasSuffix(bare, ":"), strings.HasSuffix(bare, ","):
		s.cues |= cutOff
	}
	if first, _, _ := strings.Cut(text, " "); strings.HasSuffix(first, "ed") || strings.HasSuffix(text, "ed.") && len(text) < 32 {
		s.cues |= acted // "Renamed the module."
	} else if strings.HasSuffix(first, "ing") && s.has(purpose) {
		s.cues |= promise // "Reading the config to see why."
	}
	if s.has(finished|tally|acted|contrast) && (s.has(fraction) || partOfWhole(text)) && !s.has(sampled) {
		s.cues, s.mended = s.cues|failed|persists, false
	}
	return s
}

// normalize writes a sentence as the phrases are written: lower case between ^
// and $, "n't" as " not", one space between words, and @ for code or a quotation.
func normalize(dst []byte, text string) []byte {
	dst = append(dst, '^', ' ')
	space := func() {
		if dst[len(dst)-1] != ' ' {
			dst = append(dst, ' ')
		}
	}
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case 'a' <= c && c <= 'z', c >= utf8.RuneSelf && c != 0xE2:
			dst = append(dst, c)
		case 'A' <= c && c <= 'Z':
			dst = append(dst, c+'a'-'A')
		case '0' <= c && c <= '9':
			if last := dst[len(dst)-1]; last != '#' && (c != '0' || last != ' ') {
				c = '#' // any number but zero
			} else if last == '#' {
				continue
			}
			dst = append(dst, c)
		case c == '\'' || strings.HasPrefix(text[i:], "’"):
			if c != '\'' {
				i += len("’") - 1
			}
			if n := len(dst); dst[n-1] == 'n' && strings.HasPrefix(text[i+1:], "t") {
				dst = append(negated(dst[:n-1]), " no"...)
			} else {
				dst = append(dst, '\'')
			}
		case (c == '`' || c == '"' || c == 0xE2) && quotedLength(text[i:]) > 0:
			i += quotedLength(text[i:]) - 1
			dst = append(dst, '@')
		case c == 0xE2:
			r, size := utf8.DecodeRuneInString(text[i:])
			if space(); r == '❌' || r == '⏳' {
				dst = append(dst, "not done "...)
			}
			i += size - 1
		case c == ',' || c == ';':
			space()
			dst = append(dst, ',', ' ')
		case c == '*':
		default:
			space()
		}
	}
	space()
	return append(dst, '$', ' ')
}

// negated restores the verb that "can't" and "won't" shorten.
func negated(verb []byte) []byte {
	switch n := len(verb); string(verb[max(n-3, 0):]) {
	case " ca":
		return append(verb, 'n')
	case " wo":
		return append(verb[:n-1], "ill"...)
	}
	return verb
}

// partOfWhole reports whether text counts fewer than all: "8 of 12", "12개 중 8개".
func partOfWhole(text string) bool {
	previous, from := -1, 0
	for i := 0; i < len(text); i++ {
		if text[i]-'0' > 9 {
			continue
		}
		n, start := 0, i
		for ; i < len(text) && (text[i]-'0' <= 9 || text[i] == ',' && i+1 < len(text) && text[i+1]-'0' <= 9); i++ {
			if text[i] != ',' {
				n = n*10 + int(text[i]-'0')
			}
		}
		switch between := text[from:start]; {
		case previous < 0:
		case len(between) < 20 && (between == " of " || strings.HasPrefix(between, " of the ") || between == " out of ") && previous < n:
			return true
		case len(between) < 20 && (strings.HasSuffix(between, " 중 ") || strings.HasSuffix(between, " 중에 ") || strings.HasSuffix(between, " 가운데 ")) && n < previous:
			return true
		}
		previous, from = n, i
	}
	return false
}
