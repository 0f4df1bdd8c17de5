package trace_test

import (
	"fmt"
	"time"

	"soloflow.invalid/soloflow.git/trace"
)

func ExampleTrace_Tree() {
	start := time.Unix(0, 0)
	end := start.Add(2 * time.Second)
	t := trace.Trace{WorkflowID: "c41d09e2", At: end, Spans: []trace.Span{
		{Seq: 0, Kind: trace.Workflow, Name: "release", Status: trace.Open, Start: start},
		{Seq: 1, Kind: trace.Step, Name: "notes", Status: trace.Success, Start: start, End: end},
		{
			Seq: 2, Parent: 1, Kind: trace.Attempt, Name: "notes", Status: trace.Success, Start: start, End: end,
			Details: trace.Details{Attempt: 1, Agent: "claude", Usage: trace.Usage{InputTokens: 900, OutputTokens: 100}},
		},
	}}
	for _, line := range t.Tree() {
		fmt.Println(line)
	}
	// Output:
	// release  running  2s
	// └─ notes  success  2s
	//    └─ attempt 1  success  2s  claude  1000 tokens
	// 3 spans, 0 failed, 2s, 1000 tokens, $0.0000
}
