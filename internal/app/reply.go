package app

import (
	"bytes"
	"encoding/json"

	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/internal/redact"
)

// MaxReply is the size, in bytes, that a tool's reply stays under.
const MaxReply = 20_000

// Refusal is the JSON of a call that was refused.
type Refusal struct {
	Success bool   `json:"success"`
	Error   string `json:"error"`
	Hint    string `json:"hint"`
}

// Refuse returns what a front end shows for err.
func Refuse(err error) Refusal {
	hint := fault.HintOf(err)
	if hint == "" {
		hint = "run `soloflow-mcp doctor` if this keeps happening"
	}
	return Refusal{Error: redact.Text(err.Error()), Hint: redact.Text(hint)}
}

// JSON encodes a result, which must be a struct, as one line that opens with
// "success". Every front end sends these bytes.
func JSON(result any) ([]byte, error) {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		return nil, err
	}
	object := bytes.TrimSpace(buf.Bytes())
	switch {
	case bytes.HasPrefix(object, []byte(`{"success":`)):
		return object, nil
	case len(object) == len("{}"):
		return []byte(`{"success":true}`), nil
	}
	return append([]byte(`{"success":true,`), object[1:]...), nil
}
