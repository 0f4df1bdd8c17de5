package question

import (
	"cmp"
	"strings"
	"sync"
)

// Within each list an earlier rule takes its words first.

var numericRules = sync.OnceValue(func() []rule {
	return []rule{
		{compile(`(20\d\d)(?:[-/.]| , )(\d\d?)(?:[-/.]| , )(\d\d?)`), func(c clock, g []string) (period, grain) {
			return c.date(number(g[0]), number(g[1]), number(g[2]))
		}},
		{compile(`(20\d\d)(\d\d)(\d\d)`), func(c clock, g []string) (period, grain) {
			return c.date(number(g[0]), number(g[1]), number(g[2]))
		}},
		{compile(`(20\d\d)-(\d\d)`), func(c clock, g []string) (period, grain) { return c.month(number(g[0]), number(g[1])) }},
		{compile(`(\d\d?)/(\d\d?)(?:/(20\d\d))?(?:-(?:(\d\d?)/)?(\d\d?))?`), func(c clock, g []string) (period, grain) {
			month, day := number(g[0]), number(g[1])
			if month > 12 && day <= 12 && g[2] != "" {
				month, day = day, month
			}
			p, grain := c.date(number(g[2]), month, day)
			if end, _ := c.date(0, cmp.Or(number(g[3]), month), number(g[4])); p != (period{}) && end.to > p.to {
				p.to = end.to
			}
			return p, grain
		}},
	}
})

const (
	englishCount   = `(\d{1,4}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fourteen|fifteen|twenty|thirty|sixty|ninety|(?:a )?couple(?: of)?)`
	englishUnit    = `(hours?|hrs?|h|days?|d|weeks?|wks?|w|fortnight|months?|quarters?|years?)`
	englishMonth   = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	englishDay     = `(\d\d?)(?:st|nd|rd|th)?`
	englishRange   = englishDay + `(?:(?: ?- ?| (?:~|to|and|through|thru|until) )(?:the )?` + englishDay + `)?`
	englishYear    = `(?:(?: ,)? (20\d\d))?`
	englishPart    = `(?:(early|earlier|start of|beginning of|mid|middle of|late|end of)[ -](?:in )?)?`
	englishDaytime = `(?: (?:morning|afternoon|evening|night))?`
)

var englishRules = sync.OnceValue(func() []rule {
	month := func(name string) int { return position("jan feb mar apr may jun jul aug sep oct nov dec", name) + 1 }
	return []rule{
		{compile(`tomorrow` + englishDaytime + `|(?:next|coming) (?:week(?:end)?|month|[a-z]{3,6}day)`), func(c clock, _ []string) (period, grain) {
			return c.today.alone(), future
		}},
		{compile(`(?:the )?(day|night|week|month) before (?:yesterday|last)`), func(c clock, g []string) (period, grain) { return c.ago(2, g[0]) }},
		{compile(englishCount + ` ?` + englishUnit + ` (?:ago|back)`), func(c clock, g []string) (period, grain) {
			return c.ago(englishNumber(g[0]), g[1])
		}},
		{compile(`(?:last|past|previous|recent|prior) ` + englishCount + `[ -]?` + englishUnit), func(c clock, g []string) (period, grain) {
			return c.last(englishNumber(g[0]), g[1])
		}},
		{compile(`(?:(?:the|this) )?(last |past |previous )?weekend`), func(c clock, g []string) (period, grain) { return c.weekend(g[0] != "") }},
		{compile(`(?:the last|(?:the |this )?past) ` + englishUnit), func(c clock, g []string) (period, grain) { return c.last(1, g[0]) }},
		{compile(englishPart + `(this|current|the|my|last|lst|lsat|previous|prev|prior) (week|wk|month|quarter|year)s?`), func(c clock, g []string) (period, grain) {
			back := 1
			if wordList(" this current the my ").has(g[1]) {
				back = 0
			}
			p, grain := c.ago(back, g[2])
			return englishThird(p, g[0]), grain
		}},
		{compile(englishMonth + `(?: ,)? ?(?:the )?` + englishRange + englishYear), func(c clock, g []string) (period, grain) {
			return c.days(number(g[3]), month(g[0]), number(g[1]), number(g[2]))
		}},
		{compile(`(?:the )?` + englishRange + ` (?:of )?` + englishMonth + englishYear), func(c clock, g []string) (period, grain) {
			return c.days(number(g[3]), month(g[2]), number(g[0]), number(g[1]))
		}},
		{compile(englishPart + `(last |this |in )?` + englishMonth + englishYear), func(c clock, g []string) (period, grain) {
			if g[2] == "may" && g[0]+g[3] == "" && (g[1] == "" || g[1] == "this ") {
				return period{}, fixed
			}
			p, grain := c.month(number(g[3]), month(g[2]))
			if g[1] == "last " && p.to >= c.today {
				p = p.from.months(1, 12)
			}
			return englishThird(p, g[0]), grain
		}},
		{compile(`the (\d\d?)(?:st|nd|rd|th)`), func(c clock, g []string) (period, grain) { return c.dayOfMonth(number(g[0])) }},
		{compile(`in (20\d\d)`), func(c clock, g []string) (period, grain) { return c.ago(c.now.Year()-number(g[0]), "year") }},
		{compile(`(last |past |this past |this )?((?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|wed|thu|thurs?|fri)` + englishDaytime), func(c clock, g []string) (period, grain) {
			day := c.today
			if strings.Contains(g[0], "ast") {
				day--
			}
			return day.latest(position("mon tue wed thu fri sat sun", g[1])).alone(), weekdays
		}},
		{compile(`(?:yesterdays?|yday|yest|yesteday|yesturday|yesterdy)` + englishDaytime + `|last (?:night|evening)`), func(c clock, _ []string) (period, grain) {
			return c.ago(1, "day")
		}},
		{compile(`todays?|tonight|this (?:morning|afternoon|evening)|just now|\d+ min(?:ute)?s? ago|my day|all day`), func(c clock, _ []string) (period, grain) {
			return c.ago(0, "day")
		}},
		{compile(`(\d{1,3}) ?(days|d|weeks|w)(?: of| ,|'|$| $)`), func(c clock, g []string) (period, grain) { return c.last(number(g[0]), g[1]) }},
	}
})

func englishNumber(word string) int {
	switch word {
	case "fourteen":
		return 14
	case "fifteen":
		return 15
	case "twenty":
		return 20
	case "thirty":
		return 30
	case "sixty":
		return 60
	case "ninety":
		return 90
	}
	if strings.Contains(word, "couple") {
		return 2
	}
	return cmp.Or(number(word), position("one two three four five six seven eight nine ten eleven twelve", word)+1, 1)
}

func englishThird(p period, part string) period {
	switch {
	case part == "" || part == "earlier" || p.to-p.from > 31 || p == period{}:
		return p
	case strings.HasPrefix(part, "mid"):
		return p.third(1)
	case part == "late" || part == "end of":
		return p.third(2)
	}
	return p.third(0)
}

const (
	koreanSpan    = `(?:(\d{1,4}|한|두|세|석|네|넉|다섯|여섯|일|이|삼|사|오|육|칠|십|반) ?(시간|일|주일|주|달|개월|년)|(하루|이틀|사흘|나흘|닷새|엿새|열흘|보름))`
	koreanPart    = `(?: ?(초순?|중순|중반|말|하순|초반|후반))?`
	koreanDaytime = `(?: ?(?:아침|오전|낮|점심|오후|저녁|밤|새벽|하루))*`
)

var koreanRules = sync.OnceValue(func() []rule {
	return []rule{
		{compile(`(?:내일|모레|낼 |다음 ?(?:주|달)|담주|차주)` + koreanDaytime), func(c clock, _ []string) (period, grain) { return c.today.alone(), future }},
		{compile(`(?:(20\d\d) ?년 ?)?(\d\d?) ?월 ?(\d\d?)(?:일? ?[~-] ?(\d\d?))? ?일` + koreanDaytime), func(c clock, g []string) (period, grain) {
			return c.days(number(g[0]), number(g[1]), number(g[2]), number(g[3]))
		}},
		{compile(`(?:(20\d\d) ?년 ?|지난 ?)?(\d\d?) ?월(?: ?한 ?달|달)?(?: ?(첫|둘|셋|넷)째? ?주)?` + koreanPart), func(c clock, g []string) (period, grain) {
			p, grain := c.month(number(g[0]), number(g[1]))
			if g[2] != "" && p != (period{}) { // a week belongs to the month of its Thursday
				return p.from.add(3).week(-position("첫 둘 셋 넷", g[2])), wholeWeek
			}
			return koreanThird(p, g[3]), grain
		}},
		{compile(`(20\d\d) ?년도?`), func(c clock, g []string) (period, grain) { return c.ago(c.now.Year()-number(g[0]), "년") }},
		{compile(koreanSpan + `(?: ?쯤| ?정도)? ?전`), func(c clock, g []string) (period, grain) { return c.ago(koreanLength(g)) }},
		{compile(`(?:(?:지난|저번) ?)주 ?말|(?:이번 ?)?(주말)`), func(c clock, g []string) (period, grain) { return c.weekend(g[0] == "") }},
		{compile(`(?:(지지난|저저번|전전)|(지난|저번|전)|이번|요번|금|이) ?(주|달|분기)(?: ?한 ?(?:주|달))?` + koreanPart), func(c clock, g []string) (period, grain) {
			p, grain := c.ago(stepsBack(g[:2]), g[2])
			return koreanThird(p, g[3]), grain
		}},
		{compile(`(?:최근|지난|요|근|요즘|이번) ?` + koreanSpan + `(?:간|치)?`), func(c clock, g []string) (period, grain) { return c.last(koreanLength(g)) }},
		{compile(`(그끄저께|그끄제|그그저께)|(그저께|그제|엊그제|그젯밤)` + koreanDaytime + `|(어제|어저께|어젯밤|엊저녁|간밤|지난 ?밤|전날)` + koreanDaytime), func(c clock, g []string) (period, grain) {
			return c.ago(stepsBack(g), "일")
		}},
		{compile(`(?:(지난|저번) ?|이번 ?)?([월화수목금토일])(?:요일|욜)날?` + koreanDaytime), func(c clock, g []string) (period, grain) {
			day := c.today
			if g[0] != "" {
				day--
			}
			return day.latest(position("월 화 수 목 금 토 일", g[1])).alone(), weekdays
		}},
		{compile(`(?:오늘|금일)` + koreanDaytime + `|아까|방금|\d+ ?분 ?전|(?:아침|오전|오후|새벽)에`), func(c clock, _ []string) (period, grain) { return c.ago(0, "일") }},
		{compile(koreanSpan + ` ?(?:간|동안|치|사이|새|내내|이내)`), func(c clock, g []string) (period, grain) { return c.last(koreanLength(g)) }},
		{compile(`(일|한) ?(주일|주|달)()`), func(c clock, g []string) (period, grain) { return c.last(koreanLength(g)) }},
		{compile(`(재작년)|(작년|지난 ?해)|올해|금년|올 한 ?해`), func(c clock, g []string) (period, grain) {
			return c.ago(stepsBack(g), "년")
		}},
		{compile(`(?:지난 )?(\d\d?)일날?`), func(c clock, g []string) (period, grain) { return c.dayOfMonth(number(g[0])) }},
	}
})

// stepsBack counts for groups that run from the farthest past to the nearest:
// the last group is one step back, and none is the present.
func stepsBack(groups []string) int {
	for i, group := range groups {
		if group != "" {
			return len(groups) - i
		}
	}
	return 0
}

// koreanLength reads the groups of koreanSpan.
func koreanLength(g []string) (n int, unit string) {
	switch {
	case g[2] != "":
		return [...]int{1, 2, 3, 4, 5, 6, 10, 15}[position("하루 이틀 사흘 나흘 닷새 엿새 열흘 보름", g[2])], "일"
	case g[0] == "반":
		return max(unitDays(g[1])/2, 1), "일"
	case g[0] == "십":
		return 10, g[1]
	}
	native, sino := position("한 두 세 네 다섯 여섯", g[0]), position("일 이 삼 사 오 육 칠", g[0])
	return cmp.Or(number(g[0]), native+1, sino+1, position("_ _ 석 넉", g[0])+1), g[1]
}

func koreanThird(p period, part string) period {
	switch {
	case part == "" || p.to-p.from > 31 || p == period{}:
		return p
	case strings.HasPrefix(part, "초"):
		return p.third(0)
	case strings.HasPrefix(part, "중"):
		return p.third(1)
	}
	return p.third(2)
}
