package engine

import (
	"encoding/json"
	"os"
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

func (w *Workflow) knownSecrets() *strings.Replacer {
	if w.secrets != nil {
		return w.secrets
	}
	var pairs []string
	consider := func(name, value string) {
		const shortest = 6 // anything shorter would be found everywhere
		quoted := string(document.Quote(value))
		if len(value) >= shortest && redact.Text(name+"="+quoted) == name+`="`+redact.Mask+`"` {
			pairs = append(pairs, value, redact.Mask, quoted[1:len(quoted)-1], redact.Mask)
		}
	}
	for name, value := range w.Plan.Inputs {
		consider(name, document.Text(value))
	}
	for _, name := range w.Plan.RequiresEnv {
		consider(name, os.Getenv(name))
	}
	w.secrets = strings.NewReplacer(pairs...)
	return w.secrets
}
