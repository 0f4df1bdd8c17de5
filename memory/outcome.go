package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"soloflow.invalid/soloflow.git/internal/redact"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/internal/tokenize"
)

const (
	// A routine becomes a template when it has completed templateRuns times,
	// and at least twice as often as it has failed.
	templateRuns = 3
	// maxDefinition leaves room in a line of an export for the rest of a memory.
	maxDefinition = MaxLine / 2
	// outcomeBase is the retention of something that nobody asked to have remembered.
	outcomeBase = 0.5
)

// Ending is how a workflow finished.
type Ending string

// The endings.
const (
	Completed Ending = "completed"
	Failed    Ending = "failed"
	Cancelled Ending = "cancelled"
)

// Outcome is a finished workflow.
type Outcome struct {
	Seq         int64 // rises with each outcome
	ID          string
	Project     string
	Name        string
	Description string
	Ending      Ending
	At          time.Time
	Steps       []Step
	// Shape is the same for two workflows that do the same, whatever their inputs.
	Shape string
	// Definition is the JSON that would run it again.
	Definition string
}

// Step is what one step of an [Outcome] was to do, and why it failed if it did.
type Step struct {
	ID     string
	Action string
	Failed bool
	Error  string
}

// routine returns the key of the episode for o's completed runs. A number in a
// name, as in "release 1.4", tells runs apart and not routines.
func (o Outcome) routine() string {
	name := slug(strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return ' '
		}
		return r
	}, redact.Text(o.Name)))
	return cmp.Or(name, "workflow") + "-" + hash(name + "\n" + o.Shape)[:8]
}

// key returns the episode that o belongs to: a routine has one for each way it ended.
func (o Outcome) key(routine string) string {
	if o.Ending == Completed {
		return routine
	}
	key := routine + "/" + string(o.Ending)
	if i := slices.IndexFunc(o.Steps, func(s Step) bool { return s.Failed }); i >= 0 && o.Ending == Failed {
		key += "/" + slug(redact.Text(o.Steps[i].ID))
	}
	return key
}

func slug(text string) string {
	const longest = 20 // letters, of up to four bytes
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	letters := []rune(strings.Join(words, "-"))
	return strings.TrimSuffix(string(letters[:min(len(letters), longest)]), "-")
}

// describe returns the text of an episode whose latest of so many runs is o.
func (o Outcome) describe(runs int) string {
	const (
		maxFailures, maxSteps                               = 3, 12
		nameTokens, purposeTokens, errorTokens, stepsTokens = 30, 60, 100, 300
	)
	brief := func(text string, tokens int) string {
		return tokenize.Cut(strings.Join(strings.Fields(cleanText(text)), " "), tokens)
	}
	var b strings.Builder
	fmt.Fprintf(&b, `Workflow "%s" %s`, brief(o.Name, nameTokens), o.Ending)
	if runs > 1 {
		fmt.Fprintf(&b, " %d times, last", runs)
	}
	fmt.Fprintf(&b, " as %s.", o.ID)
	if o.Description != "" {
		fmt.Fprintf(&b, "\n%s", brief(o.Description, purposeTokens))
	}
	failures := 0
	for _, s := range o.Steps {
		if s.Failed && failures < maxFailures {
			fmt.Fprintf(&b, "\nStep %s (%s) failed: %s", brief(s.ID, nameTokens), brief(s.Action, nameTokens), brief(s.Error, errorTokens))
			failures++
		}
	}
	shown := o.Steps[:min(len(o.Steps), maxSteps)]
	for i, s := range shown {
		opening := "; "
		if i == 0 {
			opening = "\nSteps: "
		}
		fmt.Fprintf(&b, "%s%s (%s)", opening, brief(s.ID, nameTokens), brief(s.Action, stepsTokens/max(len(shown), 4)))
	}
	if more := len(o.Steps) - len(shown); more > 0 {
		fmt.Fprintf(&b, "; and %d more", more)
	}
	return b.String()
}

// Cursor returns the Seq of the last outcome that [Store.Learn] has stored.
func (s *Store) Cursor(ctx context.Context) (seq int64, err error) {
	err = s.db.Read(ctx, func(tx *sqlite.Tx) error { return tx.Row(`SELECT seq FROM memory_cursor`).Scan(&seq) })
	return seq, err
}

// episode is the runs of one routine that ended in one way.
type episode struct {
	routine, key string
	latest       Outcome
	runs         int
}

// Learn turns the outcomes that follow the cursor `after` into episodes, and
// moves the cursor. If another process has moved it first, it does nothing, so
// each outcome counts once.
func (s *Store) Learn(ctx context.Context, after int64, outcomes []Outcome) error {
	if len(outcomes) == 0 {
		return nil
	}
	var episodes []episode
	places := map[[2]string]int{}
	for _, o := range outcomes {
		routine := o.routine()
		key := o.key(routine)
		i, ok := places[[2]string{o.Project, key}]
		if !ok {
			i, episodes = len(episodes), append(episodes, episode{routine: routine, key: key})
			places[[2]string{o.Project, key}] = i
		}
		episodes[i].latest = o
		episodes[i].runs++
	}
	return s.db.Write(ctx, func(tx *sqlite.Tx) error {
		var cursor int64
		if err := tx.Row(`SELECT seq FROM memory_cursor`).Scan(&cursor); err != nil || cursor != after {
			return err
		}
		for _, e := range episodes {
			if err := e.store(tx); err != nil {
				return err
			}
		}
		for _, e := range episodes {
			if err := e.review(tx); err != nil {
				return err
			}
		}
		return tx.Exec(`UPDATE memory_cursor SET seq = ?`, outcomes[len(outcomes)-1].Seq)
	})
}

// store adds e's runs to those that its memory stands for already.
func (e episode) store(tx *sqlite.Tx) error {
	o := e.latest
	old, err := byKey(tx, o.Project, e.key)
	if err != nil || old != nil && old.Runs == 0 { // a note has taken the key, and is not ours to replace
		return err
	}
	m := Memory{
		Project: o.Project, Key: e.key, Tier: Episodic, Thread: "workflow:" + e.routine, At: o.At, Runs: e.runs,
		Curve: Curve{Base: outcomeBase, Stability: noteStability, UsedAt: o.At},
	}
	if old != nil {
		m.Tier, m.Pinned, m.Uses, m.Definition, m.Runs = old.Tier, old.Pinned, old.Uses, old.Definition, old.Runs+e.runs
		m.Curve = old.Curve.used(o.At)
	}
	m.Text = o.describe(m.Runs)
	m.digest = digestOf(m.Text)
	return put(tx, &m, old)
}

// review makes a template of a routine that keeps succeeding, and withdraws
// the template of one that no longer does.
func (e episode) review(tx *sqlite.Tx) error {
	o := e.latest
	m, err := byKey(tx, o.Project, e.routine)
	if m == nil || m.Runs < templateRuns {
		return err
	}
	var failures int
	prefix := e.routine + "/" + string(Failed)
	err = tx.Row(`SELECT coalesce(sum(runs), 0) FROM memories WHERE project = ? AND key >= ? AND key < ?`,
		m.address.project(), prefix, prefix+"0").Scan(&failures) // "0" sorts right after "/"
	switch {
	case err != nil:
		return err
	case m.Runs < 2*failures:
		m.Definition = ""
	case o.Ending == Completed && len(o.Definition) <= maxDefinition && string(redact.JSON([]byte(o.Definition))) == o.Definition:
		// With a secret in it, a definition can neither be stored nor run masked.
		m.Definition = o.Definition
		m.promote()
	}
	return update(tx, *m)
}

// Templates returns the learned templates that a project sees, last run first.
func (s *Store) Templates(ctx context.Context, project string, limit int) (templates []Memory, err error) {
	err = s.db.Read(ctx, func(tx *sqlite.Tx) error {
		templates, err = load(tx, `WHERE root IN (?, '') AND definition != '' ORDER BY at DESC LIMIT ?`, project, limit)
		return err
	})
	return templates, err
}
