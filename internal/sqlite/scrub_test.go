package sqlite

import (
	"bytes"
	"os"
	"testing"
)

func TestScrubRemovesDeletedBytes(t *testing.T) {
	db := open(t, t.TempDir())
	exec(t, db, "CREATE TABLE t (n); INSERT INTO t VALUES ('need' || 'le')")
	exec(t, db, "DELETE FROM t")
	if err := db.Scrub(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, suffix := range []string{"", "-wal"} {
		if data, err := os.ReadFile(db.Path() + suffix); err != nil || bytes.Contains(data, []byte("needle")) {
			t.Errorf("file %q still holds the row (%v)", suffix, err)
		}
	}
}
