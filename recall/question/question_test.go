package question_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"golang.org/x/text/unicode/norm"

	"soloflow.invalid/soloflow.git/recall/question"
)

func ExampleParse() {
	now := time.Date(2026, 11, 18, 15, 0, 0, 0, time.UTC)
	q := question.Parse("지난주에 코덱스로 shop api에서 캐시를 건드린 세션 찾아줘", now, []string{"shop-api"})
	fmt.Println(q.Intent, q.From.Format("Jan 2"), q.To.Format("Jan 2"), q.Agent, q.Project, q.Terms, q.Language)
	// Output: search Nov 9 Nov 15 codex shop-api [캐시] ko
}

func TestDaysFollowTheZone(t *testing.T) {
	for _, c := range []struct{ zone, now, text, from, end string }{
		{"America/New_York", "2026-03-09 00:30", "yesterday", "2026-03-08T00:00:00-05:00", "2026-03-09T00:00:00-04:00"},
		{"America/New_York", "2026-11-01 23:30", "last 2 days", "2026-10-31T00:00:00-04:00", "2026-11-02T00:00:00-05:00"},
		{"America/Santiago", "2026-09-07 09:00", "어제", "2026-09-06T01:00:00-03:00", "2026-09-07T00:00:00-03:00"},  // no midnight
		{"America/Havana", "2026-11-01 09:00", "today", "2026-11-01T00:00:00-04:00", "2026-11-02T00:00:00-05:00"}, // two midnights
		{"Asia/Seoul", "2027-01-01 00:05", "어제", "2026-12-31T00:00:00+09:00", "2027-01-01T00:00:00+09:00"},
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		now, _ := time.ParseInLocation("2006-01-02 15:04", c.now, zone)
		q := question.Parse(c.text, now, nil)
		if from, end := q.From.Format(time.RFC3339), q.End().Format(time.RFC3339); from != c.from || end != c.end {
			t.Errorf("%q in %s: %s to %s", c.text, c.zone, from, end)
		}
	}
}

func TestPeriods(t *testing.T) {
	for _, c := range []struct{ today, text, want string }{
		{"2026-03-31", "last month", "2026-02-01 2026-02-28"},
		{"2027-01-02", "지난주", "2026-12-21 2026-12-27"},
		{"2027-01-02", "dec 28 to jan 1", "2026-12-28 2027-01-01"},
		{"2027-01-02", "feb 29", "2024-02-29 2024-02-29"},
		{"2026-11-15", "this weekend", "2026-11-14 2026-11-15"},
		{"2026-11-15", "last weekend", "2026-11-07 2026-11-08"},
		{"2026-11-18", "last wednesday", "2026-11-11 2026-11-11"},
		{"2026-11-18", "monday to friday", "2026-11-09 2026-11-13"},
		{"2026-11-18", "friday and thursday", "2026-11-12 2026-11-13"},
		{"2026-11-18", "today and monday", "2026-11-16 2026-11-18"},
		{"2026-11-18", "Thursday, Nov 5th, 2026", "2026-11-05 2026-11-05"},
		{"2026-11-18", "2026. 11. 5.", "2026-11-05 2026-11-05"},
		{"2026-11-18", "25/10/2026", "2026-10-25 2026-10-25"},
		{"2026-11-18", "11/3~11/7", "2026-11-03 2026-11-07"},
		{"2026-11-18", "지난달 15일", "2026-10-15 2026-10-15"},
		{"2026-11-18", "10월 말", "2026-10-21 2026-10-31"},
		{"2026-11-18", "11월 첫째 주", "2026-11-02 2026-11-08"},
		{"2026-11-18", "late last month", "2026-10-21 2026-10-31"},
		{"2026-11-18", "march last year", "2025-03-01 2025-03-31"},
		{"2026-11-18", "last quarter", "2026-07-01 2026-09-30"},
		{"2026-11-18", "two weeks ago", "2026-11-02 2026-11-08"},
		{"2026-11-18", "last 24 hours", "2026-11-17 2026-11-18"},
		{"2026-11-18", "after monday", "2026-11-17 2026-11-18"},
		{"2026-11-18", "before october", "1970-01-01 2026-09-30"},
		{"2026-11-18", "지난 한 주", "2026-11-12 2026-11-18"},
		{"2026-11-18", "2026-02-30", " "},
		{"2026-11-18", "30일 보관 정책", " "},
		{"2026-11-18", "this may break", " "},
	} {
		now, _ := time.Parse(time.DateOnly, c.today)
		if q := question.Parse(c.text, now.Add(15*time.Hour), nil); day(q.From)+" "+day(q.To) != c.want {
			t.Errorf("%q on %s: %s %s", c.text, c.today, day(q.From), day(q.To))
		}
	}
}

func TestProjectsWithAwkwardNames(t *testing.T) {
	names := []string{"work", "next", "shop", "shop-api", "codex", "data.pipeline", "My App", norm.NFD.String("정산-자동화"), "", "-"}
	for text, want := range map[string]string{
		"what did I work on":        "",
		"what did I do in work":     "work",
		"what's next":               "",
		"shop api yesterday":        "shop-api",
		"shopping cart":             "",
		"shop and data pipeline":    "",
		"what did I do in codex":    "",
		"the codex project today":   "codex",
		"my-app's open work":        "My App",
		"정산 자동화에서 뭐 했지":             names[7],
		"where is shop/cart.go now": "",
	} {
		if got := question.Parse(text, wednesday, names).Project; got != want {
			t.Errorf("%q names %q, want %q", text, got, want)
		}
	}
}

func TestEverydayWordsJoinATopic(t *testing.T) {
	for text, want := range map[string]string{
		"session timeout": "session timeout", "the redis session": "redis", "error handling": "error handling",
		"세션 만료 얘기한 세션": "세션 만료", "find the todo list component": "todo list component", "show the list": "",
	} {
		if got := strings.Join(question.Parse(text, wednesday, nil).Terms, " "); got != want {
			t.Errorf("%q has terms %q, want %q", text, got, want)
		}
	}
}

func TestLanguage(t *testing.T) {
	for text, want := range map[string]question.Language{
		"": "en", "what did I do in 가계부": "en", `find "결제 실패"`: "en", "가계부": "ko", "blog 어제": "ko",
	} {
		if got := question.Parse(text, wednesday, projects).Language; got != want {
			t.Errorf("%q is %s", text, got)
		}
	}
}

func TestHowAQuestionIsTypedChangesNothing(t *testing.T) {
	for _, l := range readBatch(t, "testdata/batch1.txt") {
		want := fmt.Sprint(question.Parse(l.Question, wednesday, projects))
		for _, variant := range []string{
			strings.ToUpper(l.Question), norm.NFD.String(l.Question), "\uFEFF " + l.Question + "\r\n", l.Question + "??",
			strings.NewReplacer(" ", "\u00A0 ", "'", "’", "1", "１").Replace(l.Question),
		} {
			if got := fmt.Sprint(question.Parse(variant, wednesday, projects)); got != want {
				t.Errorf("%q:\n got %s\nwant %s", variant, got, want)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, l := range readBatch(f, "testdata/batch1.txt") {
		f.Add(l.Question, "shop-web")
	}
	f.Fuzz(func(t *testing.T, text, project string) {
		q := question.Parse(text, wednesday, []string{project})
		marked := func(term string) bool {
			return term == "" || strings.ContainsFunc(term, func(r rune) bool { return r < ' ' })
		}
		if q.From.After(q.To) || q.From.IsZero() != q.To.IsZero() || q.Terms == nil || slices.ContainsFunc(q.Terms, marked) {
			t.Errorf("%+v", q)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		question.Parse("어제 shop-web에서 뭐 했지? 다음엔 뭐 해야 해?", wednesday, projects)
	}
}
