// Package config reads config.yaml from the data folder. No file is needed,
// and a mistake in one is an error: a guess could grant more than was meant.
package config

// Config is what config.yaml holds.
type Config struct {
	Recall Recall `yaml:"recall"`
	// Providers are commands that a step's context can name.
	Providers map[string]string `yaml:"context_providers"`
}

// Recall says which logs are indexed.
type Recall struct {
	// Folders adds, for each agent, folders laid out like that agent's own.
	Folders map[string][]string `yaml:"folders"`
	// Exclude lists project folders, project names and session ids to keep out.
	Exclude []string `yaml:"exclude"`
}
