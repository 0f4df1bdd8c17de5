package engine

import (
	"time"

	"soloflow.invalid/soloflow.git/engine/def"
	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/trace"
)

func day(t time.Time) string { return t.Format(time.DateOnly) }

func addSpending(tx *sqlite.Tx, now time.Time, u trace.Usage) error {
	if u == (trace.Usage{}) {
		return nil
	}
	return tx.Exec(`
		INSERT INTO spending (day, input_tokens, output_tokens, cost_usd) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT DO UPDATE SET input_tokens = input_tokens + ?2, output_tokens = output_tokens + ?3, cost_usd = cost_usd + ?4`,
		day(now), u.InputTokens, u.OutputTokens, u.CostUSD)
}

// spentToday is read only where a daily budget needs it.
func (e *Engine) spentToday(tx *sqlite.Tx, now time.Time) (u trace.Usage, err error) {
	if e.opts.Policy.DailyBudget == (def.Budget{}) {
		return u, nil
	}
	err = tx.Row("SELECT coalesce(sum(input_tokens), 0), coalesce(sum(output_tokens), 0), total(cost_usd) FROM spending WHERE day = ?", day(now)).
		Scan(&u.InputTokens, &u.OutputTokens, &u.CostUSD)
	return u, err
}
