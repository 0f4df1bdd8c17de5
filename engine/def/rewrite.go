package def

import (
	"strconv"

	"github.com/expr-lang/expr/ast"
)

// rewriter turns each path in a syntax tree into a call that reads it, each
// comparison into a call of [compare], and makes loops count their rounds.
type rewriter struct {
	references []*reference
	calls      map[ast.Node]*reference
	done       map[ast.Node]ast.Node // in 1 < x < 3, two comparisons share one x
}

func newRewriter() *rewriter {
	return &rewriter{calls: map[ast.Node]*reference{}, done: map[ast.Node]ast.Node{}}
}

// Visit sees children first, so a path grows from its root outwards.
func (x *rewriter) Visit(node *ast.Node) {
	if x.done[*node] == nil {
		x.done[*node] = x.rewrite(*node)
	}
	if next := x.done[*node]; next != *node {
		ast.Patch(node, next)
	}
}

func (x *rewriter) rewrite(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if n.Value == "inputs" || n.Value == "item" || n.Value == "steps" {
			read, ref := call("$read", &ast.IntegerNode{Value: len(x.references)}), &reference{root: n.Value}
			x.calls[read], x.references = ref, append(x.references, ref)
			return read
		}
	case *ast.MemberNode:
		if ref := x.calls[n.Node]; ref != nil && !n.Method && ref.extend(n) {
			return n.Node
		}
	case *ast.ChainNode:
		if x.calls[n.Node] != nil {
			return n.Node
		}
	case *ast.BinaryNode:
		if ref := x.calls[n.Left]; ref != nil && n.Operator == "??" {
			ref.optional = true
		} else if compared := comparison(n); compared != nil {
			return compared
		}
	case *ast.PredicateNode:
		n.Node = &ast.SequenceNode{Nodes: []ast.Node{call("$round"), n.Node}}
	}
	return node
}

// extend adds a member to the path, if its name is written out.
func (r *reference) extend(member *ast.MemberNode) bool {
	switch key := member.Property.(type) {
	case *ast.StringNode:
		r.path = append(r.path, key.Value)
	case *ast.IntegerNode:
		r.path = append(r.path, strconv.Itoa(key.Value))
	default:
		return false
	}
	r.optional = r.optional || member.Optional
	return true
}

func call(function string, arguments ...ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: function}, Arguments: arguments}
}
