package memory

import (
	"math"
	"time"
)

const (
	// fadedBelow is the retention under which a memory leaves briefs.
	fadedBelow = 0.1

	// Stabilities, in days. An unused note fades after 32 days, a fact after 207.
	noteStability = 14
	factStability = 90
	maxStability  = 3650

	// A use multiplies stability by 1 + leastGain when the memory is fresh,
	// and by up to 1 + leastGain + spacingGain as it fades.
	leastGain   = 0.02
	spacingGain = 2

	day = 24 * time.Hour
)

// Curve is Ebbinghaus's forgetting curve for one memory.
type Curve struct {
	Base      float64   // the retention at UsedAt, in (0, 1]
	Stability float64   // the days that retention takes to fall by a factor of e
	UsedAt    time.Time // when the memory was last written or used
}

// Retention returns base × e^(−t/stability). A clock that has been set back
// makes t zero, never negative.
func (c Curve) Retention(now time.Time) float64 {
	days := max(now.Sub(c.UsedAt), 0).Hours() / 24
	return c.Base * math.Exp(-days/c.Stability)
}

// used returns the curve after a use. Spaced uses count for far more than a
// burst, as they do for people.
func (c Curve) used(now time.Time) Curve {
	gain := leastGain + spacingGain*(1-c.Retention(now))
	return Curve{Base: 1, Stability: min(c.Stability*(1+gain), maxStability), UsedAt: now}
}

// fadesAt returns when retention reaches [fadedBelow].
func (c Curve) fadesAt() time.Time {
	days := c.Stability * max(math.Log(c.Base/fadedBelow), 0)
	return c.UsedAt.Add(time.Duration(days * float64(day)))
}
