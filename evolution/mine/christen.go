package mine

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// christen names the variables, in the order in which the steps use them.
func christen(sites []*site) []Parameter {
	var ordered []*variable
	for _, s := range sites {
		before := ""
		for _, p := range s.pieces {
			if v := p.variable; v != nil {
				if !slices.Contains(ordered, v) {
					ordered = append(ordered, v)
				}
				if name, rank := suggestName(v, s, before); rank > v.rank {
					v.Name, v.rank = name, rank
				}
				v.Required = v.Required || s.in.call.Kind != Edit
				before = ""
			}
			before += p.text
		}
	}
	parameters, taken := []Parameter{}, map[string]bool{}
	for _, v := range ordered {
		for n, base := 2, v.Name; taken[v.Name]; n++ {
			v.Name = fmt.Sprint(base, "_", n)
		}
		taken[v.Name], v.Examples = true, []string{}
		for _, i := range slices.Backward(slices.Sorted(maps.Keys(v.values))) {
			if example := clip(v.values[i]); !v.Secret && len(v.Examples) < maxExamples && !slices.Contains(v.Examples, example) {
				v.Examples = append(v.Examples, example)
			}
		}
		parameters = append(parameters, v.Parameter)
	}
	return parameters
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
