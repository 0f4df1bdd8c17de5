//go:build bench

package bench

import (
	"strings"
	"testing"

	"soloflow.invalid/soloflow.git/internal/harness"
	"soloflow.invalid/soloflow.git/router"
)

const shortTask = "Add rate limiting to the upload endpoint"

func BenchmarkRoute(b *testing.B) {
	const logLine = "2026-03-02 10:14:07 ERROR pool exhausted after 30000ms\n"
	for _, c := range []struct{ name, task string }{
		{"English", shortTask},
		{"Korean", "결제가 가끔 두 번 되는 원인 찾아줘"},
		{"Chinese", "首页的卡片太挤了，调整一下间距"},
		{"10MB of log", "Why does this fail?\n" + strings.Repeat(logLine, 10<<20/len(logLine))},
		{"1MB of English", strings.Repeat("The importer drops rows when a field is quoted, so find out why. ", 16_000)},
		{"1MB of Chinese", strings.Repeat("导入程序在字段带引号时会丢行，请找出原因并修复。", 14_000)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				router.Route(c.task)
			}
		})
	}
}

func BenchmarkRouteInterfaces(b *testing.B) {
	home := harness.NewHome(b, harness.Build(b))
	b.Run("tool", func(b *testing.B) {
		client := home.Serve()
		client.Initialize()
		for b.Loop() {
			client.OK("soloflow_route", harness.Args{"task": shortTask})
		}
	})
	// The difference between these two bounds what a first call costs.
	for name, args := range map[string][]string{"command": {"route", shortTask}, "start-up alone": {"--version"}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				home.OK(args...)
			}
		})
	}
}
