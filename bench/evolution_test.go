//go:build bench && unix

package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"soloflow.invalid/soloflow.git/internal/harness"
	"soloflow.invalid/soloflow.git/internal/historytest"
)

// BenchmarkPropose times whole `propose` processes once the logs are indexed. The
// corpus is recall's, which repeats six commands, so as many sessions again bring
// varied commands and routines. It needs python3.
//
//	bench/run Propose
func BenchmarkPropose(b *testing.B) {
	const routines = 12
	binary := harness.Build(b)
	for _, sessions := range []int{102, 1020} {
		b.Run(fmt.Sprintf("%dx", sessions/102), func(b *testing.B) {
			h := harness.NewHome(b, binary)
			writeCorpus(b, h, sessions)
			b.Run("corpus", func(b *testing.B) { timePropose(b, h, 0) })
			historytest.Write(b, h.Path, time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC),
				historytest.Generate(historytest.Options{Sessions: sessions, Routines: routines, Compound: 0.5}))
			b.Run("with-routines", func(b *testing.B) { timePropose(b, h, routines) })
		})
	}
}

// BenchmarkProposeAfterHistory times the tool while 100,000 finished workflows
// wait to be taken in, the wait for them, and the command afterwards.
func BenchmarkProposeAfterHistory(b *testing.B) {
	h := harness.NewHome(b, harness.Build(b))
	fillHistory(b, h, 100_000)
	server, start := h.Serve(), time.Now()
	server.OK("soloflow_propose", nil)
	first := time.Since(start)
	h.OK("skill", "status")
	backlog := time.Since(start)
	timePropose(b, h, gjson.Get(h.OK("propose", "--json"), "total").Int())
	b.ReportMetric(first.Seconds()*1000, "first-call-ms")
	b.ReportMetric(backlog.Seconds(), "backlog-s")
}

func timePropose(b *testing.B, h *harness.Home, want int64) {
	result := gjson.Parse(h.OK("propose", "--json"))
	if got := result.Get("total").Int(); got != want {
		b.Fatalf("%d proposals, want %d", got, want)
	}
	var cpu, wall []time.Duration
	for b.Loop() {
		cost := runProcess(b, h.Command("propose"))
		cpu, wall = append(cpu, cost.cpu), append(wall, cost.wall)
	}
	for unit, times := range map[string][]time.Duration{"cpu-ms": cpu, "wall-ms": wall} {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, unit)
	}
	b.ReportMetric(result.Get("observed.calls").Float(), "calls")
	b.ReportMetric(0, "ns/op")
}
