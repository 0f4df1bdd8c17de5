package recall

import (
	"context"
	"slices"

	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/internal/tokenize"
	"soloflow.invalid/soloflow.git/recall/logs"
)

// insertWords makes turns searchable.
func insertWords(tx *sqlite.Tx, rows []*row) error {
	var request, answer, rest []byte
	for _, r := range rows {
		if request, answer, rest = request[:0], answer[:0], rest[:0]; !r.aside {
			request, answer, rest = tokenize.Append(request, r.Request), tokenize.Append(answer, r.Answer), tokenize.Append(rest, r.rest)
		}
		if err := tx.Exec("INSERT INTO turn_words (rowid, request, answer, rest) VALUES (?, ?, ?, ?)", r.id, request, answer, rest); err != nil {
			return err
		}
	}
	return nil
}

// rest returns what is searched beside the request and the answer.
func rest(turn logs.Turn) []string {
	texts := slices.Concat([]string{turn.Notes, turn.Question}, turn.Todos, turn.Files)
	seen := map[string]bool{"": true}
	for _, c := range turn.Calls {
		if c.Kind == logs.Shell && !seen[c.Input] {
			texts, seen[c.Input] = append(texts, c.Input), true
		}
		if !seen[c.Failure] {
			texts, seen[c.Failure] = append(texts, c.Failure), true
		}
	}
	return texts
}

func setTitle(tx *sqlite.Tx, session int64, title string) error {
	if err := tx.Exec("UPDATE sessions SET title = ? WHERE id = ?", title, session); err != nil {
		return err
	}
	return tx.Exec("INSERT OR REPLACE INTO title_words (rowid, title) VALUES (?, ?)", session, tokenize.Text(title))
}

// mergeWords joins the large segments that a backlog left in the full-text
// index. FTS5 would otherwise do so in the middle of some later question. It
// goes in steps, each of which reuses the pages that the one before freed,
// and gives back those that are left.
func (x *Index) mergeWords(ctx context.Context) error {
	for pages, more := -200, true; more; pages = 200 {
		err := x.db.Write(ctx, func(tx *sqlite.Tx) (err error) {
			more, err = tx.MergeWords("turn_words", pages)
			return err
		})
		if err != nil {
			return err
		}
	}
	return x.db.Write(ctx, func(tx *sqlite.Tx) error {
		return tx.Each("PRAGMA incremental_vacuum", nil, func(sqlite.Scanner) error { return nil }) // a row for each page
	})
}
