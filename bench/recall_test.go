//go:build bench && unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"soloflow.invalid/soloflow.git/internal/harness"
)

// corpusNow is the clock of gen_corpus.py.
const corpusNow = "2027-01-02T09:00:00Z"

// processCost is what one whole process took.
type processCost struct {
	cpu, wall time.Duration
	resident  int64 // bytes, at its peak
}

func runProcess(b *testing.B, cmd *exec.Cmd) processCost {
	b.Helper()
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%s: %v", cmd, err)
	}
	state := cmd.ProcessState
	c := processCost{state.UserTime() + state.SystemTime(), time.Since(start), state.SysUsage().(*syscall.Rusage).Maxrss}
	if runtime.GOOS != "darwin" {
		c.resident *= 1024
	}
	return c
}

// besideRipgrep runs each in turn with a search of the same logs, and reports the medians.
func besideRipgrep(b *testing.B, h *harness.Home, rg string, each func() *exec.Cmd) {
	var cpu, wall, peer []time.Duration
	var resident int64
	for b.Loop() {
		c := runProcess(b, each())
		cpu, wall, resident = append(cpu, c.cpu), append(wall, c.wall), max(resident, c.resident)
		search := exec.CommandContext(b.Context(), rg, "-uu", "-c", "webhook", filepath.Join(h.Path, ".claude"), filepath.Join(h.Path, ".codex"))
		peer = append(peer, runProcess(b, search).cpu)
	}
	middle := func(times []time.Duration) float64 {
		slices.Sort(times)
		return times[len(times)/2].Seconds() * 1000
	}
	b.ReportMetric(middle(cpu), "cpu-ms")
	b.ReportMetric(middle(wall), "wall-ms")
	b.ReportMetric(slices.Max(wall).Seconds()*1000, "worst-ms")
	b.ReportMetric(middle(peer), "rg-cpu-ms")
	b.ReportMetric(middle(cpu)/middle(peer), "x-rg")
	b.ReportMetric(float64(resident)/1e6, "resident-MB")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkRecall times whole processes on generated logs of 100 MB and 1 GB,
// beside `rg -uu -c WORD`. It needs python3 and rg.
//
//	bench/run Recall
//
// SOLOFLOW_BENCH_SESSIONS=10200 runs that one size instead.
func BenchmarkRecall(b *testing.B) {
	rg, err := exec.LookPath("rg")
	if err != nil {
		b.Fatalf("install ripgrep: %v", err)
	}
	binary, sizes := harness.Build(b), []int{102, 1020}
	if n, err := strconv.Atoi(os.Getenv("SOLOFLOW_BENCH_SESSIONS")); err == nil {
		sizes = []int{n}
	}
	for _, sessions := range sizes {
		b.Run(fmt.Sprintf("%dx", sessions/102), func(b *testing.B) {
			h := harness.NewHome(b, binary)
			benchmarkCorpus(b, h, rg, writeCorpus(b, h, sessions))
		})
	}
}

// writeCorpus fills a home with logs, and returns the truth about them.
func writeCorpus(b *testing.B, h *harness.Home, sessions int) gjson.Result {
	dir := filepath.Join(h.Path, "corpus")
	runProcess(b, exec.CommandContext(b.Context(), "python3", "gen_corpus.py", dir, "--sessions", strconv.Itoa(sessions), "--seed", "11"))
	for _, name := range []string{".claude", ".codex"} {
		if err := os.Rename(filepath.Join(dir, name), filepath.Join(h.Path, name)); err != nil {
			b.Fatal(err)
		}
	}
	truth, err := os.ReadFile(filepath.Join(dir, "truth.json"))
	if err != nil {
		b.Fatal(err)
	}
	return gjson.ParseBytes(truth)
}

func benchmarkCorpus(b *testing.B, h *harness.Home, rg string, truth gjson.Result) {
	ask := func(args ...string) []string { return append([]string{"recall", "--now", corpusNow}, args...) }
	b.Run("first-index", func(b *testing.B) {
		besideRipgrep(b, h, rg, func() *exec.Cmd {
			if err := os.RemoveAll(h.Data); err != nil {
				b.Fatal(err)
			}
			return h.Command(ask("what did I do yesterday?")...)
		})
		info, err := os.Stat(filepath.Join(h.Data, "recall.db"))
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(100*float64(info.Size())/truth.Get("totals.bytes").Float(), "index-%-of-logs")
	})
	if got, want := gjson.Get(h.OK(ask("--json", "last 61 days")...), "totals.requests").Int(), truth.Get("totals.requests").Int(); got != want {
		b.Fatalf("the index has %d requests, want %d", got, want)
	}

	whole := truth.Get(`sessions.#(client=="claude")#|#(torn_tail==false)#`).Array()
	latest, appended := whole[len(whole)-1], 0
	grow := func() {
		appended++
		log, err := os.OpenFile(filepath.Join(h.Path, latest.Get("path").Str), os.O_APPEND|os.O_WRONLY, 0)
		if err != nil {
			b.Fatal(err)
		}
		defer log.Close() //nolint:errcheck // the next question would miss the record
		fmt.Fprintf(log, `{"type":"user","uuid":"u%d","timestamp":%q,"message":{"content":"Fix retry %[1]d"}}`+"\n", appended, corpusNow)
	}
	// Every question follows a write to a log, as it does when an agent asks.
	for _, q := range []struct {
		name string
		args []string
	}{
		{"yesterday", []string{"what did I do yesterday?"}},
		{"yesterday-and-next", []string{"어제 뭐 했지? 다음엔 뭐 해야 해?"}},
		{"next", []string{"what should I do next?"}},
		{"60-days", []string{"최근 60일에 한 일 프로젝트별로 정리해 줘"}},
		{"60-days-uncapped", []string{"--json", "--full", "last 60 days"}},
		{"project", []string{"what did codex do in shop-api last month?"}},
		{"search-rare", []string{truth.Get("needles.0.query").Str}},
		{"search-common", []string{"where did I mention test?"}},
		{"search-korean", []string{"결제 오류 언제 고쳤지?"}},
		{"session", []string{"--session", latest.Get("id").Str}},
	} {
		b.Run(q.name, func(b *testing.B) {
			besideRipgrep(b, h, rg, func() *exec.Cmd {
				grow()
				return h.Command(ask(q.args...)...)
			})
		})
	}
	if got := gjson.Get(h.OK(ask("--json", "--session", latest.Get("id").Str)...), "totals.requests").Int(); got != latest.Get("requests").Int()+int64(appended) {
		b.Fatalf("the grown session has %d requests after %d were added to %s", got, appended, latest.Get("requests"))
	}
	b.Run("mcp-60-days", func(b *testing.B) {
		server := h.Serve()
		for b.Loop() {
			grow()
			server.OK("soloflow_recall", harness.Args{"question": "what did I do since 2026-11-01, and what is next?"})
		}
	})
}
