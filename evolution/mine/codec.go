package mine

import (
	"embed"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io/fs"
	"runtime/debug"

	"soloflow.invalid/soloflow.git/internal/redact"
)

//go:embed *.go
var sourceFiles embed.FS

// Edition identifies the code that makes and encodes sketches. It comes from the
// package's source and the build's versions, so nobody has to remember to raise it.
func Edition() uint32 {
	build, _ := debug.ReadBuildInfo()
	edition := crc32.ChecksumIEEE(fmt.Append(nil, redact.Version, build))
	names, _ := fs.Glob(sourceFiles, "*") // embedded files can always be read
	for _, name := range names {
		text, _ := sourceFiles.ReadFile(name)
		edition = crc32.Update(edition, crc32.IEEETable, text)
	}
	return edition
}

// Encode returns unmarked sketches in a form that is quick to read back.
func Encode(sketches []*Sketch) []byte {
	body := codec{writing: true, numbers: map[string]int{}}
	list(&body, &sketches, codeSketch)
	head := codec{writing: true}
	list(&head, &body.table, (*codec).text)
	return append(head.out, body.out...)
}

// Decode returns the sketches that this [Edition] encoded. Anything else may make it panic.
func Decode(encoded []byte) (sketches []*Sketch) {
	c := codec{in: string(encoded)}
	list(&c, &c.table, (*codec).text)
	list(&c, &sketches, codeSketch)
	return sketches
}

// codec writes the values that it is shown, or fills them in, so that one
// function for each type does both. Unlike gob or JSON it copies no text when it
// reads, which is what lets a long history be read within a question's time.
type codec struct {
	writing bool
	out     []byte
	in      string

	table   []string       // the shared texts
	numbers map[string]int // their places in it, when writing
	clock   int64
}

func codeSketch(c *codec, sketch **Sketch) {
	if !c.writing {
		*sketch = &Sketch{}
	}
	s := *sketch
	for _, text := range []*string{&s.Session, &s.Project, &s.Dir, &s.Request, &s.words} {
		c.shared(text)
	}
	list(c, &s.Moves, (*codec).move)
}

func (c *codec) move(m *Move) {
	since := m.Start - c.clock
	number(c, &since)
	c.clock += since
	m.Start = c.clock
	number(c, &m.Role)
	c.flag(&m.failed)
	c.flag(&m.paused)
	c.shared((*string)(&m.deed))
}

func (c *codec) call(call *Call) {
	for _, text := range []*string{(*string)(&call.Kind), &call.Tool, &call.Arg, &call.Error} {
		c.text(text)
	}
}

func (c *codec) action(a *action) {
	number(c, &a.class)
	c.flag(&a.source)
	for _, text := range []*string{(*string)(&a.kind), (*string)(&a.risk), &a.key, &a.shape} {
		c.text(text)
	}
	for i := range a.subjects {
		c.text(&a.subjects[i])
	}
}

func list[T any](c *codec, items *[]T, code func(*codec, *T)) {
	n := len(*items)
	if number(c, &n); !c.writing {
		*items = make([]T, n)
	}
	for i := range *items {
		code(c, &(*items)[i])
	}
}

// shared codes a text by its place in the table.
func (c *codec) shared(text *string) {
	var n int
	if c.writing {
		var known bool
		if n, known = c.numbers[*text]; !known {
			n, c.numbers[*text], c.table = len(c.table), len(c.table), append(c.table, *text)
		}
	}
	number(c, &n)
	*text = c.table[n]
}

func (c *codec) text(text *string) {
	n := len(*text)
	if number(c, &n); c.writing {
		c.out = append(c.out, *text...)
	} else {
		*text, c.in = c.in[:n], c.in[n:]
	}
}

func (c *codec) flag(set *bool) {
	n := 0
	if *set {
		n = 1
	}
	number(c, &n)
	*set = n == 1
}

func number[N ~int | ~int64 | ~uint8](c *codec, n *N) {
	if c.writing {
		c.out = binary.AppendUvarint(c.out, uint64(*n))
		return
	}
	var value uint64
	for shift, more := 0, true; more; shift += 7 { // [binary.Uvarint] would need a copy of the string
		value, more, c.in = value|uint64(c.in[0]&0x7f)<<shift, c.in[0] >= 0x80, c.in[1:]
	}
	*n = N(value)
}
