package sqlite

import "context"

// Scrub rewrites the file, so that no byte of a deleted row is left. Even with
// secure_delete, a row that once moved between pages leaves a copy behind, and
// the write-ahead log has more. Other writers wait meanwhile.
func (db *DB) Scrub(ctx context.Context) error {
	if err := db.Maintain(ctx, "VACUUM"); err != nil {
		return err
	}
	return db.with(ctx, db.writer, func(tx *Tx) error {
		return whileBusy(ctx, func() error {
			var blocked bool
			if err := tx.Row("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&blocked, new(int), new(int)); err != nil || !blocked {
				return err
			}
			return errBusy
		})
	})
}
