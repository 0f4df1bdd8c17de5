package sqlite

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// churn changes a table and its index at random. Each version of a row has a number of its own.
type churn struct {
	*rand.Rand
	t    *testing.T
	db   *DB
	live map[int]int // the version, by row
	made int
}

func newChurn(t *testing.T, seed uint64) *churn {
	c := &churn{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, db: open(t, t.TempDir()), live: map[int]int{}}
	exec(t, c.db, "CREATE TABLE t (id INTEGER PRIMARY KEY, text); CREATE INDEX t_by_text ON t (text)")
	return c
}

func (c *churn) change(tx *Tx, times int) (err error) {
	for ; times > 0 && err == nil; times-- {
		id := c.IntN(4000)
		if c.IntN(3) == 0 {
			delete(c.live, id)
			err = tx.Exec("DELETE FROM t WHERE id = ?", id)
			continue
		}
		c.made++
		c.live[id] = c.made
		err = tx.Exec("REPLACE INTO t VALUES (?, ?)", id, fmt.Sprint(c.IntN(1e6), strings.Repeat(fmt.Sprintf("<%07d>", c.made), 1+c.IntN(1<<c.IntN(10)))))
	}
	return err
}

func (c *churn) write(f func(*Tx) error) {
	c.t.Helper()
	if err := c.db.Write(c.t.Context(), f); err != nil {
		c.t.Fatal(err)
	}
}

// gone returns the versions that no row has any more.
func (c *churn) gone() map[string]bool {
	gone := map[string]bool{}
	for version := 1; version <= c.made; version++ {
		gone[fmt.Sprintf("<%07d>", version)] = true
	}
	for _, version := range c.live {
		delete(gone, fmt.Sprintf("<%07d>", version))
	}
	return gone
}

// traces counts the places in the files that hold one of those versions.
func (c *churn) traces(gone map[string]bool) (n int) {
	c.t.Helper()
	if err := c.db.emptyLog(c.t.Context()); err != nil {
		c.t.Fatal(err)
	}
	data, err := os.ReadFile(c.db.Path())
	if err != nil {
		c.t.Fatal(err)
	}
	for _, version := range regexp.MustCompile(`<\d{7}>`).FindAll(data, -1) {
		if gone[string(version)] {
			n++
		}
	}
	return n
}

func (c *churn) expectIntact() {
	c.t.Helper()
	c.write(func(tx *Tx) error {
		var verdict string
		var rows int
		err := errors.Join(tx.Row("PRAGMA integrity_check").Scan(&verdict), tx.Row("SELECT count(*) FROM t").Scan(&rows))
		if verdict != "ok" || rows != len(c.live) {
			c.t.Errorf("%s, with %d rows of %d", verdict, rows, len(c.live))
		}
		return err
	})
}

func TestScrubAndCompactLeaveNoTraceOfDeletedRows(t *testing.T) {
	t.Parallel()
	for seed, erase := range []func(*DB) error{
		func(db *DB) error { return db.Scrub(t.Context(), "t") },
		func(db *DB) error { return db.Compact(t.Context()) },
	} {
		c := newChurn(t, uint64(seed))
		c.write(func(tx *Tx) error { return c.change(tx, 8000) })
		if c.traces(c.gone()) == 0 {
			t.Fatal("secure_delete left nothing, so there is nothing to test")
		}
		if err := erase(c.db); err != nil {
			t.Fatal(err)
		}
		if log, err := os.Stat(c.db.Path() + "-wal"); err != nil || log.Size() > 0 {
			t.Errorf("the log is not empty (%v)", err)
		}
		if n := c.traces(c.gone()); n > 0 {
			t.Errorf("%d traces are left", n)
		}
		c.expectIntact()
	}
}

// Each turn is as short as can be, and another writer rearranges pages after most of them.
func TestScrubMissesNothingThatMovesBetweenTurns(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		c, s := newChurn(t, seed), scrubber{finished: map[string]bool{}}
		c.write(func(tx *Tx) error { return c.change(tx, 6000) })
		gone := c.gone()
		for turns, done := 0, false; !done; turns++ {
			c.write(func(tx *Tx) (err error) {
				if done, err = s.turn(tx, "t", func() bool { return false }); err != nil || done || turns > 40 {
					return err
				}
				return c.change(tx, 30)
			})
		}
		if n := c.traces(gone); n > 0 {
			t.Errorf("seed %d: %d traces are left", seed, n)
		}
		c.expectIntact()
	}
}

func TestScrubLeavesADamagedPageAlone(t *testing.T) {
	t.Parallel()
	db := open(t, t.TempDir())
	exec(t, db, "CREATE TABLE t (n); INSERT INTO t VALUES ('precious')")
	const root = "pgno = (SELECT rootpage FROM sqlite_schema WHERE name = 't')"
	// Its header now says that the cells begin at the page's end.
	exec(t, db, "UPDATE sqlite_dbpage SET data = unhex(hex(substr(data, 1, 5)) || '1000' || hex(substr(data, 8))) WHERE "+root)
	if err := db.Scrub(t.Context(), "t"); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
	var data []byte
	err := db.Read(t.Context(), func(tx *Tx) error { return tx.Row("SELECT data FROM sqlite_dbpage WHERE " + root).Scan(&data) })
	if err != nil || !bytes.Contains(data, []byte("precious")) {
		t.Errorf("the row is gone (%v)", err)
	}
}

func FuzzPage(f *testing.F) {
	f.Add([]byte{13, 0, 0, 0, 1, 1, 0xf0, 0, 1, 0xf0})
	f.Add([]byte{5, 0, 0, 0, 1, 1, 0xf0, 0, 0, 0, 0, 7, 1, 0xfd})
	f.Fuzz(func(t *testing.T, head []byte) {
		p := make(page, 512)
		copy(p, head)
		unused, children, ok := p.parse()
		clear(unused)
		if _, after, stillOK := p.parse(); ok != stillOK || !slices.Equal(children, after) {
			t.Error("clearing the unused part changed the page")
		}
	})
}
