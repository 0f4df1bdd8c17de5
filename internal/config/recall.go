package config

// Recall says which logs are indexed.
type Recall struct {
	// Folders adds, for each agent, folders laid out like that agent's own.
	Folders map[string][]string `json:"folders"`
	// Exclude lists project folders, project names and session ids to keep out.
	Exclude []string `json:"exclude"`
}
