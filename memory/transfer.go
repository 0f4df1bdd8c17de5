package memory

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/internal/sqlite"
)

// The limits of an import, in bytes.
const (
	maxLine   = 1 << 20
	maxImport = 512 << 20
)

// Export writes a project's memories and the global ones as JSON Lines, which
// name no folder and so can be imported anywhere. With everyProject it writes
// all memories, each with its project. It returns how many it left out.
func (s *Store) Export(ctx context.Context, w io.Writer, project string, everyProject bool) (leftOut int, err error) {
	buffered := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	err = s.db.Read(ctx, func(tx *sqlite.Tx) error {
		err := tx.Row(`SELECT coalesce(sum(size), 0) FROM memory_projects WHERE NOT ? AND root NOT IN (?, '')`, everyProject, project).Scan(&leftOut)
		if err != nil {
			return err
		}
		return tx.Each(selectMemories+`WHERE ? OR root IN (?, '') ORDER BY root, id`, []any{everyProject, project}, func(row sqlite.Scanner) error {
			var m Memory
			if err := row.Scan(m.fields()...); err != nil {
				return err
			}
			l := m.line()
			if !everyProject {
				l.Project = ""
			}
			return encoder.Encode(l)
		})
	})
	return leftOut, errors.Join(err, buffered.Flush())
}

// Imported counts the lines of an import.
type Imported struct {
	Lines    int `json:"imported"`
	Replaced int `json:"replaced"` // of those, the ones whose key was taken
}

// Import stores JSON Lines, each in place of the memory that has its key. It
// stores nothing unless every line is good. So that other processes can go on
// writing, it commits in parts: one that is cut short can be repeated.
func (s *Store) Import(ctx context.Context, r io.Reader, project string, now time.Time) (done Imported, err error) {
	memories, err := readLines(r, project, now)
	if err != nil {
		return done, err
	}
	var written Imported // by the turn that is under way too
	err = s.db.WriteInTurns(ctx, func(tx *sqlite.Tx, hasTime func() bool) (bool, error) {
		for done = written; written.Lines < len(memories) && (written == done || hasTime()); written.Lines++ {
			m := &memories[written.Lines]
			old, err := byKey(tx, m.Project, m.Key)
			if err != nil {
				return false, err
			}
			if old != nil {
				written.Replaced++
			}
			if err := put(tx, m, old); err != nil {
				return false, err
			}
		}
		return written.Lines == len(memories), nil
	})
	if err != nil {
		return done, fmt.Errorf("stored at least %d of %d memories, and importing again stores the rest: %w", done.Lines, len(memories), err)
	}
	return written, nil
}

// readLines returns the memories in r, with those of each thread together:
// FTS5 starts a new segment whenever an address is lower than the one before.
func readLines(r io.Reader, project string, now time.Time) ([]Memory, error) {
	type place struct{ project, name string }
	var (
		threads      [][]Memory
		threadOfName = map[place]int{}
		threadOfKey  = map[place]int{}
		fields       = lineFields()
		number       int
		size         int
	)
	refuse := func(err error) error {
		return fault.New(fault.Invalid, "line %d: %w; nothing was imported", number, err).WithHint("%s", fault.HintOf(err))
	}
	scanner := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, maxLine)
	for scanner.Scan() {
		number++
		if size += len(scanner.Bytes()) + 1; size > maxImport {
			return nil, refuse(fault.New(fault.Invalid, "an import holds up to %d MB", maxImport>>20).WithHint("split the file"))
		}
		raw := bytes.TrimSpace(scanner.Bytes())
		if len(raw) == 0 {
			continue
		}
		l, err := decodeLine(raw, fields)
		if err != nil {
			return nil, refuse(err)
		}
		m, err := l.memory(project, now)
		if err != nil {
			return nil, refuse(err)
		}
		thread, known := threadOfName[place{m.Project, m.Thread}]
		// A later line supersedes an earlier one, so it must not be moved before it.
		if earlier, repeated := threadOfKey[place{m.Project, m.Key}]; !known || m.Thread == "" || repeated && earlier > thread {
			thread, threads = len(threads), append(threads, nil)
			threadOfName[place{m.Project, m.Thread}] = thread
		}
		threadOfKey[place{m.Project, m.Key}] = thread
		threads[thread] = append(threads[thread], m)
	}
	if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		number++
		return nil, refuse(fault.New(fault.Invalid, "a line holds up to %d MB", maxLine>>20).WithHint(lineHint))
	} else if err != nil {
		return nil, fault.New(fault.Invalid, "cannot read the import: %w", err).WithHint("give a file of JSON Lines")
	}
	return slices.Concat(threads...), nil
}
