package web

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"soloflow.invalid/soloflow.git/engine/flow"
)

// scripts returns the page's modules by their base names.
func scripts(t *testing.T) map[string]string {
	t.Helper()
	found := map[string]string{}
	err := fs.WalkDir(embedded, "page/js", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := embedded.ReadFile(name)
		found[path.Base(name)] += string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestEveryTextIsInKorean(t *testing.T) {
	modules := scripts(t)
	korean := map[string]string{}
	for _, entry := range regexp.MustCompile(`(?m)^    (?:"(.+?)"|(\w+)):\s+"(.+)",$`).FindAllStringSubmatch(modules["korean.js"], -1) {
		korean[entry[1]+entry[2]] = entry[3]
	}
	used := map[string]bool{}
	for _, source := range modules {
		for _, call := range regexp.MustCompile(`\bt\(\s*"(.+?)"[,)]`).FindAllStringSubmatch(source, -1) {
			used[call[1]] = true
		}
	}
	for _, state := range append(flow.WorkflowStates(), flow.Pending, flow.Ready, flow.Waiting, flow.Skipped) {
		used[string(state)] = true
	}

	placeholders := func(text string) []string {
		return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`\{\d\}`).FindAllString(text, -1))))
	}
	for _, text := range slices.Sorted(maps.Keys(used)) {
		if translation, ok := korean[text]; !ok {
			t.Errorf("%q is not in korean.js", text)
		} else if !slices.Equal(placeholders(text), placeholders(translation)) {
			t.Errorf("%q has other values than %q", translation, text)
		}
	}
	for text := range korean {
		// A word in lower case is one of the server's values, which no script spells out.
		if isValue := text == strings.ToLower(text) && !strings.Contains(text, " "); !used[text] && !isValue {
			t.Errorf("nothing uses %q", text)
		}
	}
}
