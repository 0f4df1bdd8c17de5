package mine

import (
	"slices"

	"soloflow.invalid/soloflow.git/internal/redact"
)

// Align describes turns that are known to be the same steps in the same order,
// such as the runs of one workflow. Each call is one step, whatever it holds.
func Align(turns []Turn) Pattern {
	var p Pattern
	columns := make([]column, len(turns[0].Calls))
	failures := make([][]Failure, len(columns))
	for n, turn := range turns {
		o := Occurrence{Session: turn.Session, Project: redact.Text(turn.Project), At: turn.Calls[0].Start, Calls: len(turn.Calls), request: turn.Request}
		for i, call := range turn.Calls {
			if len(turns)-n <= maxCompared {
				columns[i] = append(columns[i], newInstance(call, wholeLine, turn.Dir))
			}
			if o.Failed = o.Failed || call.Failed; !call.Failed {
				o.Needed++
			} else if f := (Failure{Error: call.headline()}); !slices.Contains(failures[i], f) {
				failures[i] = append(failures[i], f)
			}
		}
		p.Occurrences = append(p.Occurrences, o)
	}
	p.Steps, p.Parameters = generalise(columns, "")
	for i := range p.Steps {
		p.Steps[i].Share, p.Steps[i].Failures = 1, failures[i][max(len(failures[i])-maxFailures, 0):]
	}
	p.Worthwhile = len(turns) >= habit && len(p.Steps) > 1
	p.Triggers = triggers(p.Occurrences)
	return p
}
