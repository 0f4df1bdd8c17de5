//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// register adds the server to both clients as their own documentation says, with every setting left alone.
const register = "claude mcp add -s user soloflow -- soloflow-mcp; codex mcp add soloflow -- soloflow-mcp; git init -q"

// inspect calls a tool through the inspector, and returns its reply.
func (s *Sandbox) inspect(tool, arguments string) gjson.Result {
	s.t.Helper()
	out := s.OK("mcp-inspector --cli soloflow-mcp --method tools/call --tool-name " + tool + " " + arguments)
	return gjson.Parse(gjson.Get(out, "content.0.text").Str)
}

func TestAWorkflowPassesFromTheInspectorToClaudeToCodex(t *testing.T) {
	t.Parallel()
	s := NewSandbox(t)
	s.OK(register)
	id := s.inspect("soloflow_create", `--tool-arg name=notes --tool-arg 'steps=[
		{"id": "draft", "prompt": "Draft the notes"},
		{"id": "polish", "needs": ["draft"], "prompt": "Polish the notes"},
		{"id": "count", "needs": ["polish"], "env": {"TEXT": "${{ steps.polish.output }}"}, "run": "echo \"$TEXT\" | wc -w"},
		{"id": "all", "needs": ["count"], "value": "${{ steps.polish.output }}: ${{ trim(steps.count.output) }} words"}]'`).Get("workflow_id").Str

	s.Script(
		On("begin the notes",
			UseSoloFlow("claude", "soloflow_run", Args{"workflow_id": id}),
			UseSoloFlow("claude", "soloflow_report", Args{"workflow_id": id, "step_id": "draft", "result": "rough words from Claude"}),
			Turn{Text: "The window closes here."}),
		// Codex is told nothing: it finds the workflow, and runs the command that it is handed in its own sandbox.
		On("finish what is open", Use("exec", `
			const call = async (tool, args) => JSON.parse((await tools["mcp__soloflow__soloflow_" + tool](args)).content[0].text);
			const workflow_id = (await call("list", {state: "running"})).workflows[0].id;
			let status = await call("run", {workflow_id});
			text(JSON.stringify(status.ready_steps));
			status = await call("report", {workflow_id, step_id: status.ready_steps[0].id, result: "fine words from Codex"});
			const step = status.ready_steps[0];
			const ran = await tools.exec_command({cmd: "export TEXT='" + step.env.TEXT + "'; " + step.run, login: false});
			text((await call("report", {workflow_id, step_id: step.id, attempt: step.attempt, result: ran.output})).state);`),
			Turn{Text: "Finished."}))
	s.OK("claude --allowedTools=mcp__soloflow -p 'begin the notes' </dev/null")
	s.OK("codex exec 'finish what is open' </dev/null")

	seen := s.Requests("finish what is open")
	if last := seen[len(seen)-1].Raw; !strings.Contains(last, "rough words from Claude") || !strings.Contains(last, "interrupted") {
		t.Errorf("Codex was not handed Claude's work:\n%s", last[max(len(last)-3000, 0):])
	}
	status := s.inspect("soloflow_status", "--tool-arg workflow_id="+id)
	if got := status.Get(`[state,steps.3.output,steps.2.reported]`).Raw; got != `["completed","fine words from Codex: 4 words",true]` {
		t.Errorf("got %s from %s", got, status.Raw)
	}
	audit := s.OK("soloflow-mcp audit --action step_completed --json")
	if got := gjson.Get(audit, "entries.#.via").Raw; !strings.HasPrefix(got, `["claude-code","codex-mcp-client"`) {
		t.Errorf("the steps were completed by %s", got)
	}
}

func TestAReadOnlyCodexStartsNothing(t *testing.T) {
	t.Parallel()
	s := NewSandbox(t)
	s.OK(register)
	id := s.inspect("soloflow_create", `--tool-arg 'steps=[{"id": "a", "run": "touch ran"}]'`).Get("workflow_id").Str
	s.OK("soloflow-mcp trust --yes " + id)
	s.Script(On("run it", UseSoloFlow("codex", "soloflow_run", Args{"workflow_id": id, "resume": true})))
	for _, sandbox := range []string{"read-only", "workspace-write"} {
		s.OK("codex exec -s " + sandbox + " 'run it' </dev/null")
		if _, err := os.Stat(s.path("ran")); (err == nil) != (sandbox == "workspace-write") {
			t.Errorf("under %s: %v", sandbox, err)
		}
	}
}

// gate returns a sandbox whose model runs a trusted workflow that waits for an approval.
func gate(t *testing.T, client string) *Sandbox {
	s := NewSandbox(t)
	s.Write("gate.yaml", "inputs: {v: 1.4.0}\nsteps: [{id: ship, approval: 'Publish ${{ inputs.v }}?', run: echo shipped > shipped}]")
	s.OK(register)
	id := gjson.Get(s.Run("soloflow-mcp run gate.yaml --json").Stdout, "workflow_id").Str
	s.Script(On("ship it", UseSoloFlow(client, "soloflow_run", Args{"workflow_id": id}), Turn{Text: "Turn over."}))
	return s
}

func TestNoHeadlessModeApproves(t *testing.T) {
	t.Parallel()
	for client, command := range map[string]string{
		"claude": "claude --dangerously-skip-permissions -p",
		"codex":  "codex exec --dangerously-bypass-approvals-and-sandbox",
	} {
		s := gate(t, client)
		s.OK(command + " 'ship it' </dev/null")
		if s.Read("shipped") != "" || len(s.Requests("soloflow-mcp approve")) == 0 {
			t.Errorf("%s: %s", client, s.OK("soloflow-mcp status"))
		}
	}
}

// terminal defines shell functions that work a client in tmux as a person would.
const terminal = `
open() { tmux new-session -d -x 80 -y 24 "$@"; }
see() { for _ in $(seq 1200); do tmux capture-pane -p | grep -qE -- "$1" && return; sleep 0.1; done; echo "never saw: $1"; tmux capture-pane -p; exit 1; }
press() { for key; do sleep 1; tmux send-keys "$key"; done; }
`

func TestAPersonApprovesInTheDialog(t *testing.T) {
	t.Parallel()
	for client, session := range map[string]string{
		"claude": `
			open claude --allowedTools=mcp__soloflow -- 'ship it'
			see 'trust this folder'; press Down Enter
			see 'not set'; tmux capture-pane -p
			press Right; see '◯ yes'; press Down Space; see '▸ yes'; press Enter; see '❯ Accept'; press Enter`,
		"codex": `
			open codex -s workspace-write 'ship it'
			see 'Trust and continue'; press Enter
			see '2. yes'; tmux capture-pane -p
			press Down; see '› 2. yes'; press Enter`,
	} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			s := gate(t, client)
			screen := s.OK(terminal + session + "; see 'Turn over'")
			via := gjson.Get(s.OK("soloflow-mcp audit --action approval_granted --json"), "entries.0.via").Str
			if s.Read("shipped") == "" || !strings.HasPrefix(via, client) || !strings.Contains(screen, "Starts: echo shipped") {
				t.Errorf("approved via %q after:\n%s", via, screen)
			}
		})
	}
}
