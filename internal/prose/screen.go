package prose

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Steers reports whether a screen would obey r instead of showing it.
func Steers(r rune) bool {
	const firstBidi, lastBidi = '\u061c', '\u2069' // which spares most text the table
	return unicode.IsControl(r) || firstBidi <= r && r <= lastBidi && unicode.Is(unicode.Bidi_Control, r)
}

// Width returns how many columns text takes. A Korean letter takes two.
func Width(text string) int {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return uniseg.StringWidth(text)
	}
	return len(text)
}

// Columns splits text after so many columns.
func Columns(text string, columns int) (head, rest string) {
	if len(text) <= columns {
		return text, ""
	}
	for g := uniseg.NewGraphemes(text); g.Next(); {
		if columns -= g.Width(); columns < 0 {
			end, _ := g.Positions()
			return text[:end], text[end:]
		}
	}
	return text, ""
}

// Fit cuts text to so many columns, and shows it if it did.
func Fit(text string, columns int) string {
	if _, rest := Columns(text, columns); rest == "" {
		return text
	}
	head, _ := Columns(text, columns-1)
	return head + "…"
}
