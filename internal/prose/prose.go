// Package prose shapes short texts for people to read.
package prose

import (
	"fmt"
	"strings"
)

// OneLine returns text with each run of white space as one space, and none at the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Cut returns text in at most so many letters, of which the last is an ellipsis if it was longer.
func Cut(text string, letters int) string {
	count, end := 0, 0
	for i := range text {
		if count++; count > letters {
			return text[:end] + "…"
		}
		end = i
	}
	return text
}

// Counted returns a number with its noun, such as "1 session" or "2 sessions".
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
