package app

import (
	"bytes"

	"soloflow.invalid/soloflow.git/internal/document"
	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/internal/prose"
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
	const most = MaxReply / 16 // an error may quote its input, and escaping can make a byte six
	hint := fault.HintOf(err)
	if hint == "" {
		hint = "run `soloflow-mcp doctor` if this keeps happening"
	}
	return Refusal{Error: prose.Shorten(redact.Text(err.Error()), most), Hint: prose.Shorten(redact.Text(hint), most)}
}

// JSON encodes a result, which must be a struct, as one line that opens with
// "success". Every front end sends these bytes.
func JSON(result any) ([]byte, error) {
	const opening = `{"success":true`
	text, err := document.Append([]byte(opening), result)
	if err != nil {
		return nil, err
	}
	switch object := text[len(opening):]; {
	case bytes.HasPrefix(object, []byte(`{"success":`)):
		return object, nil
	case len(object) == len("{}"):
		return []byte(opening + "}"), nil
	default:
		object[0] = ','
		return text, nil
	}
}
