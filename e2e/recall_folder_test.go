//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestRecallSaysWhereACommandRan(t *testing.T) {
	const web = "/home/dev/work/shop-api/web"
	for client, c := range map[string]struct {
		ask       string
		elsewhere Turn
	}{
		"codex":    {"codex exec --skip-git-repo-check", Use("exec", `text(await tools.exec_command({cmd: "ls", workdir: "web"}));`)},
		"opencode": {"opencode run", Use("bash", Args{"command": "ls", "workdir": web})},
		"gemini":   {"gemini --skip-trust -p", Use("run_shell_command", Args{"command": "ls", "dir_path": "web"})},
		"hermes":   {"hermes chat -Q -q", Use("terminal", Args{"command": "ls", "workdir": web})},
	} {
		t.Run(client, func(t *testing.T) {
			s := NewSandbox(t, On("look around", shell(client, "pwd"), c.elsewhere, Turn{Text: "Done."}))
			answer := s.OK(permitEverything + "exec </dev/null 3>&1 >&2; mkdir web; " + c.ask + ` "look around"
				id=$(soloflow-mcp recall --json | grep -o '"id":"[^"]*' | head -n 1 | cut -d '"' -f 4)
				soloflow-mcp recall --json --session $id >&3`)
			var got []string
			for _, command := range gjson.Get(answer, "turns.0.commands").Array() {
				got = append(got, command.Str)
			}
			if want := "pwd\ncd " + web + " && ls"; strings.Join(got, "\n") != want {
				t.Errorf("the commands are %q, want %q", got, want)
			}
		})
	}
}
