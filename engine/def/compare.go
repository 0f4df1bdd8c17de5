package def

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm/runtime"
	"github.com/tidwall/gjson"
)

// comparison returns a call of [compare] for an operation that compares, or nil.
func comparison(n *ast.BinaryNode) ast.Node {
	if !slices.Contains([]string{"==", "!=", "<", "<=", ">", ">=", "in"}, n.Operator) {
		return nil
	}
	if span, ok := n.Right.(*ast.BinaryNode); ok && n.Operator == "in" && span.Operator == ".." {
		return call("$compare", &ast.StringNode{Value: ".."}, n.Left, span.Left, span.Right) // without making the list
	}
	return call("$compare", &ast.StringNode{Value: n.Operator}, n.Left, n.Right)
}

// compare is expr's operators for values that commands and models gave as text.
// Text is read as the number or bool that it is compared with, and two texts
// that spell numbers are ordered as numbers. They are equal only if spelt alike,
// since 1.10 may be a version.
func compare(arguments ...any) (any, error) {
	operator, a, b := arguments[0], arguments[1], arguments[2]
	switch operator {
	case "==":
		return equal(a, b), nil
	case "!=":
		return !equal(a, b), nil
	case "in":
		switch list := b.(type) {
		case []any:
			return holds(list, a), nil
		case []string: // from split
			return holds(list, a), nil
		}
		return runtime.In(a, b), nil
	case "..":
		a = spelt(a)
		return isNumber(a) && runtime.Equal(a, runtime.ToInt(a)) && runtime.LessOrEqual(b, a) && runtime.LessOrEqual(a, arguments[3]), nil
	}
	if x, y := spelt(a), spelt(b); isNumber(x) && isNumber(y) {
		a, b = x, y
	}
	switch operator {
	case "<":
		return runtime.Less(a, b), nil
	case "<=":
		return runtime.LessOrEqual(a, b), nil
	case ">":
		return runtime.More(a, b), nil
	}
	return runtime.MoreOrEqual(a, b), nil
}

func holds[T any](list []T, value any) bool {
	return slices.ContainsFunc(list, func(element T) bool { return equal(value, element) })
}

func equal(a, b any) bool {
	if isScalar(a) || isScalar(b) {
		a, b = spelt(a), spelt(b)
	}
	return runtime.Equal(a, b)
}

// spelt returns the number or bool that text spells, and any other value as it is.
func spelt(value any) any {
	const longest = 64
	if text, ok := value.(string); ok && len(text) <= longest && gjson.Valid(text) {
		if read := toNative(gjson.Parse(strings.TrimSpace(text))); isScalar(read) {
			return read
		}
	}
	return value
}

func isNumber(value any) bool {
	switch value.(type) {
	case int, float64:
		return true
	}
	return false
}

func isScalar(value any) bool {
	_, isBool := value.(bool)
	return isBool || isNumber(value)
}
