package recall

import (
	"slices"

	"soloflow.invalid/soloflow.git/internal/repo"
)

// ProjectID tells a project from the others in an answer. Work in no folder has no name.
type ProjectID struct {
	Name string `json:"name"`
	// Dir is the folder of the repository, if another in the answer has the same name.
	Dir string `json:"dir,omitempty"`
}

// ProjectID returns the project under which an answer counts the session.
func (s *Session) ProjectID() ProjectID { return ProjectID{s.Project, s.ProjectDir} }

// tellApart gives their folders to repositories that share a name. Only those that
// are on this disk count: any other root may be a deleted worktree, or the same
// repository on another machine, and then its name is all there is to go by.
func tellApart(tallies []tally) {
	roots, seen := map[string][]string{}, map[ProjectID]bool{}
	for _, t := range tallies {
		if id := (ProjectID{t.project.Name, t.root}); !seen[id] {
			seen[id], roots[id.Name] = true, append(roots[id.Name], t.root)
		}
	}
	apart := map[string]bool{}
	for _, namesakes := range roots {
		if len(namesakes) > 1 { // which spares most projects a look at the disk
			namesakes = slices.DeleteFunc(namesakes, func(root string) bool { return repo.Checkout(root) != root })
		}
		for _, root := range namesakes {
			apart[root] = len(namesakes) > 1
		}
	}
	for i := range tallies {
		if t := &tallies[i]; apart[t.root] {
			t.project.Dir = t.root
		}
	}
}
