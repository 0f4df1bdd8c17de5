//go:build bench && unix

package bench

import (
	"fmt"
	"slices"
	"testing"

	"soloflow.invalid/soloflow.git/internal/harness"
	"soloflow.invalid/soloflow.git/internal/web/webtest"
)

// BenchmarkPage times the page in headless Chromium, from the start of navigation
// to the frame after the one that has its content. Each load is the first of a new
// server, so neither side has a cache. It needs chromium and python3.
//
//	bench/run Page
func BenchmarkPage(b *testing.B) {
	binary := harness.Build(b)
	b.Run("10x", func(b *testing.B) {
		h := harness.NewHome(b, binary)
		writeCorpus(b, h, 1020)
		h.OK("recall")
		for _, view := range []struct{ name, route, last string }{
			{"work", "", ".day:nth-of-type(4) .session"},
			{"search", "#/search?q=test", ".session"},
			{"skills", "#/skills", ".skill, .empty"},
		} {
			b.Run(view.name, func(b *testing.B) { loadPage(b, h, view.route, view.last) })
		}
	})
	for _, steps := range []int{500, 10_000} {
		b.Run(fmt.Sprint(steps, "-steps"), func(b *testing.B) {
			h := harness.NewHome(b, binary)
			loadPage(b, h, "#/workflows/"+webtest.Run(b, h, webtest.Mesh(steps)), ".columns:has(.step):has(.step-span) .panel pre")
		})
	}
}

// loadPage waits for an element, and for every other part of the page to have its answer.
func loadPage(b *testing.B, h *harness.Home, route, selector string) {
	browser := webtest.NewBrowser(b)
	var times []float64
	for b.Loop() {
		page, server := webtest.Serve(b, h)
		browser.Open(page + route)
		browser.Until(fmt.Sprintf(`document.querySelector(%q) && !document.querySelector(".skeleton")`, selector))
		times = append(times, webtest.Eval[float64](browser, "new Promise(done => requestAnimationFrame(() => done(performance.now())))"))
		if err := server.Kill(); err != nil {
			b.Fatal(err)
		}
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2], "usable-ms")
	b.ReportMetric(slices.Max(times), "worst-ms")
	b.ReportMetric(0, "ns/op")
}
