package sqlite

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
)

// Scrub leaves no byte of a deleted row in the files, for the tables whose names
// start with prefix and for their indexes. Other writers wait a turn at most.
//
// secure_delete zeroes a row where it is. But when SQLite rearranges a page it
// leaves the old bytes in the page's unused middle, so a row that ever moved has
// copies there. Scrub zeroes that part of each page, and then empties the log.
func (db *DB) Scrub(ctx context.Context, prefix string) error {
	s := scrubber{finished: map[string]bool{}}
	err := db.WriteInTurns(ctx, func(tx *Tx, hasTime func() bool) (bool, error) { return s.turn(tx, prefix, hasTime) })
	if err != nil {
		return err
	}
	return db.emptyLog(ctx)
}

// Compact rewrites the file, which gives its free space back and does all that
// [DB.Scrub] does. Other writers wait until it is done.
func (db *DB) Compact(ctx context.Context) error {
	if err := db.Maintain(ctx, "VACUUM"); err != nil {
		return err
	}
	return db.emptyLog(ctx)
}

// emptyLog truncates the write-ahead log, which has older versions of pages.
func (db *DB) emptyLog(ctx context.Context) error {
	return db.with(ctx, db.writer, func(tx *Tx) error {
		return whileBusy(ctx, func() error {
			var blocked bool
			// The first does most of the copying, and holds up no writer.
			for _, checkpoint := range []string{"PRAGMA wal_checkpoint(PASSIVE)", "PRAGMA wal_checkpoint(TRUNCATE)"} {
				if err := tx.Row(checkpoint).Scan(&blocked, new(int), new(int)); err != nil {
					return err
				}
			}
			if blocked {
				return errBusy
			}
			return nil
		})
	})
}

var errTurnOver = errors.New("the turn is over")

// scrubber walks b-trees from their roots, anew in each turn.
//
// Between turns another writer can give a page's bytes another number, so a
// number cannot say what is done. But that always changes the page's parent. So
// leaves are skipped only under a parent that is, byte for byte, as it was when they
// were scrubbed, and the job is done when one turn gets through every tree.
type scrubber struct {
	tx       *Tx
	hasTime  func() bool
	finished map[string]bool // the parents of leaves
}

func (s *scrubber) turn(tx *Tx, prefix string, hasTime func() bool) (done bool, err error) {
	s.tx, s.hasTime = tx, hasTime
	roots, err := Column[uint32](tx, "SELECT rootpage FROM sqlite_schema WHERE rootpage > 0 AND instr(tbl_name, ?) = 1", prefix)
	for i := 0; i < len(roots) && err == nil; i++ {
		_, err = s.scrub(roots[i], 0)
	}
	if errors.Is(err, errTurnOver) {
		return false, nil
	}
	return true, err
}

func (s *scrubber) scrub(number uint32, depth int) (isLeaf bool, err error) {
	const maxDepth = 20 // SQLite's own limit
	var p page
	if err := s.tx.Row("SELECT data FROM sqlite_dbpage WHERE pgno = ?", number).Scan((*[]byte)(&p)); err != nil {
		return false, err
	}
	unused, children, ok := p.parse()
	if !ok || depth > maxDepth {
		return false, fmt.Errorf("page %d: %w", number, errMalformed)
	}
	if bytes.Count(unused, []byte{0}) < len(unused) {
		clear(unused)
		if err := s.tx.Exec("UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?", []byte(p), number); err != nil {
			return false, err
		}
	}
	if len(children) == 0 || s.finished[string(p)] {
		return len(children) == 0, nil
	}
	var hasLeaves bool
	for _, child := range children {
		if hasLeaves, err = s.scrub(child, depth+1); err != nil {
			return false, err
		}
	}
	if hasLeaves {
		if s.finished[string(p)] = true; !s.hasTime() {
			return false, errTurnOver
		}
	}
	return false, nil
}

// page is a b-tree page other than the first: see "B-tree Pages" in SQLite's file format.
type page []byte

// parse returns the space between the pointers and the cells, and the pages below.
// It is not ok unless every cell lies beyond that space.
func (p page) parse() (unused []byte, children []uint32, ok bool) {
	const interiorIndex, interiorTable, leafIndex, leafTable = 2, 5, 10, 13
	short := func(at int) int { return int(binary.BigEndian.Uint16(p[at:])) }
	kind, cells, content, pointers := p[0], short(3), short(5), 8
	interior := kind == interiorIndex || kind == interiorTable
	if interior {
		pointers, children = 12, []uint32{binary.BigEndian.Uint32(p[8:])}
	}
	if content == 0 {
		content = 1 << 16
	}
	start := pointers + 2*cells
	if !interior && kind != leafIndex && kind != leafTable || start > content || content > len(p) {
		return nil, nil, false
	}
	for pointer := pointers; pointer < start; pointer += 2 {
		cell := short(pointer)
		if cell < content || cell+4 > len(p) {
			return nil, nil, false
		}
		if interior {
			children = append(children, binary.BigEndian.Uint32(p[cell:]))
		}
	}
	return p[start:content], children, true
}
