package mine

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// triggers picks the requests that say most about a routine: those whose words
// recur in the others. A "yes, go on" shares little, and a long one is diluted.
func triggers(occurrences []Occurrence) []string {
	var requests []string
	recurring := map[string]int{}
	for _, o := range slices.Backward(occurrences[max(len(occurrences)-maxCompared, 0):]) {
		line, _, _ := strings.Cut(strings.TrimSpace(o.request), "\n")
		line = clip(line)
		words := contentWords(line)
		for _, word := range words {
			recurring[word]++
		}
		if len(words) > 0 && !slices.Contains(requests, line) {
			requests = append(requests, line)
		}
	}
	typical := func(request string) float64 {
		words, shared := contentWords(request), 0
		for _, word := range words {
			shared += recurring[word] - 1
		}
		return float64(shared) / float64(len(words)+2)
	}
	slices.SortStableFunc(requests, func(a, b string) int { return cmp.Compare(typical(b), typical(a)) })
	return requests[:min(len(requests), maxTriggers)]
}

// contentWords returns the distinct words of a request that could describe a task.
func contentWords(request string) (words []string) {
	for _, word := range splitWords(clip(request)) {
		filler := among(word, "a an the to of for in on at with from and or but it its this that these is are be do does did can could you we "+
			"i me my our please now then again also just new all some up out so let lets s t yes no ok okay go ahead continue carry thanks run "+
			"make need want help save as skill redacted 해 해줘 줘 좀 응 네 그래 계속 다시 이거 그거 주세요 해주세요")
		if !filler && !unicode.IsDigit(rune(word[0])) && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// namingWords returns the content words of a request that could be part of a name.
func namingWords(request string) string {
	return strings.Join(slices.DeleteFunc(contentWords(request), func(word string) bool { return len(word) < 2 || Slug(word) != word }), " ")
}

// name says what a pattern is for, since Codex shows its model nothing else of a
// skill: the words with which the user asks for it, then its leading step.
func (said spoken) name(c *cluster, p Pattern) string {
	if name := Slug(p.Label); name != "" {
		return name
	}
	var words []string
	if p.Worthwhile && len(p.Occurrences) > 1 {
		words = said.askedWith(c)
	}
	limit := 4
	if len(words) == 2 {
		limit = 3 // the user's words say it, and the program is enough
	}
	lead, others := leadingStep(c)
	for _, key := range append([]string{lead}, others...) {
		if len(words) >= 2 && key != lead && p.Worthwhile {
			break
		}
		for _, word := range splitWords(Slug(key)) {
			if !slices.Contains(words, word) && !among(word, "run sh py js ts mcp status") && len(words) < limit {
				words = append(words, word)
			}
		}
	}
	return cmp.Or(Slug(strings.Join(words, " ")), "routine")
}

// askedWith returns up to two words that most requests for a routine have, and few others.
func (said spoken) askedWith(c *cluster) []string {
	counts, first, asked := map[string]int{}, map[string]int{}, map[*trail]bool{}
	for _, m := range c.matches {
		if !asked[m.trail] {
			asked[m.trail] = true
			for i, word := range strings.Fields(m.trail.words) {
				counts[word]++
				first[word] = i
			}
		}
	}
	words := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(word string) bool {
		n := counts[word]
		return n < 2 || float64(n) < most*float64(len(asked)) || said[word] > 3*n
	})
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Or(counts[b]-counts[a], first[a]-first[b]) })
	words = words[:min(len(words), 2)]
	slices.SortStableFunc(words, func(a, b string) int { return first[a] - first[b] })
	return words
}

// spoken counts the requests that hold each word.
type spoken map[string]int

func countSpoken(sketches []*Sketch) spoken {
	said := spoken{}
	for _, s := range sketches {
		for word := range strings.SplitSeq(s.words, " ") {
			said[word]++
		}
	}
	return said
}

// leadingStep returns the key of the step that the others serve, and theirs.
func leadingStep(c *cluster) (lead string, others []string) {
	verbs, best := strings.Fields(leadVerbs), -1
	for i, s := range c.slots {
		merit := 0
		if c.share(i) >= 0.5 {
			merit = int(s.action.class) * (len(verbs) + 1)
		}
		for rank, verb := range verbs {
			if slices.Contains(splitWords(s.action.key), verb) {
				merit += len(verbs) - rank
				break
			}
		}
		if merit > best {
			lead, best = s.action.key, merit
		}
		others = append(others, s.action.key)
	}
	return lead, others
}
