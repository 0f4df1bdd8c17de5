package sqlite

import "cmp"

// MergeWords does about so many pages of the merging that is due in an FTS5 table,
// and reports whether any was. A negative count begins a merge of everything.
func (tx *Tx) MergeWords(table string, pages int) (merged bool, err error) {
	var before int
	err = cmp.Or(
		tx.Row("SELECT total_changes()").Scan(&before),
		tx.Exec("INSERT INTO "+table+" ("+table+", rank) VALUES ('merge', ?)", pages),
		tx.Row("SELECT total_changes() - ? > 1", before).Scan(&merged))
	return merged, err
}
