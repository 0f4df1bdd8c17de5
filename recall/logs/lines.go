package logs

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"hash/crc32"
	"io"
	"math"
	"os"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
)

// lineReader understands one agent's JSON Lines. It is saved as JSON between readings.
type lineReader interface {
	record(node)
	state() *transcript
}

func (t *transcript) state() *transcript { return t }

// cursor is the content of [Log.Cursor].
type cursor struct {
	Revision    int
	Path        int64 // hashed
	Offset      int64
	Fingerprint uint32
	Reader      json.RawMessage
}

// readLines feeds r the lines that are new since from, up to the size that the
// source's stamp stands for.
func readLines(ctx context.Context, s Source, from Bookmark, r lineReader) (*Log, error) {
	file, err := os.Open(s.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	t := r.state()

	if strings.HasSuffix(s.Path, ".zst") {
		plain, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true))
		if err != nil {
			return nil, err
		}
		defer plain.Close()
		_, err = feed(ctx, plain, r)
		return &t.Log, err
	}

	var at cursor
	_ = json.Unmarshal(from.Cursor, &at) // without one, the reading starts over
	if at.Path != Hash(s.Path) && at.Offset > s.Size {
		return &Log{}, nil // a stale copy of a log that is gone, with nothing to add
	}
	// A file that changed without growing was rewritten.
	if at.Revision != revision || at.Offset >= s.Size || at.Fingerprint != fingerprint(file, at.Offset) {
		at = cursor{Revision: revision}
	} else if err := json.Unmarshal(at.Reader, r); err != nil {
		return nil, err
	}
	if t.Open {
		t.Kept, t.Turns = t.Kept-1, []Turn{from.Last}
	}
	n, err := feed(ctx, io.NewSectionReader(file, at.Offset, s.Size-at.Offset), r)
	if err != nil {
		return nil, err
	}
	log := t.Log
	t.Kept = t.count()
	at.Path, at.Offset = Hash(s.Path), at.Offset+n
	at.Fingerprint = fingerprint(file, at.Offset)
	if at.Reader, err = json.Marshal(r); err != nil {
		return nil, err
	}
	log.Cursor, err = json.Marshal(at)
	return &log, err
}

// fingerprint samples both ends of the first n bytes.
func fingerprint(file io.ReaderAt, n int64) uint32 {
	sample := make([]byte, min(n, 4<<10))
	var sum uint32
	for _, offset := range []int64{0, n - int64(len(sample))} {
		read, _ := file.ReadAt(sample, offset) // a short read gives another sum, as it should
		sum = crc32.Update(sum, crc32.IEEETable, sample[:read])
	}
	return sum
}

var buffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

// feed gives r each line, and returns how many bytes that took. A last line
// that is still being written is left for next time.
func feed(ctx context.Context, in io.Reader, r lineReader) (consumed int64, err error) {
	buffer := buffers.Get().(*[256 << 10]byte)
	defer buffers.Put(buffer)
	lines := bufio.NewScanner(in)
	lines.Buffer(buffer[:], math.MaxInt)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		n := bytes.IndexByte(data, '\n') + 1
		if n == 0 && atEOF && gjson.ValidBytes(trimLine(data)) {
			n = len(data)
		}
		if n == 0 {
			return 0, nil, ctx.Err()
		}
		consumed += int64(n)
		return n, data[:n], nil
	})
	var o outline
	for lines.Scan() {
		line := trimLine(lines.Bytes())
		if record, ok := o.parse(line); ok && record.opens('{') {
			r.record(record)
		} else if len(line) > 0 {
			r.state().Skipped++
		}
	}
	return consumed, lines.Err()
}

// trimLine also drops a byte order mark, and the zeros that a crash can leave.
func trimLine(line []byte) []byte {
	return bytes.Trim(bytes.TrimPrefix(line, []byte("\uFEFF")), " \t\r\n\x00")
}
