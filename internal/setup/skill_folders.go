package setup

import (
	"path/filepath"
	"slices"
)

// SkillFolders returns where the clients that are found look for skills, and
// Hermes's folder of plugins if it is among them. With no client, it gives the
// folder that most of them would read.
func (m Machine) SkillFolders() (skills []string, plugins string) {
	for _, c := range m.clients() {
		if !m.found(c) {
			continue
		}
		if !slices.Contains(skills, c.skills) {
			skills = append(skills, c.skills)
		}
		if c.name == "hermes" {
			plugins = filepath.Join(c.dir, "plugins")
		}
	}
	if skills == nil {
		skills = []string{filepath.Join(m.Home, ".agents", "skills")}
	}
	return skills, plugins
}
