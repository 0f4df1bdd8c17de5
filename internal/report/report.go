package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"soloflow.invalid/soloflow.git/internal/app"
	"soloflow.invalid/soloflow.git/recall"
	"soloflow.invalid/soloflow.git/recall/logs"
	"soloflow.invalid/soloflow.git/recall/question"
)

// layout says how much of an answer is shown. Zero is no limit.
type layout struct {
	detailed int // sessions, the latest; the others get a line each
	listed   int // sessions
	projects int
	requests int // of a session, as are files
	files    int
	text     int // characters of a request or an answer
	turn     int // characters of those in a transcript
}

func usual() layout { return layout{detailed: 200, requests: 3, files: 6, text: 200} }

// Lines lays out a result. full shows all that it holds.
func Lines(r app.RecallResult, full bool) []Line {
	if full {
		return lay(r, layout{})
	}
	return lay(r, usual())
}

// writer gathers the lines of one result.
type writer struct {
	language
	layout
	lines []Line
}

func (w *writer) add(l Line) { w.lines = append(w.lines, l) }

func (w *writer) note(english, korean string, args ...any) {
	w.add(Line{Role: Note, Text: flat(w.say(english, korean, args...), 0)})
}

func lay(r app.RecallResult, l layout) []Line {
	w := &writer{language: language{r.Language == question.Korean, r.Now}, layout: l}
	switch intent := r.Query.Intent; {
	case r.Turns != nil:
		w.transcript(r.Sessions[0], r.Turns)
	case r.Matched == recall.MatchedNone && intent == question.Search, len(r.Sessions) > 0 && r.Sessions[0].Match != nil:
		w.found(r)
	case intent != question.Next:
		w.done(r.Answer)
	}
	if len(r.Memories) > 0 {
		w.add(Line{Role: Heading, Text: w.say("Memories", "기억")})
		for _, m := range r.Memories {
			w.add(Line{Role: Item, Text: flat(m.Text, w.text), Facts: flat(m.Key, 0)})
		}
	}
	if r.Query.Intent == question.Next || r.Query.Intent == question.Both {
		w.next(r.Answer)
	}
	w.notes(r)
	return w.lines
}

// filters says how the question narrowed the answer.
func filters(q recall.Query) string {
	return join(agentLabel(string(q.Agent)), flat(string(q.Project), 0))
}

func quoted(terms []string) string { return flat(`"`+strings.Join(terms, `" "`)+`"`, 0) }

func (w *writer) totals(t recall.Totals) {
	w.add(Line{Role: Text, Text: join(w.language.projects(t.Projects), w.sessions(t.Sessions), w.language.requests(t.Requests))})
}

func (w *writer) done(a recall.Answer) {
	w.add(Line{Role: Heading, Text: join(w.say("Done", "한 일"), w.period(a.Period), filters(a.Query))})
	if a.Totals.Sessions > 0 {
		w.byProject(a.Report)
		return
	}
	w.add(Line{Role: Text, Text: w.say("No work was recorded in this period.", "이 기간에는 기록된 작업이 없습니다.")})
	if a.LastDay != nil {
		w.add(Line{Role: Heading, Text: join(w.say("Last day with work", "마지막으로 일한 날"), w.period(a.LastDay.Period))})
		w.byProject(*a.LastDay)
	}
}

func head[T any](list []T, limit int) []T { return list[:min(len(list), cmp.Or(limit, len(list)))] }

func (w *writer) byProject(r recall.Report) {
	w.totals(r.Totals)
	left, brief := r.Totals.Sessions, false
	var unlisted []string
	for _, p := range head(r.Projects, w.layout.projects) {
		if !slices.ContainsFunc(head(r.Sessions, w.listed), func(s recall.Session) bool { return s.Project == p.Name }) {
			unlisted = append(unlisted, fmt.Sprintf("%s (%d)", w.project(p.Name), p.Sessions))
			continue
		}
		w.add(Line{Role: Subheading, Text: w.project(p.Name), Facts: join(w.sessions(p.Sessions), w.language.requests(p.Requests))})
		for i, s := range head(r.Sessions, w.listed) {
			if s.Project != p.Name {
				continue
			}
			switch left -= 1 + s.Similar; {
			case s.Similar > 0:
				w.add(Line{Role: Item, Text: flat(s.Title, 60), Flag: w.state(s), Facts: join(w.say("%d like runs", "비슷한 실행 %d번", s.Similar+1), w.facts(s), s.ShortID())})
			case w.detailed > 0 && i >= w.detailed:
				w.add(Line{Role: Item, Text: flat(s.Title, 40), Flag: w.state(s), Facts: join(s.Agent, w.day(s.LastActive), s.ShortID())})
				brief = true
			default:
				w.session(s)
			}
		}
	}
	if unlisted != nil {
		w.add(Line{Role: Subheading, Text: w.say("Earlier projects (sessions)", "그 전 프로젝트 (세션 수)")})
		w.add(Line{Role: Item, Text: strings.Join(unlisted, ", ")})
	}
	if brief {
		w.note("Older sessions get one line each. Name a project or a shorter period for more, or read one by its id (session).",
			"오래된 세션은 한 줄로 줄였습니다. 프로젝트나 기간을 좁혀 묻거나, id로 세션을 읽으세요 (session).")
	}
	w.omitted(left)
}

func (w *writer) omitted(n int) {
	if n > 0 {
		w.note("Not shown: %s. Name a project or a shorter period, or run `soloflow-mcp recall --full`.",
			"%s는 생략했습니다. 프로젝트나 기간을 좁혀 묻거나 `soloflow-mcp recall --full`을 실행하세요.", w.sessions(n))
	}
}

func (w *writer) state(s recall.Session) string {
	if s.Live {
		return w.say("in progress now", "지금 진행 중")
	}
	return w.ending(s.Ending)
}

func (w *writer) facts(s recall.Session) string {
	return join(agentLabel(s.Agent)+wrap(" (", string(s.Surface), ")"), w.moment(s.LastActive))
}

func (w *writer) session(s recall.Session) {
	w.add(Line{Role: Item, Text: flat(s.Title, 0), Flag: w.state(s), Facts: join(w.facts(s), w.language.requests(s.RequestCount))})
	requests := s.Requests
	if n := w.layout.requests; n > 0 && len(requests) > n {
		requests = append(requests[:1:1], requests[len(requests)-n+1:]...)
	}
	for _, request := range requests {
		if request != s.Title || len(requests) > 1 {
			w.detail("asked", "요청", flat(request, w.text))
		}
	}
	w.detail("last answer", "마지막 답", flat(string(s.LastAnswer), w.text))
	w.detail("waiting on", "답 기다림", flat(s.Question, w.text))
	w.detail("to do", "남은 일", flat(strings.Join(s.OpenTodos, "; "), w.text))
	w.changed(s.Dir, s.ChangedFiles, s.FileCount)
	w.resume(s)
}

func (w *writer) detail(english, korean, text string) {
	if text != "" {
		w.add(Line{Role: Detail, Label: w.say(english, korean), Text: text})
	}
}

func (w *writer) changed(dir string, files []string, total int) {
	var names []string
	for _, file := range head(files, w.files) {
		if rel, err := filepath.Rel(dir, file); err == nil && filepath.IsLocal(rel) {
			file = rel
		}
		names = append(names, file)
	}
	text := flat(strings.Join(names, ", "), 0)
	if total > len(names) {
		text += w.say(" and %d more", " 외 %d개", total-len(names))
	}
	w.detail("changed", "바뀐 파일", text)
}

func (w *writer) resume(s recall.Session) {
	if s.Resume == "" {
		w.add(Line{Role: Detail, Label: w.say("its log is gone; read", "로그 삭제됨, 읽기"), Command: "soloflow-mcp recall --session " + flat(s.ShortID(), 0)})
	} else {
		w.add(Line{Role: Detail, Label: w.say("resume", "이어서"), Command: string(s.Resume)})
	}
}

func (w *writer) found(r app.RecallResult) {
	w.add(Line{Role: Heading, Text: join(w.say("Search", "검색"), quoted(r.Query.Terms), w.period(r.Period), filters(r.Query))})
	if len(r.Sessions) == 0 {
		w.add(Line{Role: Text, Text: w.say("No session mentions that.", "그 내용이 나온 세션이 없습니다.")})
		return
	}
	if w.totals(r.Totals); r.Matched == recall.MatchedSome {
		w.add(Line{Role: Text, Text: w.say("No turn has all of those words; these have some.", "모든 단어가 나온 곳은 없어, 일부가 나온 곳을 보여 줍니다.")})
	}
	listed := head(r.Sessions, w.listed)
	for _, s := range listed {
		s.LastActive = s.Match.At
		w.add(Line{Role: Item, Text: flat(s.Title, 0), Flag: w.state(s), Facts: join(w.project(s.Project), w.facts(s))})
		w.add(Line{Role: Detail, Label: w.place(s.Match.Where), Text: flat(s.Match.Passage, 0)})
		w.resume(s)
	}
	w.omitted(r.Totals.Sessions - len(listed))
}

func (w *writer) next(a recall.Answer) {
	period := w.say("last 7 days", "최근 7일")
	if a.Query.Intent == question.Next && a.Query.From != "" {
		period = w.period(&recall.Dates{From: string(a.Query.From), To: string(a.Query.To)})
	}
	topic := ""
	if a.Query.Intent == question.Next && a.Matched == recall.MatchedSome {
		topic = quoted(a.Query.Terms)
	}
	w.add(Line{Role: Heading, Text: join(w.say("Next", "다음 할 일"), period, filters(a.Query), topic)})
	if len(a.Next) == 0 {
		w.add(Line{Role: Text, Text: w.say("Nothing was left open.", "남은 일이 없습니다.")})
	}
	for _, action := range a.Next {
		title := flat(action.Title, 60)
		if strings.HasPrefix(action.Evidence, strings.TrimSuffix(title, "…")) {
			title = ""
		}
		w.add(Line{
			Role: Item, Label: w.kind(action.Kind), Text: join(w.project(action.Project), title),
			Facts: join(agentLabel(action.Agent), w.moment(action.At), "id "+action.ID),
		})
		if evidence := flat(action.Evidence, 0); action.Kind == recall.Uncommitted || action.Kind == recall.Workflow {
			w.add(Line{Role: Detail, Text: evidence})
		} else {
			w.add(Line{Role: Detail, Text: "“" + evidence + "”"})
		}
		if action.Resume != "" {
			w.add(Line{Role: Detail, Label: w.say("resume", "이어서"), Command: string(action.Resume)})
		}
	}
	if a.MoreNext > 0 {
		w.note("%d more, less urgent: name a project, or run `soloflow-mcp recall --full`.",
			"덜 급한 %d건은 생략했습니다. 프로젝트를 지정하거나 `soloflow-mcp recall --full`을 실행하세요.", a.MoreNext)
	}
	if len(a.Next) > 0 && a.Next[0].Kind != recall.Workflow { // which is cancelled instead
		w.note("To drop one: `soloflow-mcp recall --dismiss ID`", "목록에서 빼려면: `soloflow-mcp recall --dismiss ID`")
	}
}

func (w *writer) transcript(s recall.Session, turns []recall.Turn) {
	w.add(Line{Role: Heading, Text: join(w.say("Session", "세션"), flat(s.Title, 0))})
	w.add(Line{Role: Text, Facts: join(w.facts(s), w.project(s.Project), w.language.requests(s.RequestCount), w.state(s)), Command: string(s.Resume)})
	w.changed(s.Dir, s.ChangedFiles, s.FileCount) // with its sub-agents'
	for _, t := range turns {
		heading := Line{Role: Subheading, Text: fmt.Sprint(t.Number), Facts: w.moment(t.At)}
		if t.Ending != logs.Unanswered { // which the next request may merely have overtaken
			heading.Flag = w.ending(t.Ending)
		}
		w.add(heading)
		paragraph := func(english, korean, text string) {
			if text != "" {
				w.add(Line{Role: Text, Label: w.say(english, korean), Text: flat(text, w.turn)})
			}
		}
		paragraph("asked", "요청", t.Request)
		w.detail("ran", "실행", flat(strings.Join(t.Commands, "; "), w.text))
		w.changed(s.Dir, t.ChangedFiles, len(t.ChangedFiles))
		paragraph("answer", "답", string(t.Answer))
	}
	if last := turns[len(turns)-1].Number; last < s.RequestCount {
		w.note("Turns %d to %d are not shown: ask again with from=%[1]d.", "%d–%d번째 턴은 생략했습니다. from=%[1]d(으)로 다시 요청하세요.", last+1, s.RequestCount)
	}
}

// notes says what the answer may lack.
func (w *writer) notes(r app.RecallResult) {
	const named = 3
	if _, known := logs.AgentNamed(string(r.Query.Agent)); r.Query.Agent != "" && !known {
		w.note("SoloFlow cannot read the logs of %s.", "%s의 로그는 읽지 못합니다.", r.Query.Agent)
	}
	if r.Matched == recall.MatchedNone && r.Query.Intent != question.Search {
		w.note("Nothing mentions %s, so the answer is not narrowed to that.", "%s이(가) 나온 곳이 없어 범위를 좁히지 않았습니다.", quoted(r.Query.Terms))
	}
	if len(r.Unchecked) > 0 {
		w.note("Git did not answer in time about %s.", "git이 제때 응답하지 않았습니다: %s", strings.Join(head(r.Unchecked, named), ", "))
	}
	if n := r.Index.Pending; n > 0 {
		w.note("Still indexing: %d of %d logs are read, the newest first. Ask again shortly for the rest.",
			"아직 색인 중입니다. 로그 %[2]d개 중 최신 %[1]d개를 읽었습니다. 잠시 뒤 다시 물어보세요.", r.Index.Logs-n, r.Index.Logs)
	}
	for _, skip := range head(r.Index.Skipped, named) {
		w.note("Skipped: %s (%s)", "건너뜀: %s (%s)", skip.Path, skip.Reason)
	}
	if n := len(r.Index.Skipped) - named; n > 0 {
		w.note("Skipped in %d more files, which --json lists.", "그 밖에 파일 %d개에서도 건너뛰었습니다. --json에 모두 나옵니다.", n)
	}
	if r.LookedIn != nil {
		w.note("No session logs were found. Looked in:", "세션 로그를 찾지 못했습니다. 찾아본 곳:")
		for _, folder := range r.LookedIn {
			w.note("%s: %s", "%s: %s", agentLabel(folder.Agent), folder.Path)
		}
		w.note("Add others under recall.folders in config.yaml.", "다른 폴더는 config.yaml의 recall.folders에 추가하세요.")
	}
}
