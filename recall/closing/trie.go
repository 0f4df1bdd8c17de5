package closing

import (
	"bytes"
	"strings"
	"sync"
	"unicode/utf8"
)

// group is the phrases that give one cue, separated by '|'. Braces hold
// choices: "{did,could} not" is two phrases. A comma is written ';'.
//
// An English phrase matches whole words. A Korean one matches anywhere, with or
// without its spaces; '_' ties it to the start or the end of a word.
type group struct {
	cue     cue
	phrases string
}

// trie holds every phrase, so that one pass over a sentence finds them all.
// The choices multiply to thousands of phrases, and most runs read only a few
// answers, so a node grows its children when a sentence first reaches it.
type trie struct {
	grown    sync.Once
	waiting  []remainder
	labels   []byte
	children []*trie
	cues     cue // of the phrases that end here
}

// remainder is the part of a phrase that lies beyond a node: head, then tail.
type remainder struct {
	head, tail string
	previous   byte // the label that leads to the node
	cue        cue
}

var phrases = sync.OnceValue(func() *trie {
	root := new(trie)
	for _, g := range append(englishPhrases(), koreanPhrases()...) {
		for phrase := range strings.SplitSeq(g.phrases, "|") {
			root.add(remainder{head: phrase, previous: ' ', cue: g.cue})
		}
	}
	return root
})

// add hands a remainder on to the children that its next byte leads to.
func (t *trie) add(r remainder) {
	if r.head == "" {
		r.head, r.tail = r.tail, ""
	}
	midWord := r.previous != ' ' && r.previous != '_' && r.previous < utf8.RuneSelf
	switch {
	case r.head == "" && !midWord:
		t.cues |= r.cue
	case r.head == "":
		t.hand(' ', r)
	case r.head[0] == '{':
		var choices string
		choices, r.tail, _ = strings.Cut(r.head[1:], "}")
		for r.head = range strings.SplitSeq(choices, ",") {
			t.add(r)
		}
	default:
		label := r.head[0]
		switch r.head = r.head[1:]; {
		case label == ';':
			t.hand(',', r)
		case label == ' ' && !midWord:
			t.add(r)
		default:
			t.hand(label, r)
		}
	}
}

func (t *trie) hand(label byte, r remainder) {
	i := bytes.IndexByte(t.labels, label)
	if i < 0 {
		i, t.labels, t.children = len(t.labels), append(t.labels, label), append(t.children, new(trie))
	}
	r.previous = label
	t.children[i].waiting = append(t.children[i].waiting, r)
}

func (t *trie) child(label byte) *trie {
	i := bytes.IndexByte(t.labels, label)
	if i < 0 {
		return nil
	}
	child := t.children[i]
	child.grown.Do(func() {
		for _, r := range child.waiting {
			child.add(r)
		}
		child.waiting = nil
	})
	return child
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
			if wordEnd := t.child('_'); wordEnd != nil {
				cues |= wordEnd.cues
			}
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
