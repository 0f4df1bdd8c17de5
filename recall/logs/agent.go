package logs

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// revision is raised when a reader learns something, so that logs are read again.
const revision = 1

// Agent is a program whose logs can be read.
type Agent struct {
	Name  string
	Label string // its name for people
	// Variables are those of the environment that move its logs.
	Variables []string
	// Resume is the command that continues a session, less the session's id.
	Resume string

	folders func(home string, getenv func(string) string) []string
	find    func(f *finder, folder string)
	// live returns those of the sessions that the agent is working on now.
	live func(folder string, sessions []string) []string
}

// Agents returns every agent that has a reader.
func Agents() []Agent { return []Agent{claude(), codex(), hermes(), gemini(), opencode()} }

// AgentNamed returns the agent with this name, if it has a reader.
func AgentNamed(name string) (Agent, bool) {
	for _, a := range Agents() {
		if a.Name == name {
			return a, true
		}
	}
	return Agent{}, false
}

// Folder is a place where an agent keeps its logs.
type Folder struct {
	Agent string `json:"agent"`
	Path  string `json:"path"`
}

// Folders returns where to look: each agent's own folders, then its extra ones.
func Folders(home string, getenv func(string) string, extra map[string][]string) []Folder {
	var all []Folder
	for _, a := range Agents() {
		paths := a.folders(home, getenv)
		for _, path := range extra[a.Name] {
			// People name the place where they see the logs, as often as the folder above it.
			if slices.Contains([]string{"projects", "sessions", "state.db"}, filepath.Base(path)) {
				path = filepath.Dir(filepath.Clean(path))
			}
			paths = append(paths, path)
		}
		for _, path := range paths {
			if f := (Folder{a.Name, filepath.Clean(path)}); !slices.Contains(all, f) {
				all = append(all, f)
			}
		}
	}
	return all
}

// Live returns those of the sessions that f's agent is working on now.
func (f Folder) Live(sessions []string) []string {
	if a, _ := AgentNamed(f.Agent); a.live != nil {
		return a.live(f.Path, sessions)
	}
	return nil
}

// Source is one log, or a database of them.
type Source struct {
	Agent string
	// ID stays the same when the log is archived, compressed or copied elsewhere.
	ID       int64
	Path     string
	Size     int64
	Modified time.Time
	// Stamp changes whenever the content may have.
	Stamp int64

	// Read reads a log, from the beginning unless from is still good.
	Read func(ctx context.Context, from Bookmark) (*Log, error)
	// Open is set in place of Read for a database. Its logs can be read until it is closed.
	Open func(ctx context.Context) ([]Source, io.Closer, error)
}

// Bookmark is where a previous reading of a log ended.
type Bookmark struct {
	Cursor []byte
	Last   Turn // the last turn so far, which may go on
}

// Find lists the logs in folders, and the errors that hid any. Of two copies of
// one log it gives the longer.
func Find(folders []Folder) ([]Source, []*fs.PathError) {
	f := finder{index: map[int64]int{}}
	for _, folder := range folders {
		if a, ok := AgentNamed(folder.Agent); ok {
			f.agent = a.Name
			a.find(&f, folder.Path)
		}
	}
	return f.sources, f.problems
}

type finder struct {
	agent    string
	sources  []Source
	index    map[int64]int
	problems []*fs.PathError
}

func (f *finder) note(err error) {
	if problem, ok := errors.AsType[*fs.PathError](err); ok && !errors.Is(err, fs.ErrNotExist) {
		f.problems = append(f.problems, problem)
	}
}

// list visits the files in dir and returns its folders, following links.
func (f *finder) list(dir string, visit func(path, name string)) (folders []string) {
	entries, err := os.ReadDir(dir)
	f.note(err)
	for _, entry := range entries {
		if path := dir + string(filepath.Separator) + entry.Name(); isDir(entry, path) {
			folders = append(folders, path)
		} else {
			visit(path, entry.Name())
		}
	}
	return folders
}

func (f *finder) subfolders(dir string) []string { return f.list(dir, func(_, _ string) {}) }

// walk visits the files in dir and up to depth folders below it.
func (f *finder) walk(dir string, depth int, visit func(path, name string)) {
	for _, folder := range f.list(dir, visit) {
		if depth > 0 {
			f.walk(folder, depth-1, visit)
		}
	}
}

func isDir(entry fs.DirEntry, path string) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// file describes the log at path, if it is a file with something in it. Other
// things that its reading depends on go into its stamp.
func (f *finder) file(path, name string, others ...any) (Source, bool) {
	info, err := os.Stat(path)
	f.note(err)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return Source{}, false
	}
	return Source{
		Agent: f.agent, ID: Hash(f.agent, name), Path: path, Size: info.Size(), Modified: info.ModTime(),
		Stamp: Hash(append(others, int64(revision), info.Size(), info.ModTime().UnixNano())...),
	}, true
}

func (f *finder) add(s Source) {
	switch i, ok := f.index[s.ID]; {
	case !ok:
		f.index[s.ID] = len(f.sources)
		f.sources = append(f.sources, s)
	case s.Size > f.sources[i].Size:
		f.sources[i] = s
	}
}

// moved returns the folder that a variable names, or else the usual one.
func moved(variable string, usual ...string) string { return cmp.Or(variable, filepath.Join(usual...)) }
