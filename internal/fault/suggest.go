package fault

import (
	"fmt"
	"strings"
)

// Suggest returns a hint for a name that is not among known: the nearest one
// if it looks like a slip of the hand, and otherwise the choices.
func Suggest(name string, known []string) string {
	const maxListed, maxCompared = 24, 100
	typed := []rune(strings.ToLower(name))
	best, least := "", 2+len(typed)/4
	for _, candidate := range known {
		if len(typed) > maxCompared {
			break
		}
		lower := strings.ToLower(candidate)
		d := distance(typed, []rune(lower))
		if len(typed) > 3 && strings.Contains(lower, string(typed)) {
			d = min(d, 1) // "timeout" for "timeout_seconds"
		}
		if d < least && d < len(typed) {
			best, least = candidate, d
		}
	}
	switch {
	case best != "":
		return fmt.Sprintf("did you mean %q?", best)
	case len(known) == 0:
		return "there are none to choose from"
	case len(known) > maxListed:
		return fmt.Sprintf("use one of: %s and %d more", strings.Join(known[:maxListed], ", "), len(known)-maxListed)
	}
	return "use one of: " + strings.Join(known, ", ")
}

// distance counts the insertions, deletions and substitutions between a and b.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
