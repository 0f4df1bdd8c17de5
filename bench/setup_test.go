//go:build bench && unix

package bench

import (
	"os"
	"path/filepath"
	"testing"

	"soloflow.invalid/soloflow.git/internal/harness"
)

// busyHome returns a home with 1 GB of indexed logs and 10,000 past workflows,
// and the id of its longest session.
func busyHome(b *testing.B) (h *harness.Home, session string) {
	h = harness.NewHome(b, harness.Build(b))
	var most int64
	for _, s := range writeCorpus(b, h, 1020).Get("sessions").Array() {
		if requests := s.Get("requests").Int(); requests > most {
			session, most = s.Get("id").Str, requests
		}
	}
	fillHistory(b, h, 10_000)
	h.OK("recall")
	h.OK("skill", "propose")
	return h, session
}

// BenchmarkSetup times the commands that look after an installation, in a new home
// and in a busy one. It needs python3.
//
//	bench/run Setup
func BenchmarkSetup(b *testing.B) {
	b.Run("new", func(b *testing.B) { benchmarkUpkeep(b, harness.NewHome(b, harness.Build(b))) })
	b.Run("10x", func(b *testing.B) {
		h, _ := busyHome(b)
		benchmarkUpkeep(b, h)
	})
}

func benchmarkUpkeep(b *testing.B, h *harness.Home) {
	h.OK("setup", "claude", "codex", "gemini", "hermes", "opencode", "--hook")
	copied := filepath.Join(h.Path, "backup")
	for _, args := range [][]string{{"setup", "--dry-run"}, {"doctor"}, {"backup", copied}} {
		b.Run(args[0], func(b *testing.B) {
			var times []float64
			for b.Loop() {
				if err := os.RemoveAll(copied); err != nil {
					b.Fatal(err)
				}
				times = append(times, runProcess(b, h.Command(args...)).wall.Seconds()*1e3)
			}
			b.ReportMetric(middle(times), "ms")
			b.ReportMetric(0, "ns/op")
		})
	}
}
