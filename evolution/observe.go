package evolution

import (
	"cmp"
	"slices"
	"time"

	"soloflow.invalid/soloflow.git/evolution/mine"
)

// Observed counts what a survey looked at.
type Observed struct {
	Sessions  int       `json:"sessions"`
	Calls     int       `json:"calls"`
	Workflows int       `json:"workflows"`
	Since     time.Time `json:"since,omitzero"` // the last clear
}

// observe returns the sketches as the miner should see them, oldest first.
func observe(all []*mine.Sketch, since time.Time, marks []Mark) ([]*mine.Sketch, Observed) {
	// A session that is asked for by name may be from before the last clear.
	named := map[string]bool{}
	for _, m := range marks {
		named[m.Session] = named[m.Session] || m.Began.IsZero()
	}
	sketches, sessions, calls, cleared := make([]*mine.Sketch, 0, len(all)), map[string]bool{}, 0, firstMilli(since)
	for _, s := range all {
		from := slices.IndexFunc(s.Moves, func(m mine.Move) bool { return m.Start >= cleared || named[s.Session] })
		if from < 0 {
			continue
		}
		if from > 0 {
			s = s.With(s.Moves[from:])
		}
		sketches, sessions[s.Session], calls = append(sketches, s), true, calls+len(s.Moves)
	}
	slices.SortFunc(sketches, func(a, b *mine.Sketch) int {
		if order := cmp.Compare(a.Moves[0].Start, b.Moves[0].Start); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Session, b.Session), cmp.Compare(a.Request, b.Request)) // whichever was indexed first
	})
	for _, m := range slices.Backward(marks) { // of two that overlap, the later is meant
		if !m.Ended.IsZero() {
			sketches = m.gather(sketches)
		}
	}
	return sketches, Observed{Sessions: len(sessions), Calls: calls, Since: since}
}

// firstMilli returns the first Unix millisecond that is not before t.
func firstMilli(t time.Time) int64 { return t.Add(time.Millisecond - 1).UnixMilli() }
