package harness

import (
	"flag"
	"testing"
)

// Seeded is a TestMain that makes property tests draw the same cases each
// time. -rapid.seed still chooses others.
func Seeded(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err) // the package has no property tests
	}
	m.Run()
}
