package engine

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"soloflow.invalid/soloflow.git/engine/flow"
	"soloflow.invalid/soloflow.git/internal/document"
	"soloflow.invalid/soloflow.git/internal/redact"
)

// Workflow is a stored workflow. It is lent to callbacks for reading, and must not be kept.
type Workflow struct {
	*flow.Workflow
	ID, Dir              string
	CreatedAt, UpdatedAt time.Time

	number       int64
	revision     int64
	planRevision int64
	spanCount    int
	secrets      *strings.Replacer // made on first use
}

// Mask hides secrets in text that is about to be shown or logged. A password
// has no shape, so those of the inputs and required variables are known by their names.
func (w *Workflow) Mask(text string) string {
	if text == "" {
		return ""
	}
	return redact.Text(w.knownSecrets().Replace(text))
}

// MaskJSON is Mask for a JSON value.
func (w *Workflow) MaskJSON(value json.RawMessage) json.RawMessage {
	if value == nil {
		return nil
	}
	text := string(value)
	if replaced := w.knownSecrets().Replace(text); replaced != text {
		if value = json.RawMessage(replaced); !json.Valid(value) { // the secret was a number
			value = document.Quote(replaced)
		}
	}
	return redact.JSON(value)
}

func isSecret(name, value string) bool {
	const shortest = 6 // anything shorter would be found everywhere
	return len(value) >= shortest && redact.Text(name+"="+string(document.Quote(value))) == name+`="`+redact.Mask+`"`
}

// escaped returns a value as it stands inside a JSON string.
func escaped(value string) string {
	quoted := document.Quote(value)
	return string(quoted[1 : len(quoted)-1])
}

// namedSecrets returns those that this process can know.
func (w *Workflow) namedSecrets() (values []string) {
	for name, value := range w.Plan.Inputs {
		if text := document.Text(value); isSecret(name, text) {
			values = append(values, text)
		}
	}
	for _, name := range w.Plan.RequiresEnv {
		if value := os.Getenv(name); isSecret(name, value) {
			values = append(values, value)
		}
	}
	return values
}

const secretSeparator = "\x00"

func (w *Workflow) knownSecrets() *strings.Replacer {
	if w.secrets == nil {
		var pairs []string
		for _, value := range slices.Concat(w.namedSecrets(), strings.Split(w.Secrets, secretSeparator)[1:]) {
			pairs = append(pairs, value, redact.Mask, escaped(value), redact.Mask)
		}
		w.secrets = strings.NewReplacer(pairs...)
	}
	return w.secrets
}

// noteSecrets keeps the secrets that steps have printed. Those are stored now
// anyway, and a process with another environment could not recognise them.
func (w *Workflow) noteSecrets(steps []*flow.Step) {
	for _, value := range w.namedSecrets() {
		printed := func(s *flow.Step) bool {
			return bytes.Contains(s.Output, []byte(escaped(value))) || strings.Contains(s.Stderr, value) || strings.Contains(s.Error, value)
		}
		if !slices.Contains(strings.Split(w.Secrets, secretSeparator), value) && slices.ContainsFunc(steps, printed) {
			w.Secrets += secretSeparator + value
		}
	}
}

// MissingVariable returns the first variable that the definition requires and this process lacks, or "".
func (w *Workflow) MissingVariable() string {
	for _, name := range w.Plan.RequiresEnv {
		if os.Getenv(name) == "" {
			return name
		}
	}
	return ""
}
