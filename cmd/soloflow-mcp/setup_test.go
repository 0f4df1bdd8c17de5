package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"soloflow.invalid/soloflow.git/internal/harness"
)

// The skill and the prompts are prose, so only a test notices when a tool that they name goes.
func TestSkillAndPromptsFitTheTools(t *testing.T) {
	h := newHome(t)
	h.OK("setup", "claude")
	skill := h.Read("../.claude/skills/soloflow-recall-remember-automate/SKILL.md")
	c := h.Serve()

	var prose strings.Builder
	prose.WriteString(skill)
	for _, prompt := range c.Request("prompts/list", nil).Get("prompts").Array() {
		get := func(args harness.Args) string {
			return c.Request("prompts/get", harness.Args{"name": prompt.Get("name").Str, "arguments": args}).Get("messages.0.content.text").Str
		}
		if text := get(harness.Args{prompt.Get("arguments.0.name").Str: "어제 %s"}); !strings.HasSuffix(text, "\n어제 %s") {
			t.Errorf("the argument is not at the end of %q", text)
		}
		prose.WriteString(get(nil))
	}
	if prose.String() == skill {
		t.Error("there are no prompts")
	}
	tools := c.Request("tools/list", nil).Get("tools")
	for _, name := range regexp.MustCompile(`soloflow_\w+`).FindAllString(prose.String(), -1) {
		if !tools.Get(`#(name=="` + name + `")`).Exists() {
			t.Errorf("there is no tool %s", name)
		}
	}
	_, example, _ := strings.Cut(skill, "```json")
	definition, _ := gjson.Parse(example).Value().(map[string]any)
	c.OK("soloflow_create", definition)
}

// The server keeps the database open, so what it wrote is still only in the write-ahead log.
func TestBackupWhileServing(t *testing.T) {
	h := newHome(t)
	h.Serve().OK("soloflow_remember", harness.Args{"text": "Staging sleeps on Fridays"})
	h.OK("backup", "copy")
	h.Env = append(h.Env, "SOLOFLOW_HOME=copy")
	if found := h.OK("memory", "search", "staging"); !strings.Contains(found, "Fridays") {
		t.Errorf("the backup lacks the latest write: %s", found)
	}
}

func TestSetupTakesClientsAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	expectText(t, newHome(t).OK("setup", "Claude,codex,", "OpenCode", "--dry-run"), ".claude.json", "config.toml", "opencode.json", "!hermes")
}
