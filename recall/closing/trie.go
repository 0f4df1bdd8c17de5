package closing

import (
	"bytes"
	"strings"
	"sync"
	"unicode/utf8"
)

// trie holds every phrase, so that one pass over a sentence finds them all.
// Regular expressions for the same phrases would be slower than the indexer.
type trie struct {
	labels   []byte
	children []*trie
	cues     cue // of the phrase that ends here
}

var phrases = sync.OnceValue(func() *trie {
	root := new(trie)
	for _, group := range append(englishPhrases(), koreanPhrases()...) {
		root.add(group.phrases, group.cue)
	}
	return root
})

// group is the phrases that give one cue, separated by '|'. Braces hold
// choices: "{did,could} not" is two phrases.
//
// An English phrase matches whole words. A Korean one matches anywhere, with or
// without its spaces, or only at the start of a word if it begins with '_'.
type group struct {
	cue     cue
	phrases string
}

func (t *trie) add(phrases string, c cue) {
	for phrase := range strings.SplitSeq(phrases, "|") {
		t.addChoices(strings.TrimSpace(phrase), 0, c)
	}
}

// addChoices adds what a phrase expands to; previous is the byte that led to t.
func (t *trie) addChoices(phrase string, previous byte, c cue) {
	for i := range len(phrase) {
		b := phrase[i]
		if b == '{' {
			choices, rest, _ := strings.Cut(phrase[i+1:], "}")
			for choice := range strings.SplitSeq(choices, ",") {
				t.addChoices(choice+rest, previous, c)
			}
			return
		}
		if b == ';' {
			b = ',' // a comma would divide choices
		}
		if b != ' ' || previous != ' ' && previous != 0 && previous < utf8.RuneSelf {
			t, previous = t.grow(b), b
		}
	}
	if previous != ' ' && previous < utf8.RuneSelf {
		t = t.grow(' ')
	}
	t.cues |= c
}

func (t *trie) grow(b byte) *trie {
	if child := t.child(b); child != nil {
		return child
	}
	t.labels, t.children = append(t.labels, b), append(t.children, new(trie))
	return t.children[len(t.children)-1]
}

func (t *trie) child(b byte) *trie {
	if i := bytes.IndexByte(t.labels, b); i >= 0 {
		return t.children[i]
	}
	return nil
}

// search returns the cues of a normalized sentence, and whether a repair comes
// after its last failure.
func (t *trie) search(text []byte) (cues cue, mended bool) {
	wordStart, denied := t.child('_'), false // denied: within the reach of a "not"
	for i := 0; i < len(text); i++ {
		starts := i == 0 || text[i-1] == ' '
		if !starts && text[i] < 0xC0 {
			continue
		}
		found, end := t.walk(text, i)
		if starts && text[i] >= utf8.RuneSelf {
			more, further := wordStart.walk(text, i)
			found, end = found|more, max(end, further)
		}
		if found&covers != 0 {
			i = end - 1
		}
		cues |= found
		if found&(failed|breaks|contrast|negation|persists) != 0 {
			mended, denied = false, found&negation != 0
		} else if found&finished != 0 {
			mended = !denied
		}
		denied = denied && text[i] != ',' 
	}
	return cues, mended
}

// walk returns the cues of the phrases that begin at i, and where the longest ends.
func (t *trie) walk(text []byte, i int) (cues cue, end int) {
	for start := i; i < len(text); i++ {
		if text[i] == ' ' && i > start && text[i-1] >= utf8.RuneSelf {
			continue
		}
		if t = t.child(text[i]); t == nil {
			break
		}
		if t.cues&covers != 0 {
			cues = 0
		}
		if t.cues != 0 {
			cues, end = cues|t.cues, i+1
		}
	}
	return cues, end
}
