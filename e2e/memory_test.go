//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const briefHook = `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"soloflow-mcp brief --hook"}]}]}}`

// trustHookInCodex answers the question that Codex puts to its user before it runs a new hook.
const trustHookInCodex = `
await() { for _ in $(seq 600); do tmux capture-pane -p | grep -q "$1" && return; sleep 0.2; done; tmux capture-pane -p; exit 1; }
tmux new-session -d -x 120 -y 40 codex
await 'Trust all and continue'
tmux send-keys Down; await '› 2. Trust all'
tmux send-keys Enter; await 'describe a task'`

// TestANewSessionKnowsWhatAnotherAgentLeft has Claude Code remember a fact and
// leave a workflow failed, and looks for both in what other sessions send their model.
func TestANewSessionKnowsWhatAnotherAgentLeft(t *testing.T) {
	t.Parallel()
	const fact, failure = "Staging listens on port 5433", "deadlock on the orders table"
	s := NewSandbox(t, On("plan the migration",
		UseSoloFlow("claude", "soloflow_remember", Args{"key": "staging-db", "text": fact}),
		UseSoloFlow("claude", "soloflow_create", Args{"name": "migrate", "steps": []Args{{"id": "apply", "prompt": "Apply the schema", "max_retries": 0}}}),
		Turn{Text: "Planned."}))
	s.OK("claude mcp add -s user soloflow -- soloflow-mcp; codex mcp add soloflow -- soloflow-mcp")
	s.OK(headless["claude"] + " 'plan the migration'")

	id := gjson.Get(s.OK("soloflow-mcp list --json"), "workflows.0.id").Str
	s.Script(
		On("run the migration",
			UseSoloFlow("claude", "soloflow_run", Args{"workflow_id": id}),
			UseSoloFlow("claude", "soloflow_report", Args{"workflow_id": id, "step_id": "apply", "error": failure}),
			Turn{Text: "It failed."}),
		On("look it up", UseSoloFlow("codex", "soloflow_memory", Args{"query": "staging port, and why did the schema fail?"}), Turn{Text: "Found."}))
	s.OK(headless["claude"] + " 'run the migration'")

	reaches := func(command, prompt string, want bool) {
		t.Helper()
		s.OK(command + " '" + prompt + "'")
		requests := s.Requests(prompt)
		if len(requests) == 0 {
			t.Fatalf("%s sent the model nothing", command)
		}
		for _, text := range []string{fact, failure, id} {
			if got := slices.ContainsFunc(requests, func(r gjson.Result) bool { return strings.Contains(r.Raw, text) }); got != want {
				t.Errorf("%s %q: the model got %q: %t", command, prompt, text, got)
			}
		}
	}
	reaches(headless["codex"], "hello without the hook", false)
	reaches(headless["codex"], "look it up", true)

	s.Write("~/.codex/hooks.json", briefHook)
	s.Write("~/.claude/settings.json", briefHook)
	s.OK(trustHookInCodex)
	reaches(headless["claude"], "hello from claude", true)
	reaches(headless["codex"], "hello from codex", true)
}
