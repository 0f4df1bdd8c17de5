package memory

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func hold(t *testing.T, s *Session, key, text string) (evicted string) {
	t.Helper()
	_, _, keys, err := s.Remember(Note{Key: key, Text: text}, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(keys, " ")
}

func TestWorkingMemoryEvictsWhatWasUsedLongestAgo(t *testing.T) {
	t.Parallel()
	var s Session
	for i := range workingEntries {
		expect(t, "evicted while there is room", hold(t, &s, fmt.Sprint("k", i), fmt.Sprint("entry ", i)), "")
	}
	s.Use("k0")
	expect(t, "evicted by count", hold(t, &s, "new", "Refactoring the parsers"), "k1")
	expect(t, "found by word", keys(s.Search("which parser?")), "new")

	s = Session{}
	large := strings.Repeat("word ", workingTokens/3)
	hold(t, &s, "a", large)
	hold(t, &s, "b", large)
	expect(t, "evicted by tokens", hold(t, &s, "c", large), "a")
}

func TestEachCallerHasASessionUntilItIdles(t *testing.T) {
	t.Parallel()
	var sessions Sessions
	now := time.Unix(1e9, 0)
	hold(t, sessions.Of("one", now), "plan", "Fix the parser")
	expect(t, "another caller", keys(sessions.Of("two", now).Search("")), "")
	for range 3 {
		now = now.Add(workingIdle - time.Second)
		expect(t, "while active", keys(sessions.Of("one", now).Search("")), "plan")
	}
	expect(t, "after idling", keys(sessions.Of("one", now.Add(workingIdle)).Search("")), "")
}
