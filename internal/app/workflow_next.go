package app

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"soloflow.invalid/soloflow.git/engine"
	"soloflow.invalid/soloflow.git/engine/flow"
	"soloflow.invalid/soloflow.git/internal/document"
)

// guide describes a workflow from where one caller stands.
type guide struct {
	engine *engine.Engine
	*engine.Workflow
	caller Caller
}

// Advice says why a workflow is not done, and how to move it on.
type Advice struct {
	Blocked string `json:"blocked,omitempty"`
	// Next is a literal tool call or command.
	Next string `json:"next,omitempty"`
}

func (g guide) advise() Advice {
	if g.State == flow.Running {
		return g.adviseRunning()
	}
	return adviseAtRest(g.caller, g.ID, g.State, g.Error)
}

// adviseAtRest needs none of a workflow's steps, so a list does not have to read them.
func adviseAtRest(caller Caller, id string, state flow.State, failure string) Advice {
	switch state {
	case flow.Draft:
		return Advice{"it has not been started", runCall(caller, id, false)}
	case flow.Failed:
		return Advice{ellipsis(failure, maxLabel), runCall(caller, id, true)}
	case flow.Cancelled:
		return Advice{"it was cancelled", runCall(caller, id, true)}
	default:
		return Advice{}
	}
}

func (g guide) adviseRunning() Advice {
	var held *flow.Step // by another agent
	for _, s := range g.In(flow.Running) {
		switch {
		case !g.WithCaller(s):
		case g.engine.Holds(g.caller, s):
			return Advice{fmt.Sprintf("you hold step %q", s.ID), reportCall(g.ID, s.WorkID(), s.Attempts)}
		case g.engine.Gone(s.Holder):
			return Advice{fmt.Sprintf("the agent that held step %q has gone", s.ID), g.runByAgent()}
		default:
			held = s
		}
	}
	switch waiting := g.In(flow.Waiting); {
	case g.NeedsCaller():
		return Advice{"steps are ready for an agent", g.runByAgent()}
	case len(waiting) > 0:
		return Advice{
			fmt.Sprintf("step %q needs a person's answer: %s", waiting[0].ID, g.excerpt(waiting[0].Question, maxLabel)),
			command("approve", g.ID, waiting[0].ID),
		}
	case g.NeedsTrust() && !g.Trusted:
		return Advice{"a person must trust the workflow before it starts sub-agents", command("trust", g.ID)}
	case g.NeedsTrust():
		return Advice{"sub-agents are waiting for a session that may start processes", command("run", g.ID)}
	case g.Worker == "" && g.NeedsWorker() && g.MissingVariable() != "":
		return Advice{"its commands require " + g.MissingVariable() + ", which is not set here; run it where it is", command("run", g.ID)}
	case g.Worker != "" || g.NeedsWorker():
		return Advice{Next: runCall(g.caller, g.ID, false)}
	case held != nil:
		return Advice{fmt.Sprintf("another agent is working on step %q; resume takes it over", held.ID), runCall(g.caller, g.ID, false)}
	}
	return Advice{"it was amended", runCall(g.caller, g.ID, false)}
}

func runCall(caller Caller, id string, resume bool) string {
	switch {
	case caller.Person() && resume:
		return command("run", id, "--resume")
	case caller.Person():
		return command("run", id)
	case resume:
		return toolCall("run", id, "resume", true)
	}
	return toolCall("run", id)
}

// runByAgent is the next step where prompts may be waiting, which a person cannot do.
func (g guide) runByAgent() string {
	prompts := slices.ContainsFunc(slices.Concat(g.In(flow.Ready), g.In(flow.Running)), func(s *flow.Step) bool { return s.Node.Prompt != "" })
	if g.caller.Person() && prompts {
		return toolCall("run", g.ID)
	}
	return runCall(g.caller, g.ID, false)
}

func reportCall(id, step string, attempt int) string {
	return toolCall("report", id, "step_id", step, "attempt", attempt, "result", "…")
}

// toolCall spells out a call of a workflow tool, with more arguments as names and values.
func toolCall(tool, id string, arguments ...any) string {
	call := fmt.Appendf(nil, `soloflow_%s {"workflow_id":%q`, tool, id)
	for pair := range slices.Chunk(arguments, 2) {
		value, _ := document.Marshal(pair[1]) // text, a number or a bool
		call = fmt.Appendf(call, `,"%s":%s`, pair[0], value)
	}
	return string(call) + "}"
}

// command spells out a command line that is safe to paste.
func command(words ...string) string {
	line := []string{"soloflow-mcp"}
	for _, word := range words {
		line = append(line, shellWord(word))
	}
	return strings.Join(line, " ")
}

func shellWord(word string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./", r)
	}
	if word != "" && !strings.ContainsFunc(word, special) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
