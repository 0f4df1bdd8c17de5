package prose

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Shorten keeps the head and tail of text that is longer than limit bytes.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return Elide(text[:limit/2], int64(len(text)-limit), text[len(text)-limit/2:])
}

// Elide joins the two ends of a text whose middle may be missing. The words
// that the cut went through go too: half a secret has no shape to be masked by.
func Elide(head string, missing int64, tail string) string {
	const longestWord = 512
	if missing == 0 {
		return head + tail
	}
	missing += int64(len(head) + len(tail))
	if i := strings.LastIndexAny(head, " \n"); i >= 0 && len(head)-i < longestWord {
		head = head[:i]
	}
	if i := strings.IndexAny(tail, " \n"); i >= 0 && i < longestWord {
		tail = tail[i+1:]
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n… %d bytes cut …\n%s", head, missing-int64(len(head)+len(tail)), tail), "")
}

// Share returns the largest size to which texts can be cut and still fit in room together.
func Share(room int, sizes []int) int {
	for i, size := range slices.Sorted(slices.Values(sizes)) {
		if share := room / (len(sizes) - i); size > share {
			return max(share, 0)
		}
		room -= size
	}
	return math.MaxInt
}
