package app

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"soloflow.invalid/soloflow.git/engine"
	"soloflow.invalid/soloflow.git/engine/flow"
	"soloflow.invalid/soloflow.git/internal/document"
	"soloflow.invalid/soloflow.git/internal/shell"
)

// guide describes a workflow from where one caller stands.
type guide struct {
	engine *engine.Engine
	*engine.Workflow
	caller Caller
}

// Advice says why a workflow is not done, and how to move it on.
type Advice struct {
	Blocked string `json:"blocked,omitempty"` // Reason, in English
	Reason  Reason `json:"-"`
	// Next is a literal tool call or command.
	Next string `json:"next,omitempty"`
}

// Reason is what a workflow waits for, for a front end that has its own words for it.
type Reason struct {
	Code   string `json:"code"` // a key of reasons
	StepID string `json:"step_id,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// reasons has the English for each [Reason].
var reasons = map[string]string{
	"draft":            "it has not been started",
	"failed":           "{detail}",
	"cancelled":        "it was cancelled",
	"amended":          "it was amended",
	"yours":            "you hold step {step}",
	"held":             "another agent is working on step {step}; resume takes it over",
	"abandoned":        "the agent that held step {step} has gone",
	"needs_agent":      "steps are ready for an agent",
	"needs_approval":   "step {step} needs a person's answer: {detail}",
	"needs_trust":      "a person must trust the workflow before it starts sub-agents",
	"needs_session":    "sub-agents are waiting for a session that may start processes",
	"missing_variable": "its commands require {detail}, which is not set here; run it where it is",
}

func (r Reason) then(next string) Advice {
	// Cutting first keeps a step that is called {detail} from being filled in too.
	before, after, _ := strings.Cut(reasons[r.Code], "{detail}")
	return Advice{strings.Replace(before, "{step}", strconv.Quote(r.StepID), 1) + r.Detail + after, r, next}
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
		return Reason{Code: "draft"}.then(runCall(caller, id, false))
	case flow.Failed:
		return Reason{Code: "failed", Detail: ellipsis(failure, maxLabel)}.then(runCall(caller, id, true))
	case flow.Cancelled:
		return Reason{Code: "cancelled"}.then(runCall(caller, id, true))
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
			return Reason{Code: "yours", StepID: s.ID}.then(reportCall(g.ID, s.WorkID(), s.Attempts))
		case g.engine.Gone(s.Holder):
			return Reason{Code: "abandoned", StepID: s.ID}.then(g.runByAgent())
		default:
			held = s
		}
	}
	switch waiting := g.In(flow.Waiting); {
	case g.NeedsCaller():
		return Reason{Code: "needs_agent"}.then(g.runByAgent())
	case len(waiting) > 0:
		s := waiting[0]
		return Reason{"needs_approval", s.ID, g.excerpt(s.Question, maxLabel)}.then(command("approve", g.ID, s.ID))
	case g.NeedsTrust() && !g.Trusted:
		return Reason{Code: "needs_trust"}.then(command("trust", g.ID))
	case g.NeedsTrust():
		return Reason{Code: "needs_session"}.then(command("run", g.ID))
	case g.Worker == "" && g.NeedsWorker() && g.MissingVariable() != "":
		return Reason{Code: "missing_variable", Detail: g.MissingVariable()}.then(command("run", g.ID))
	case g.Worker != "" || g.NeedsWorker():
		return Advice{Next: runCall(g.caller, g.ID, false)}
	case held != nil:
		return Reason{Code: "held", StepID: held.ID}.then(runCall(g.caller, g.ID, false))
	}
	return Reason{Code: "amended"}.then(runCall(g.caller, g.ID, false))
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

// command spells out a call of the command line.
func command(words ...string) string { return shell.Line("soloflow-mcp", words...) }
