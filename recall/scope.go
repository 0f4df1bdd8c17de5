package recall

import (
	"math"
	"time"

	"soloflow.invalid/soloflow.git/recall/logs"
	"soloflow.invalid/soloflow.git/recall/question"
)

// period holds times from from, up to but without to, in Unix milliseconds.
type period struct{ from, to int64 }

var always = period{math.MinInt64, math.MaxInt64}

func days(first, last time.Time) period {
	return period{question.DayStart(first, 0).UnixMilli(), question.DayStart(last, 1).UnixMilli()}
}

func lastDays(n int, now time.Time) period { return days(question.DayStart(now, 1-n), now) }

func (p period) dates(zone *time.Location) *Dates {
	if p.from == always.from {
		return nil
	}
	return &Dates{time.UnixMilli(p.from).In(zone).Format(time.DateOnly), time.UnixMilli(p.to - 1).In(zone).Format(time.DateOnly)}
}

// scope is the part of the index that a question is about.
type scope struct {
	period
	asked, agent, project string // asked is the question itself
	now                   time.Time
	caps                  caps
}

// These conditions take [scope.args].
const (
	turnInScope    = "started >= ?1 AND started < ?2"
	sessionInScope = "opening != '' AND ?3 IN ('', agent) AND (?4 = '' OR project = ?4 COLLATE NOCASE)"
)

func (sc scope) args(more ...any) []any {
	return append([]any{sc.from, sc.to, sc.agent, sc.project}, more...)
}

// moment returns a time as answers give it.
func moment(at logs.Millis, zone *time.Location) time.Time {
	return at.Time().In(zone).Truncate(time.Second)
}
