package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// opencodeCommand defines an agent for the run, since an agent's rules outrank
// the user's general ones. It only ever denies.
func opencodeCommand(r Request, may rights, env *environment) []string {
	// The pattern covers every MCP tool (SERVER_TOOL) and external_directory.
	denied := []string{"*_*"}
	if !may.anyShell {
		denied = append(denied, "bash", "task")
	}
	if !may.edit {
		denied = append(denied, "edit")
	}
	agent := fmt.Sprintf(`{"mode":"primary","permission":{"%s":"deny"}}`, strings.Join(denied, `":"deny","`))
	// Neither path can be malformed, which is sjson's only error.
	config, _ := sjson.SetRaw(env.get("OPENCODE_CONFIG_CONTENT"), "agent.soloflow-step", agent)
	config, _ = sjson.SetRaw(config, "mcp.soloflow", `{"enabled":false}`)
	env.set("OPENCODE_CONFIG_CONTENT", config)
	return slices.Concat([]string{"opencode", "run", "--format=json", "--agent=soloflow-step"}, option("--model=", r.Model), option("--variant=", r.Effort))
}

func readOpenCode(r *Reader, event gjson.Result) {
	r.reply.Session = cmp.Or(r.reply.Session, event.Get("sessionID").Str)
	switch part := event.Get("part"); event.Get("type").Str {
	case "step_start":
		r.say("")
	case "text":
		r.say(part.Get("text").Str)
	case "tool_use":
		id, name, state := part.Get("callID").Str, part.Get("tool").Str, part.Get("state")
		withheld := name == "invalid" && strings.Contains(state.Get("input.error").Str, "unavailable tool")
		failed := name == "invalid" || state.Get("status").Str == "error" || state.Get("metadata.exit").Int() != 0
		if name == "invalid" {
			name = state.Get("input.tool").Str
		}
		r.begin(id, name, state.Get("input"), time.UnixMilli(state.Get("time.start").Int()))
		call := r.end(id, time.UnixMilli(state.Get("time.end").Int()), failed)
		// Every refusal opens "The user rejected" or "The user has specified a rule".
		if slices.Contains([]string{"write", "edit", "apply_patch"}, name) && (withheld || strings.HasPrefix(state.Get("error").Str, "The user ")) {
			r.refuse(call)
		}
	case "step_finish":
		// After a refused request OpenCode exits 0 in the middle of its turn.
		r.finished = part.Get("reason").Str != "tool-calls"
		tokens := part.Get("tokens")
		cached := tokens.Get("cache.read").Int()
		r.use(tokens.Get("input").Int()+tokens.Get("cache.write").Int()+cached, cached,
			tokens.Get("output").Int()+tokens.Get("reasoning").Int(), part.Get("cost").Num)
	case "error":
		r.reply.Error = cmp.Or(event.Get("error.data.message").Str, event.Get("error.name").Str, "the run failed")
	}
}
