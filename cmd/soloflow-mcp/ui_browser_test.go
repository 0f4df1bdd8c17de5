//go:build slow

package main

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"soloflow.invalid/soloflow.git/internal/harness"
	"soloflow.invalid/soloflow.git/internal/historytest"
	"soloflow.invalid/soloflow.git/internal/web/webtest"
)

// browse returns a browser, and the address of a home's page.
func browse(t *testing.T, h *harness.Home) (*webtest.Browser, string) {
	t.Helper()
	page, _ := webtest.Serve(t, h)
	return webtest.NewBrowser(t), page
}

// search deletes its slash, which chromedp types even though the page has taken the key.
func search(b *webtest.Browser, text string) { b.Type("/" + kb.Backspace + text + kb.Enter) }

func wantQuiet(t *testing.T, b *webtest.Browser) {
	t.Helper()
	if complaints := b.Complaints(); len(complaints) > 0 {
		t.Errorf("the console says %q", complaints)
	}
}

func wantCount(t *testing.T, b *webtest.Browser, selector string, least, most int) {
	t.Helper()
	if n := webtest.Eval[int](b, fmt.Sprintf("document.querySelectorAll(%q).length", selector)); n < least || n > most {
		t.Errorf("%d elements are %s, want %d to %d", n, selector, least, most)
	}
}

func TestPageFollowsARunningWorkflow(t *testing.T) {
	h := newHome(t)
	b, page := browse(t, h)
	b.Open(page + "#/workflows")
	b.Sees(".empty", "No workflows yet")
	webtest.Eval[bool](b, "window.neverReloaded = true")

	agent := h.Serve("--exec", "allow")
	id := agent.OK("soloflow_create", harness.Args{"name": "release", "steps": []harness.Args{
		{"id": "notes", "prompt": "Write the notes"},
		{"id": "build", "needs": []string{"notes"}, "for_each": []int{1, 2}, "run": "until test -e go; do sleep 0.05; done; echo built"},
		{"id": "ship", "needs": []string{"build"}, "approval": "Ship it?", "run": "echo shipped"},
	}}).Get("workflow_id").Str
	b.Sees(".run", "It has not been started")
	b.Click(".run a")
	b.Sees(".advice code", "soloflow-mcp run "+id)

	agent.OK("soloflow_run", harness.Args{"workflow_id": id})
	b.Sees("#step-notes.prompt[data-state=running]", "notes")
	wantCount(t, b, ".advice", 0, 0)
	agent.OK("soloflow_report", harness.Args{
		"workflow_id": id, "step_id": "notes", "result": "the notes", "wait_seconds": 0,
		"usage": harness.Args{"input_tokens": 12_000, "output_tokens": 500, "cost_usd": 0.25},
	})
	b.Sees("#step-build[data-state=running]", "×2")
	b.Sees(".panel section", "Outputthe notes")
	b.Sees(".figures", "Tokens12.5KCost$0.25")
	b.Sees(".step-span", "12.5K$0.25")
	// What the reader has selected must outlast the updates.
	webtest.Eval[bool](b, `getSelection().selectAllChildren(document.querySelector(".panel pre")) ?? true`)

	h.Write("go", "")
	b.Sees(".advice code", "soloflow-mcp approve "+id+" ship")
	b.Until(`String(getSelection()) === "the notes"`)
	b.Click("#step-ship")
	b.Sees(".panel .question", "Ship it?")
	h.OK("approve", id, "ship")
	b.Sees(".heading .badge", "Completed")
	b.Sees(".panel section", "Outputshipped")
	b.Until("window.neverReloaded")
	wantQuiet(t, b)
}

func TestPageKeepsTextText(t *testing.T) {
	const markup = `<img src=x onerror="window.ran=1"><script>window.ran=1</script><u>quokka</u>`
	h := newHome(t)
	writeRequests(t, h, [2]string{"<u>shop", "fix " + markup})
	id := webtest.Run(t, h, strings.ReplaceAll(`
name: 'MARKUP'
description: 'MARKUP'
steps:
  - {id: say, name: 'MARKUP', env: {M: 'MARKUP'}, run: 'echo "$M"'}
  - {id: hide, value: "safe\u202Efdp.sh"}
  - {id: fail, needs: [say], env: {M: 'MARKUP'}, run: 'echo "$M" >&2; exit 1'}`, "MARKUP", markup))
	b, page := browse(t, h)
	sees := func(selectors ...string) {
		t.Helper()
		for _, selector := range selectors {
			b.Sees(selector, markup)
		}
		wantCount(t, b, "main :is(img, script, u)", 0, 0)
		b.Until("!window.ran")
	}

	b.Open(page)
	b.Sees(".heat", "<u>shop")
	sees(".session", ".action")
	b.Click(".session a")
	sees("h1", ".request")
	search(b, markup)
	sees(".narrow h1", ".session")
	b.Type("2")
	sees(".run")
	b.Open(page + "#/workflows/" + id)
	sees("h1", ".heading p", ".advice", "#step-say", ".panel pre")
	b.Click("#step-say")
	b.Sees(".panel section", "Output"+markup)
	sees(".panel h2")
	b.Click("#step-hide")
	b.Sees(".panel pre", `safe\u202efdp.sh`)
	wantQuiet(t, b)

	// Were a script ever to try, the browser itself would refuse.
	b.Until(`(() => { try { document.body.innerHTML = "<u>"; } catch (e) { return e instanceof TypeError; } })()`)
}

func TestPageByKeyboard(t *testing.T) {
	h := newHome(t)
	writeRequests(t, h, [2]string{"shop", "결제에서 오류가 나는 것 고쳐 줘"}, [2]string{"shop", "add a cart"}, [2]string{"site", "write the docs"})
	webtest.Run(t, h, "steps: [{id: a, value: first}, {id: b, needs: [a], value: second}]")
	b, page := browse(t, h)
	focus := func(selector string) {
		t.Helper()
		for range 40 {
			if webtest.Eval[bool](b, fmt.Sprintf("document.activeElement.matches(%q)", selector)) {
				return
			}
			b.Type(kb.Tab)
		}
		t.Fatalf("Tab does not reach %s", selector)
	}

	b.Open(page)
	b.Sees(".session", "write the docs")
	focus(".heat")
	b.Type(kb.ArrowDown + kb.ArrowLeft)
	b.Sees(".chip", "shop")
	b.Until(`document.querySelectorAll(".session").length === 2 && document.querySelector(".picked")?.title.endsWith("2 requests")`)

	search(b, "결제")
	b.Sees(".session mark", "결제")
	b.Type("j" + kb.Enter)
	b.Sees(".command", "claude --resume")

	b.Type("2")
	b.Sees(".run", "2 steps")
	b.Type("j" + kb.Enter)
	b.Sees(".panel pre", "second")
	focus(".graph")
	b.Type(kb.ArrowLeft)
	b.Sees(".panel pre", "first")
	focus(".waterfall")
	b.Type(kb.ArrowRight)
	b.Sees(".attempt-span", "Attempt 1")
	b.Type(kb.ArrowDown + kb.ArrowDown)
	b.Sees(".panel pre", "second")

	background := "getComputedStyle(document.body).backgroundColor"
	before := webtest.Eval[string](b, background)
	b.Type("tl?")
	b.Sees("dialog[open]", "단축키")
	b.Open(page) // both choices are kept
	b.Sees("nav", "워크플로")
	b.Until(fmt.Sprintf("%s !== %q", background, before))
	wantQuiet(t, b)
}

func TestPageSaysInKoreanWhatWorkflowsWaitFor(t *testing.T) {
	h := newHome(t)
	webtest.Run(t, h, "steps: [{id: build, run: exit 3}]")
	id := webtest.Run(t, h, `
steps:
  - {id: notes, value: ready}
  - {id: ship, needs: [notes], for_each: [a], env: {TO: prod}, approval: "Ship {0} for $1?", run: "true"}`)
	b, page := browse(t, h)
	sees := func(selector string) {
		t.Helper()
		b.Sees(selector, "build 단계가 실패했습니다: exit status 3")
		b.Sees(selector, "ship 단계가 승인을 기다립니다: Ship {0} for $1?")
	}
	b.Open(page)
	b.Sees(".action", `Step "build" failed: exit status 3`)
	b.Type("l")
	sees(".action")
	b.Type("2")
	sees(".run")
	b.Open(page + "#/workflows/" + id)
	b.Sees(".advice", "ship 단계가 승인을 기다립니다")
	for _, title := range []string{"승인하면 실행할 내용", "반복할 항목", "notes의 출력"} {
		b.Sees(".panel h3", title)
	}
	wantQuiet(t, b)
}

func TestPageFillsInAsWorkIsDone(t *testing.T) {
	h := newHome(t)
	page, process := webtest.Serve(t, h)
	b := webtest.NewBrowser(t)
	b.Open(page + "#/skills")
	b.Sees(".empty", "No proposal is waiting")
	b.Type("1")
	b.Sees(".empty", h.Path+"/.claude")

	history := historytest.Generate(historytest.Options{Seed: 1, Sessions: 30, Routines: 3})
	historytest.Write(t, h.Path, time.Now().AddDate(0, 0, -20), history)
	h.OK("recall")
	b.Sees(".heat", "project0")
	b.Sees(".session", "Done.")
	b.Type("3")
	b.Sees(".skill .command", "soloflow-mcp skill generate ")
	name := webtest.Eval[string](b, `document.querySelector(".skill h2").textContent`)
	h.OK("skill", "generate", name, "--yes")
	b.Open(page + "#/skills")
	b.Sees("h2 ~ .skill:not(:has(.command))", name)

	b.Type("2")
	b.Sees(".empty", "No workflows yet")
	example := webtest.Eval[string](b, `document.querySelector(".command code").textContent`)
	shell := exec.CommandContext(t.Context(), "sh", "-c", strings.Replace(example, "soloflow-mcp", `"$0"`, 1), h.Binary)
	shell.Dir, shell.Env = h.Dir, h.Env
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", example, err, out)
	}
	b.Sees(".run:has([data-state=completed])", "2 steps")
	wantQuiet(t, b)

	if err := process.Kill(); err != nil {
		t.Fatal(err)
	}
	b.Sees(".offline", "stopped answering")
}

func TestPageDrawsOnlyWhatIsInSight(t *testing.T) {
	h := newHome(t)
	id := webtest.Run(t, h, webtest.Mesh(10_000))
	b, page := browse(t, h)
	b.Open(page + "#/workflows/" + id)
	b.Sees("#step-s9999", "s9999")
	b.Click(".find")
	b.Type("s4321")
	b.Sees("#step-s4321[aria-pressed=true]", "s4321")
	b.Sees(".span.picked", "s4321")
	b.Sees(".panel pre", "4321")
	wantCount(t, b, "*", 100, 4000)
	wantQuiet(t, b)
}

// TestPageGeometry checks the two pure modules where they run, on seeded random input.
func TestPageGeometry(t *testing.T) {
	b, page := browse(t, newHome(t))
	b.Open(page)
	faults := webtest.Eval[[]string](b, `(async () => {
		const { layOut, stepHeight } = await import("./js/workflow/layout.js");
		const { timeAxis } = await import("./js/workflow/axis.js");
		const faults = new Set();
		const check = (holds, fault) => holds || faults.add(fault);
		let seed = 1;
		const below = (n) => (seed = (seed * 48271) % 2147483647) % n;

		for (let round = 0; round < 300; round++) {
			const nodes = [];
			for (let i = 0, n = 1 + below(60); i < n; i++) {
				const needs = i ? [...new Set(Array.from({ length: below(4) }, () => below(i)))] : [];
				nodes.push({ needs, layer: Math.max(-1, ...needs.map((j) => nodes[j].layer)) + 1 });
			}
			const { places, columns, height } = layOut(nodes);
			for (const column of columns) {
				column.forEach((p, i) => check(!i || p.y - column[i - 1].y > (p.height + column[i - 1].height) / 2, "two places overlap"));
			}
			for (const [i, place] of places.entries()) {
				check(place.y >= stepHeight / 2 && place.y <= height - stepHeight / 2, "a step is off the sheet");
				const origin = (p) => (p.height ? p.node : origin(p.before[0]));
				check(String(place.before.map(origin)) === String(nodes[i].needs), "the edges are not the needs");
				check(place.before.every((p) => p.layer === place.layer - 1), "an edge runs behind a column");
			}

			const spans = [{ start: 0 }];
			let now = 0;
			for (let i = 0; i < 5; i++) spans.push({ kind: "attempt", start: (now += below(2) * 50000), end: (now += 1 + below(30)) });
			const { at, middle } = timeAxis(spans, now);
			const drawn = spans.slice(1).map((s) => at(s.end) - at(s.start));
			const scales = drawn.map((width, i) => width / (spans[i + 1].end - spans[i + 1].start));
			check(Math.max(...scales) - Math.min(...scales) < 1e-6, "attempts have different scales");
			check(drawn.reduce((a, b) => a + b) > 0.5, "pauses squeeze the work");
			check(at(0) === 0 && at(now) === 1 && Math.abs(at(middle) - 0.5) < 1e-6, "the ruler is wrong");
		}
		return [...faults];
	})()`)
	if len(faults) > 0 {
		t.Error(faults)
	}
}
