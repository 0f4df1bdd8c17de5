package mine

import (
	"path"
	"slices"
	"strings"

	"soloflow.invalid/soloflow.git/internal/shell"
)

// withFolders returns the calls with each command saying where it ran, if an
// earlier one had left the project's top folder.
func (t Turn) withFolders() []Call {
	if !t.OneShell || !slices.ContainsFunc(t.Calls, func(c Call) bool { return c.Kind == Shell && strings.Contains(c.Arg, "cd ") }) {
		return t.Calls
	}
	t.Calls = slices.Clone(t.Calls)
	folder := "."
	for i, call := range t.Calls {
		if call.Kind != Shell {
			continue
		}
		if folder != "." {
			t.Calls[i].Arg = "cd " + shell.Word(folder) + "\n" + call.Arg
		}
		if !call.Failed && strings.Contains(call.Arg, "cd ") {
			folder = folderAfter(t.Calls[i].Arg, t.Dir)
		}
	}
	return t.Calls
}

// folderAfter returns where in dir a line leaves its shell. Outside dir, or where
// that cannot be told, it is the top: Claude Code goes back there by itself.
func folderAfter(line, dir string) string {
	s, folder := splitter{dir: dir}, "."
	s.list(parse(line), 0)
	for _, args := range calls(s.setup...) {
		if args[0] != "cd" {
			continue
		}
		if len(args) != 2 || path.IsAbs(args[1]) || args[1] == "-" || strings.Contains(args[1], code) {
			return "."
		}
		folder = path.Join(folder, args[1])
	}
	if strings.HasPrefix(folder, "..") {
		return "."
	}
	return folder
}
