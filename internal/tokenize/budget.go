package tokenize

import (
	"strings"
	"unicode/utf8"
)

// unit is the cost of one model token, in the fractions that characters cost.
const unit = 20

// cost is a character's share of a token. Words are cheap; digits, punctuation
// and other scripts are not.
func cost(r rune) int {
	switch {
	case r >= 0x10000:
		return 2 * unit
	case r >= 0x1100:
		return unit
	case r >= utf8.RuneSelf:
		return unit / 2
	case r == ' ' || asciiTraits[r] == lower:
		return unit / 4
	}
	return unit * 3 / 5
}

// Estimate returns roughly how many tokens a model would count in text. Models
// differ, most of all on Korean and Chinese, where it counts one a character.
func Estimate(text string) int {
	total := 0
	for _, r := range text {
		total += cost(r)
	}
	return (total + unit - 1) / unit
}

// Cut returns text if its [Estimate] is within budget, and otherwise as much of
// its opening as fits with an ellipsis, ending on a word where one is near.
func Cut(text string, budget int) string {
	const nearby = 24 // bytes
	if budget <= 0 {
		return ""
	}
	total, fits := 0, 0
	for i, r := range text {
		if total+cost('…') <= budget*unit {
			fits = i
		}
		if total += cost(r); total > budget*unit {
			if space := strings.LastIndexAny(text[:fits+1], " \n"); space > 0 && fits-space < nearby {
				fits = space
			}
			return strings.TrimRight(text[:fits], " \t\r\n") + "…"
		}
	}
	return text
}
