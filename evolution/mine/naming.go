package mine

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"soloflow.invalid/soloflow.git/internal/prose"
	"soloflow.invalid/soloflow.git/internal/redact"
)

const (
	maxLine     = 120 // letters of an error, an example or a request
	maxTriggers = 3
)

// opening returns as much of a text as is worth reading, masked.
func opening(text string) string {
	text = redact.Text(text)
	return text[:min(len(text), 8*maxLine)]
}

// clip returns text on one line, masked and cut to [maxLine] letters.
func clip(text string) string { return prose.Cut(prose.OneLine(opening(text)), maxLine) }

// headline returns the line of a call's output that says what went wrong, if it failed.
func (call Call) headline() string {
	if !call.Failed {
		return ""
	}
	first := ""
	for line := range strings.Lines(redact.Text(call.Error)) {
		lower := strings.ToLower(strings.TrimSpace(line))
		switch {
		case lower == "" || strings.HasPrefix(lower, "exit code"):
		case strings.Contains(lower, "err") || strings.Contains(lower, "fail") || strings.Contains(lower, "fatal"):
			return clip(line)
		case first == "":
			first = line
		}
	}
	return cmp.Or(clip(first), "It failed")
}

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

// Slug returns text as a name that every client accepts for a skill: at most 64
// lower-case ASCII letters, digits and single hyphens. It may be empty.
func Slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug := strings.ReplaceAll(strings.Join(words, "-"), "ultrathink", "ultra-think") // a word that Claude Code obeys
	return strings.TrimRight(slug[:min(len(slug), 64)], "-")
}

func isMessageFlag(flag string) bool {
	return among(flag, "-m -am --message --title --body --notes")
}

var valueKinds = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?P<version>v?\d+(?:\.\d+){1,2}(?:-.+)?)|(?P<date>\d{4}-\d\d(?:-\d\d)?|20\d{6})|(?P<number>\d+)|` +
		`(?P<revision>[0-9a-f]{7,40})|(?P<environment>dev|development|qa|test|uat|stg|stage|staging|preview|sandbox|canary|prod|production)|` +
		`(?P<url>https?://.*))$`)
})

// valueKind names the sort of value that text plainly is, if any.
func valueKind(text string) string {
	for i, group := range valueKinds().FindStringSubmatch(text) {
		if i > 0 && group != "" {
			return valueKinds().SubexpNames()[i]
		}
	}
	return ""
}

// suggestName names a variable after one place where it stands, and ranks the evidence.
func suggestName(v *variable, s *site, before string) (name string, rank int) {
	kinds := map[string]int{}
	for _, text := range v.values {
		kinds[valueKind(text)]++
	}
	kind := ""
	for k, n := range kinds {
		if 2*n > len(v.values) {
			kind = k
		}
	}
	label := identifier(s.field.label)
	if setting, ok := strings.CutSuffix(before, "="); ok {
		label = identifier(setting[strings.LastIndexAny(setting, " ?&,=")+1:])
	}
	words := append([]string{""}, toolWords(s.action.key)...)
	whole := before == "" || strings.HasSuffix(before, "=")
	switch {
	case v.Secret && strings.Contains(label, "_") || v.Secret && among(label, "token password pgpassword"):
		return label, 2
	case v.Secret:
		return "secret", 1
	case kind == "version" || kind == "date" || kind == "environment":
		return kind, 6
	case s.in.call.Kind == Tool && among(label, "id number key arg input") || s.in.call.Kind == Tool && label == "":
		return cmp.Or(identifier(words[len(words)-1]), "id"), 5
	case len(label) > 2 && whole && !isMessageFlag(s.field.label):
		return label, 5
	case isMessageFlag(s.field.label) && kind == "":
		return cmp.Or(map[string]string{"--title": "title", "--body": "body"}[s.field.label], "message"), 4
	case strings.HasSuffix(before, ":") && !strings.HasSuffix(before, "localhost:") && strings.HasPrefix(s.action.key, "docker"):
		return "tag", 4
	case isBranchWork(s.action.key) && kind == "":
		return "branch", 3
	case kind != "":
		return kind, 3
	case s.action.class == supporting && isInstallation(words[len(words)-1]):
		return "package", 3
	case path.Ext(v.values[s.model]) != "" && !strings.Contains(v.values[s.model], " "):
		return "file", 2
	}
	return "name", 1
}

// identifier returns text as a name that expressions and shells both accept.
func identifier(text string) string {
	const maxName = 24
	name := strings.ReplaceAll(strings.TrimLeft(Slug(text), "0123456789-"), "-", "_")
	return strings.TrimRight(name[:min(len(name), maxName)], "_")
}
