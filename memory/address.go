package memory

import (
	"database/sql"
	"errors"

	"soloflow.invalid/soloflow.git/internal/sqlite"
)

// address is the id of a memory's row and of its words in the index. From the
// top, its bits hold the project, whether it is an outcome, the thread, and the
// position in the thread. So a project is a range that the index can seek to,
// and a search knows every hit's thread and neighbours without reading a row.
type address int64

const (
	positionBits = 14
	threadBits   = 28

	lastPosition address = 1<<positionBits - 1
	outcomeBit   address = 1 << (positionBits + threadBits)
	projectShift         = positionBits + threadBits + 1
)

func (a address) thread() address { return a >> positionBits }

// position counts from 1. A memory that has no thread is alone at position 0.
func (a address) position() address { return a & lastPosition }

func (a address) isOutcome() bool { return a&outcomeBit != 0 }

func (a address) project() int64 { return int64(a >> projectShift) }

// addressesOf returns the first and the last address of a project.
func addressesOf(project int64) (first, last address) {
	return address(project << projectShift), address((project+1)<<projectShift - 1)
}

// allocate returns the address for a new memory: the next in its thread, or the
// start of a new one. A thread that outgrows its positions goes on as another.
func allocate(tx *sqlite.Tx, project int64, m Memory) (address, error) {
	first, _ := addressesOf(project)
	if m.Runs > 0 {
		first |= outcomeBit
	}
	end := first + outcomeBit

	var last, opening address
	if m.Thread != "" {
		err := tx.Row(`SELECT id FROM memories WHERE project = ? AND thread = ? AND thread != '' AND id >= ? AND id < ?
			ORDER BY id DESC LIMIT 1`, project, m.Thread, first, end).Scan(&last)
		if err == nil && last.position() < lastPosition {
			return last + 1, nil
		}
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return 0, err
		}
		opening = 1
	}
	err := tx.Row(`SELECT coalesce(max(id), ?1) FROM memories WHERE id >= ?1 AND id < ?2`, first, end).Scan(&last)
	return (last.thread()+1)<<positionBits + opening, err
}
