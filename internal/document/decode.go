package document

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"soloflow.invalid/soloflow.git/internal/fault"
	"soloflow.invalid/soloflow.git/internal/schema"
)

// Decode fills the struct that into points to from valid JSON, by its `json`
// tags. An unknown field is refused, with the nearest known one.
func Decode(object []byte, into any) error {
	return new(decoder).decode(gjson.ParseBytes(object), reflect.ValueOf(into).Elem())
}

// Arguments returns Decode for a tool's arguments. It passes over unknown fields at
// the top, where MCP clients add their own. If careful, it still refuses a misspelt one.
func Arguments[T any](careful bool) func(object []byte) (T, error) {
	d := new(decoder)
	top := d.layoutOf(reflect.TypeFor[T]())
	top.ignores = func(key string) bool { return !careful || !fault.Misspells(key, top.names) }
	return func(object []byte) (arguments T, err error) {
		err = d.decode(gjson.ParseBytes(object), reflect.ValueOf(&arguments).Elem())
		return arguments, err
	}
}

// decoder is safe for concurrent use.
type decoder struct {
	layouts sync.Map // by reflect.Type
}

// layout is the fields of a struct that a document may set.
type layout struct {
	names   []string
	indexes [][]int
	ignores func(unknown string) bool
}

func (d *decoder) layoutOf(t reflect.Type) *layout {
	if known, ok := d.layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{ignores: func(key string) bool { return key == "$schema" }} // for editors
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			l.names, l.indexes = append(l.names, name), append(l.indexes, field.Index)
		}
	}
	d.layouts.Store(t, l)
	return l
}

func (d *decoder) decode(from gjson.Result, to reflect.Value) error {
	if to.Type() == reflect.TypeFor[json.RawMessage]() {
		return decodeRaw(from, to)
	}
	if from.Type == gjson.Null {
		return nil
	}
	var ok bool
	switch to.Kind() {
	case reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return d.decode(from, to.Elem())
	case reflect.Struct, reflect.Map:
		if ok = from.IsObject(); ok {
			return d.members(from, to)
		}
	case reflect.Slice:
		if ok = from.IsArray() || from.Type != gjson.JSON && to.Type().Elem().Kind() == reflect.String; ok {
			return d.elements(from.Array(), to)
		}
	default:
		ok = from.Type != gjson.JSON && decodeScalar(from, to)
	}
	if !ok {
		return fault.New(fault.Invalid, "expected %s, not %.40s", schema.Describe(to.Type()), from.Raw).
			WithHint("write %s here", schema.Describe(to.Type()))
	}
	return nil
}

func decodeRaw(from gjson.Result, to reflect.Value) error {
	if deeper(from, maxDepth) {
		return tooDeep()
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, []byte(from.Raw))
	to.SetBytes(compact.Bytes())
	return err
}

func deeper(value gjson.Result, levels int) (found bool) {
	if value.Type == gjson.JSON {
		value.ForEach(func(_, inner gjson.Result) bool {
			found = levels == 0 || deeper(inner, levels-1)
			return !found
		})
	}
	return found
}

func decodeScalar(from gjson.Result, to reflect.Value) bool {
	text := from.Raw
	if from.Type == gjson.String {
		text = from.Str
	}
	switch to.Kind() {
	case reflect.String:
		to.SetString(text)
		return true
	case reflect.Bool:
		i := slices.Index([]string{"false", "true", "no", "yes", "off", "on"}, strings.ToLower(text))
		to.SetBool(i%2 == 1)
		return i >= 0
	default:
		return decodeNumber(text, to)
	}
}

func decodeNumber(text string, to reflect.Value) bool {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if to.CanFloat() {
		to.SetFloat(number)
	} else {
		to.SetInt(int64(number))
	}
	return err == nil && math.Abs(number) < 1<<53 && (to.CanFloat() || number == math.Trunc(number))
}

func (d *decoder) elements(from []gjson.Result, to reflect.Value) error {
	to.Set(reflect.MakeSlice(to.Type(), len(from), len(from)))
	for i, element := range from {
		if err := d.decode(element, to.Index(i)); err != nil {
			if id := element.Get("id").String(); id != "" {
				return At(err, Named{i, id})
			}
			return At(err, i)
		}
	}
	return nil
}

func (d *decoder) members(from gjson.Result, to reflect.Value) (err error) {
	if to.Kind() == reflect.Map {
		to.Set(reflect.MakeMap(to.Type()))
	}
	var given uint64
	from.ForEach(func(key, value gjson.Result) bool {
		if to.Kind() == reflect.Map {
			err = d.entry(key.Str, value, to)
		} else {
			err = d.field(key.Str, value, to, &given)
		}
		if err != nil {
			err = At(err, key.Str)
		}
		return err == nil
	})
	return err
}

func (d *decoder) entry(key string, value gjson.Result, to reflect.Value) error {
	name, element := reflect.ValueOf(key).Convert(to.Type().Key()), reflect.New(to.Type().Elem()).Elem()
	if to.MapIndex(name).IsValid() {
		return givenTwice()
	}
	err := d.decode(value, element)
	to.SetMapIndex(name, element)
	return err
}

func (d *decoder) field(key string, value gjson.Result, to reflect.Value, given *uint64) error {
	fields := d.layoutOf(to.Type())
	names := fields.names
	i := slices.Index(names, key)
	if i < 0 {
		i = slices.IndexFunc(names, func(name string) bool { return fold(name) == fold(key) })
	}
	switch {
	case i < 0 && fields.ignores(key):
		return nil
	case i < 0:
		return fault.New(fault.Invalid, "unknown field").WithHint("%s", fault.Suggest(key, names))
	case *given&(1<<i) != 0:
		return givenTwice()
	}
	*given |= 1 << i
	return d.decode(value, to.FieldByIndex(fields.indexes[i]))
}

func givenTwice() error {
	return fault.New(fault.Invalid, "given twice").WithHint("remove one of them")
}

// fold makes max_parallel, max-parallel and maxParallel one name.
func fold(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}
