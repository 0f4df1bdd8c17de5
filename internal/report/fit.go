package report

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"soloflow.invalid/soloflow.git/internal/app"
	"soloflow.invalid/soloflow.git/recall"
)

// most returns the greatest n from 1 to limit that fits, or 1.
func most(limit int, fits func(n int) bool) int {
	if fits(limit) {
		return limit
	}
	return max(1, sort.Search(limit, func(i int) bool { return !fits(i + 1) }))
}

// shownReport returns the report that a result shows.
func shownReport(r *app.RecallResult) *recall.Report { return cmp.Or(r.LastDay, &r.Report) }

// FitMarkdown returns a result as Markdown of less than size bytes. It gives up
// detail before sessions, sessions before projects, and the oldest first.
func FitMarkdown(r app.RecallResult, size int) string {
	l := usual()
	l.turn = 2000
	fits := func() bool { return len(Markdown(lay(r, l))) < size }
	shrink := func(limit *int, from int) {
		if !fits() {
			*limit = most(from, func(n int) bool { *limit = n; return fits() })
		}
	}
	if turns := r.Turns; turns != nil {
		r.Turns = turns[:most(min(len(turns), size/50), func(n int) bool { r.Turns = turns[:n]; return fits() })]
	}
	shown := shownReport(&r)
	shrink(&l.detailed, len(shown.Sessions))
	shrink(&l.listed, len(shown.Sessions))
	shrink(&l.projects, len(shown.Projects))
	if next := r.Next; !fits() && len(next) > 1 {
		n := most(len(next), func(n int) bool { r.Next = next[:n]; return fits() })
		r.Next, r.MoreNext = next[:n], r.MoreNext+len(next)-n
	}
	return Markdown(lay(r, l))
}

// FitJSON returns a result whose JSON takes less than size bytes, with Cut
// saying what it lost.
func FitJSON(r app.RecallResult, size int) app.RecallResult {
	const maxTurnText, maxListed, room = 1500, 10, 200 // room is for Cut
	fits := func() bool {
		text, err := app.JSON(r)
		return err == nil && len(text) < size-room
	}
	if fits() {
		return r
	}
	r.Index.Skipped = head(r.Index.Skipped, maxListed)
	if r.Turns != nil {
		turns := slices.Clone(head(r.Turns, size/100))
		for i, t := range turns {
			t.Request, t.Answer = flat(t.Request, maxTurnText), recall.Optional(flat(string(t.Answer), maxTurnText))
			t.ChangedFiles, t.Commands = head(t.ChangedFiles, maxListed), slices.Clone(head(t.Commands, maxListed))
			for j, command := range t.Commands {
				t.Commands[j] = flat(command, maxTurnText/maxListed)
			}
			turns[i] = t
		}
		r.Sessions = slices.Clone(r.Sessions)
		r.Sessions[0].Requests, r.Sessions[0].LastAnswer = []string{}, ""
		r.Turns = turns[:most(len(turns), func(n int) bool { r.Turns = turns[:n]; return fits() })]
		r.Cut = "long texts and lists are cut; `soloflow-mcp recall --session ID --json` has them whole"
		if last := r.Turns[len(r.Turns)-1].Number; last < r.Sessions[0].RequestCount {
			r.Cut += fmt.Sprintf("; call again with from=%d for later turns", last+1)
		}
		return r
	}
	if r.LastDay != nil {
		r.LastDay = new(*r.LastDay)
	}
	shown := shownReport(&r)
	sessions, projects, next := shown.Sessions, shown.Projects, r.Next
	shown.Projects = head(projects, size/200)
	shown.Sessions = head(sessions, most(min(len(sessions), size/200), func(n int) bool { shown.Sessions = sessions[:n]; return fits() }))
	r.Next = head(next, most(len(next), func(n int) bool { r.Next = next[:n]; return fits() }))
	for _, s := range sessions[len(shown.Sessions):] {
		shown.Omitted += 1 + s.Similar
	}
	r.MoreNext += len(next) - len(r.Next)
	r.Cut = "lists are cut to fit; name a project or a shorter period, use format text, or run `soloflow-mcp recall --json --full`"
	return r
}
