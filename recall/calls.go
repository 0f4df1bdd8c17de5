package recall

import (
	"github.com/klauspost/compress/snappy"
	"github.com/tidwall/gjson"

	"soloflow.invalid/soloflow.git/recall/logs"
)

// encodeCalls writes each call as a list, since names would double the size.
func encodeCalls(turn logs.Turn) []byte {
	list := make([][]any, len(turn.Calls))
	for i, c := range turn.Calls {
		list[i] = []any{c.Start - turn.Start, c.End - c.Start, c.Kind, c.Tool, c.Input, c.OK, c.Failure, c.Pending}
		if c.Failure == "" && c.Pending == "" {
			list[i] = list[i][:6]
		}
	}
	return snappy.Encode(nil, []byte(encode(list)))
}

func decodeCalls(packed []byte, start logs.Millis) (calls []logs.Call, err error) {
	text, err := snappy.Decode(nil, packed)
	gjson.ParseBytes(text).ForEach(func(_, list gjson.Result) bool {
		var f [8]gjson.Result
		list.ForEach(func(i, field gjson.Result) bool {
			f[i.Int()] = field
			return true
		})
		began := start + logs.Millis(f[0].Int())
		calls = append(calls, logs.Call{
			Start: began, End: began + logs.Millis(f[1].Int()), Kind: logs.Kind(f[2].Str), Tool: f[3].Str,
			Input: f[4].Str, OK: f[5].Bool(), Failure: f[6].Str, Pending: f[7].Str,
		})
		return true
	})
	return calls, err
}
