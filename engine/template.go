package engine

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/natefinch/atomic"

	"soloflow.invalid/soloflow.git/engine/def"
	"soloflow.invalid/soloflow.git/internal/document"
	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/internal/redact"
)

// Template is a definition in a file.
type Template struct {
	def.Definition
	File   document.File
	Digest string // of the exact text
}

// ReadTemplate reads a YAML or JSON file. Without a name of its own, it takes the file's.
func ReadTemplate(path string) (t Template, err error) {
	if t.File, err = document.Open(path); err != nil {
		return t, err
	}
	t.Definition, err = def.Parse(t.File)
	digest := sha256.Sum256(t.File.Text)
	t.Name, t.Digest = cmp.Or(t.Name, stem(path)), hex.EncodeToString(digest[:])
	return t, err
}

// Plan compiles the template with inputs in place of its defaults.
func (t Template) Plan(inputs map[string]json.RawMessage) (*def.Plan, error) {
	d, err := t.WithInputs(inputs)
	if err != nil {
		return nil, err
	}
	plan, err := def.Compile(d)
	return plan, t.File.Locate(err)
}

// Library is the folders that hold templates. An earlier one hides a later one's of the same name.
type Library []string

// Entry is a template that a [Library] holds.
type Entry struct{ Name, Path string }

// Entries are the templates of a [Library], one for each name.
type Entries []Entry

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Entries lists the templates without reading them.
func (l Library) Entries() (entries Entries) {
	seen := map[string]bool{}
	for _, dir := range l {
		files, _ := os.ReadDir(dir) // most folders have none
		for _, file := range files {
			name := stem(file.Name())
			known := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(file.Name())))
			if known && !strings.HasPrefix(file.Name(), ".") && !seen[strings.ToLower(name)] {
				seen[strings.ToLower(name)] = true
				entries = append(entries, Entry{name, filepath.Join(dir, file.Name())})
			}
		}
	}
	return entries
}

// Path returns the file that a template's name leads to, or "".
func (entries Entries) Path(name string) string {
	for _, entry := range entries {
		if strings.EqualFold(entry.Name, name) || strings.EqualFold(filepath.Base(entry.Path), name) {
			return entry.Path
		}
	}
	return ""
}

// Find reads the template with that name.
func (l Library) Find(name string) (Template, error) {
	entries := l.Entries()
	if path := entries.Path(name); path != "" {
		return ReadTemplate(path)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return Template{}, fault.New(fault.NotFound, "there is no template %q in %s", name, strings.Join(l, " or ")).
		WithHint("%s", fault.Suggest(name, names))
}

// CheckFree refuses a name that could not be a file's, or that a template has
// already: people run a template by its name, trusting the text that they know.
func (l Library) CheckFree(name string) error {
	if len(name) > 100 || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }) {
		return fault.New(fault.Invalid, "%.100q cannot name a template", name).WithHint("use up to 100 letters, digits, - and _")
	}
	if path := l.Entries().Path(name); path != "" {
		return fault.New(fault.Conflict, "there is a template %q already", name).WithHint("choose another name, or edit or delete %s", path)
	}
	return nil
}

// SaveTemplate writes d into dir as YAML. Inputs that are secrets lose their values.
func SaveTemplate(dir, name string, d def.Definition) (path string, err error) {
	d.Inputs = maps.Clone(d.Inputs)
	for input, value := range d.Inputs {
		if text := document.Text(value); isSecret(input, text) || redact.Text(text) != text {
			d.Inputs[input] = json.RawMessage("null")
		}
	}
	text, err := document.YAML(d)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, name+".yaml")
	return path, atomic.WriteFile(path, bytes.NewReader(text))
}
