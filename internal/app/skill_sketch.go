package app

import (
	"context"
	"slices"
	"strings"

	"soloflow.invalid/soloflow.git/evolution/mine"
	"soloflow.invalid/soloflow.git/recall"
	"soloflow.invalid/soloflow.git/recall/logs"
)

// sketchesOf returns the sketches of all the indexed turns. The index keeps them, so only new turns are parsed.
func sketchesOf(ctx context.Context, index *recall.Index) ([]*mine.Sketch, error) {
	batches, err := recall.Derive(ctx, index, recall.Derivation[[]*mine.Sketch]{Edition: mine.Edition(), Make: sketchWork, Read: mine.Decode})
	return slices.Concat(batches...), err
}

func sketchWork(work []recall.Work) []byte {
	turns := make([]mine.Turn, len(work))
	for i, w := range work {
		agent, _ := logs.AgentNamed(w.Agent)
		turns[i] = mine.Turn{
			Session: w.Session, Project: w.Project, Dir: w.Dir, Request: w.Request, Calls: minedCalls(w.Calls),
			OneShell: agent.OneShell && w.Request != "", // a sub-agent starts afresh each time
		}
	}
	return mine.Encode(mine.Sketches(turns))
}

func minedCalls(logged []logs.Call) []mine.Call {
	calls := make([]mine.Call, 0, len(logged))
	for _, c := range logged {
		call := mine.Call{
			Kind: mine.Read, Tool: c.Tool, Arg: c.Input, Start: c.Start.Time(), End: c.End.Time(), Failed: !c.OK, Error: c.Failure,
		}
		switch {
		case c.Kind == logs.Plan, c.Pending != "" && !c.OK && c.Kind != logs.MCP: // bookkeeping, or with no outcome yet
			continue
		case c.Kind == logs.Shell:
			call.Kind = mine.Shell
		case c.Kind == logs.MCP, c.Kind == logs.Other:
			call.Kind = mine.Tool
		case c.Kind == logs.Edit: // one patch can change several files
			for path := range strings.Lines(c.Input) {
				call.Kind, call.Arg = mine.Edit, strings.TrimSpace(path)
				calls = append(calls, call)
			}
			continue
		}
		calls = append(calls, call)
	}
	return calls
}
