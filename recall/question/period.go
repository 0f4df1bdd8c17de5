package question

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// grain says what a mention names, and so how it joins the one before it.
type grain int

const (
	fixed      grain = iota // complete as it stands
	wholeWeek               // may be narrowed by a weekday
	wholeMonth              // may be narrowed by a day
	wholeYear               // may be narrowed by a month or a date
	weekdays                // a weekday or the weekend, of no stated week
	dayNumber               // a day of no stated month
	yearless                // a month or a date of no stated year
	future                  // tomorrow, next week
)

// mention is a phrase that names days.
type mention struct {
	span
	period
	grain grain
}

// clock is the moment of asking.
type clock struct {
	now   time.Time
	today date
}

// rule reads one kind of phrase from the groups of its pattern. A mention with
// no period means that the words were not a time after all.
type rule struct {
	pattern pattern
	read    func(c clock, groups []string) (period, grain)
}

// takePeriods returns the mentions of time, in the order of the sentence.
func (s *sentence) takePeriods(now time.Time) []mention {
	c := clock{now, dateOf(now)}
	rules := numericRules()
	if s.korean {
		rules = slices.Concat(rules, koreanRules())
	}
	if strings.ContainsFunc(s.text, isLatin) {
		rules = slices.Concat(rules, englishRules())
	}
	var mentions []mention
	for _, r := range rules {
		for _, m := range s.find(r.pattern) {
			p, g := r.read(c, m.groups)
			// It may be part of a topic: 30일 보관, the 3rd retry, the Sunday job.
			qualifies := (g == dayNumber || g == weekdays && s.wordBefore(m.start) == "the") && s.text[m.end] == ' ' && isTopic(s.wordAfter(m.end))
			if p != (period{}) && s.endsName(m.span) && !qualifies {
				s.take(m.span, periodMark)
				mentions = append(mentions, mention{m.span, p, g})
			}
		}
	}
	slices.SortFunc(mentions, func(a, b mention) int { return cmp.Compare(a.start, b.start) })
	return s.narrow(mentions)
}

// narrow joins neighbours of which one lies within the other: "Friday last week", 지난달 15일.
func (s *sentence) narrow(mentions []mention) []mention {
	var joined []mention
	for _, m := range mentions {
		if n := len(joined) - 1; n >= 0 && wordList("  of on , 의 ").has(strings.TrimSpace(s.text[joined[n].end:m.start])) {
			p, ok := m.within(joined[n])
			if !ok {
				p, ok = joined[n].within(m)
			}
			if ok {
				// "Monday to Wednesday last week" puts the Monday there too.
				if n > 0 && m.grain == wholeWeek {
					if first, ok := joined[n-1].within(m); ok {
						joined[n-1].period, joined[n-1].grain = first, fixed
					}
				}
				joined[n] = mention{span{joined[n].start, m.end}, p, fixed}
				continue
			}
		}
		joined = append(joined, m)
	}
	return joined
}

// within places m inside a wider mention, if it is of a kind that fits there.
func (m mention) within(wider mention) (period, bool) {
	_, month, day := m.from.utc().Date()
	var from date
	switch {
	case m.grain == weekdays && wider.grain == wholeWeek:
		from = wider.from.add(m.from.weekday())
	case m.grain == weekdays && wider.from == wider.to && wider.grain != weekdays: // Thursday, Nov 5
		return wider.period, wider.from.weekday() == m.from.weekday()
	case m.grain == dayNumber && (wider.grain == wholeMonth || wider.grain == yearless && wider.from != wider.to):
		from = wider.from.add(day - 1)
	case m.grain == yearless && wider.grain == wholeYear:
		from = newDate(wider.from.utc().Year(), month, day)
		if m.period == m.from.months(1, 0) {
			return from.months(1, 0), true
		}
	default:
		return period{}, false
	}
	return period{from, from + m.to - m.from}, true
}

// period joins the mentions that date past work.
func (s *sentence) period(mentions []mention, intent Intent, today date) (period, bool) {
	mentions = slices.DeleteFunc(mentions, func(m mention) bool {
		return m.grain == future || (intent == Next || intent == Both) && s.datesFutureWork(m, today)
	})
	if len(mentions) == 0 {
		return period{}, false
	}
	first := mentions[0]
	p := first.period
	for _, m := range mentions[1:] {
		ranged := wordList(" to through thru until till - ~ 부터 에서 ").opens(s.wordAfter(first.end))
		p = p.extend(m, ranged && first.grain == weekdays, today)
	}
	before, after := s.wordBefore(first.start), strings.TrimLeft(s.original[first.end:], " ")
	if before == "the" || before == "last" {
		before = s.wordBefore(strings.LastIndex(s.text[:first.start], before))
	}
	switch {
	case len(mentions) > 1:
	case before == "after":
		p = period{min(p.to.add(1), today), today}
	case before == "since" || before == "starting" || openEnd().MatchString(after):
		p.to = today
	case before == "before":
		p = period{0, p.from.add(-1)}
	case p.to < today && (before == "until" || before == "till" || strings.HasPrefix(after, "까지")):
		p.from = 0
	}
	if p.from <= today {
		p.to = min(p.to, today)
	}
	return period{min(p.from, p.to), p.to}, true
}

var openEnd = compile(`^(?:부터|이후|이래|~|onwards?|(?:to|until|till|through) (?:now|date) )`)

// extend stretches p to a further mention, which takes its week or month from p
// when it states none: "Nov 3 to the 7th", 지난주 월요일부터 수요일까지.
func (p period) extend(m mention, movable bool, today date) period {
	switch {
	case m.grain == weekdays && p.from != today:
		end := p.from.add((m.to.weekday() - p.from.weekday() + 7) % 7)
		if end <= today {
			return period{p.from, max(p.to, end)}
		}
		if movable { // "Monday to Friday", asked on a Wednesday
			return period{p.from.add(-7), end.add(-7)}
		}
	case m.grain == dayNumber:
		if end := p.from.months(1, 0).from.add(m.to.utc().Day() - 1); end >= p.from {
			return period{p.from, end}
		}
	}
	return period{min(p.from, m.from), max(p.to, m.to)}
}

var pastOfNext = phrases{
	compile(`from|since|past|did|didn'?t|was|were|happened|last|earlier|(?:i|we) (?:left|leave|started|stopped)|leftovers?`),
	compile(`최근|지난|저번|아까|[^ ]*(?:던|다 ?만|다가|었|았|했|췄|겼)|(?:못|안|덜) ?(?:끝낸|한|마친)`),
}

// datesFutureWork reports whether m says when open work is to be done, as in
// "what should I do today", rather than when it was left.
func (s *sentence) datesFutureWork(m mention, today date) bool {
	c := s.clauseAt(m.start)
	if !strings.ContainsRune(s.text[c.start:c.end], nextMark) || m.to < today && m.grain != weekdays {
		return false
	}
	clause := sentence{text: " " + s.original[c.start:c.end] + " ", korean: s.korean}
	if len(clause.findAll(pastOfNext)) > 0 && !strings.Contains(clause.text, " supposed to ") || m.from < today && strings.HasPrefix(s.text[m.end:], "부터") {
		return false
	}
	return m.grain != weekdays || len(clause.findAll(plans)) > 0
}

var plans = phrases{compile(`should|need|for|by|before|to do|plan`), compile(`[^ ]*(?:할|해야|하지|까지)`)}

// unitDays gives the length in days of each unit of time; an hour is 0.
func unitDays(unit string) int {
	switch {
	case wordList(" h hour hr 시간 ").opens(unit):
		return 0
	case wordList(" w 주 ").opens(unit):
		return 7
	case wordList(" fortnight ").opens(unit):
		return 14
	case wordList(" m 달 개월 ").opens(unit):
		return 30
	case wordList(" q 분기 ").opens(unit):
		return 90
	case wordList(" y 년 해 ").opens(unit):
		return 365
	}
	return 1
}

// last returns the n units that end now.
func (c clock) last(n int, unit string) (period, grain) {
	if unitDays(unit) == 0 {
		return period{dateOf(c.now.Add(-time.Duration(n) * time.Hour)), c.today}, fixed
	}
	return c.today.lastDays(n * unitDays(unit)), fixed
}

// ago returns the day, or the calendar week, month or year, n units back.
func (c clock) ago(n int, unit string) (period, grain) {
	switch days := unitDays(unit); days {
	case 0:
		return dateOf(c.now.Add(-time.Duration(n) * time.Hour)).alone(), fixed
	case 1:
		return c.today.add(-n).alone(), fixed
	case 7, 14:
		return c.today.week(n * days / 7), wholeWeek
	case 365:
		return c.today.months(12, n), wholeYear
	default:
		return c.today.months(days/30, n), wholeMonth
	}
}

// weekend returns the latest Saturday and Sunday; finished leaves out one still going on.
func (c clock) weekend(finished bool) (period, grain) {
	const saturday = 5
	from := c.today.latest(saturday)
	if finished && c.today.weekday() >= saturday {
		from = from.add(-7)
	}
	return period{from, from.add(1)}, weekdays
}

// date returns a day of the calendar; year 0 means the latest such day.
func (c clock) date(year, month, day int) (period, grain) {
	const leapGap = 8 // years between two 29ths of February, at most
	first, last, g := year, year, fixed
	if year == 0 {
		first, last, g = c.now.Year(), c.now.Year()-leapGap, yearless
	}
	for y := first; y >= last; y-- {
		d := newDate(y, time.Month(month), day)
		if _, m, n := d.utc().Date(); int(m) == month && n == day && (year != 0 || d <= c.today) {
			return d.alone(), g
		}
	}
	return period{}, fixed
}

// days returns a range of days within one month; last may be 0.
func (c clock) days(year, month, first, last int) (period, grain) {
	p, g := c.date(year, month, first)
	if p != (period{}) && last > first {
		p.to = min(p.from.add(last-first), p.from.months(1, 0).to)
	}
	return p, g
}

// month returns a whole month; year 0 means the latest one.
func (c clock) month(year, month int) (period, grain) {
	p, g := c.date(year, month, 1)
	if p == (period{}) {
		return p, g
	}
	return p.from.months(1, 0), g
}

// dayOfMonth returns the latest day with that number.
func (c clock) dayOfMonth(day int) (period, grain) {
	for back := range 3 {
		if m := c.today.months(1, back); day > 0 && m.from.add(day-1) <= min(m.to, c.today) {
			return m.from.add(day - 1).alone(), dayNumber
		}
	}
	return period{}, fixed
}

// third returns the early, middle or late part (0, 1 or 2) of a month or a week.
func (p period) third(part int) period {
	size := date(10)
	if p.to-p.from < 7 {
		size = 2
	}
	if from := p.from + size*date(part); part < 2 {
		return period{from, from + size - 1}
	}
	return period{p.from + 2*size, p.to}
}

// number reads digits; anything else is 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// position returns the index of the first of the spaced words that opens word.
func position(words, word string) int {
	return slices.IndexFunc(strings.Fields(words), func(w string) bool { return strings.HasPrefix(word, w) })
}
