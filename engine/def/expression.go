package def

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	exprparser "github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"soloflow.invalid/soloflow.git/internal/document"
	"soloflow.invalid/soloflow.git/internal/fault"
)

// Scope is what an expression can see of a run.
type Scope struct {
	Item json.RawMessage
	// Step returns the output, state or error of a finished step.
	Step func(n *Node, field string) (json.RawMessage, error)
	// Shared, if set, keeps what the copies of one step all read, so that it is read once.
	Shared Memo
	// Rounds, if set, counts the rounds of loops against [MaxRounds].
	Rounds *int
}

// Memo holds values that expressions have read.
type Memo map[*reference]any

// MaxRounds bounds the loops of expressions, which run while the database is locked.
const MaxRounds = 10_000_000

// Expression is the inside of one ${{ }}.
//
// Its paths, such as steps.a.output.x, are taken out and looked up here rather
// than by expr, which would read a misspelt key as nil and 1.10 as 1.1.
type Expression struct {
	source     string
	field      string
	references []*reference
	whole      *reference // set when the expression is one path and nothing else
	program    func() (*vm.Program, error)
}

// environment is all that a compiled program can reach.
type environment struct {
	Read  func(reference int) (any, error) `expr:"$read"`
	Round func() (bool, error)             `expr:"$round"`
	Lines func(text any) ([]any, error)    `expr:"lines"`
}

const expressionHint = `expressions see inputs.NAME, item and steps.ID.output, .state and .error; for the characters themselves write ${{ '${{' }}`

// stepPaths matches steps.ID, and string literals so that they are passed over.
var stepPaths = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\bsteps\.[\pL\pN_-]+`)
})

// quoteIDs keeps steps.build-x from being read as a subtraction.
func quoteIDs(source string) string {
	return stepPaths().ReplaceAllStringFunc(source, func(match string) string {
		if id, ok := strings.CutPrefix(match, "steps."); ok && !isIdentifier(id) {
			return "steps[" + strconv.Quote(id) + "]"
		}
		return match
	})
}

// parseExpression reads source without yet resolving its names.
func parseExpression(source string) (*Expression, error) {
	source = strings.TrimSpace(source)
	quoted := quoteIDs(source)
	tree, err := exprparser.Parse(quoted)
	if err != nil {
		return nil, badExpression(err)
	}
	paths := newRewriter()
	ast.Walk(&tree.Node, paths)
	return &Expression{
		source:     source,
		references: paths.references,
		whole:      paths.calls[tree.Node],
		program: sync.OnceValues(func() (*vm.Program, error) {
			// Without a clock, a resumed run decides as the first one did.
			program, err := expr.Compile(quoted, expr.Env(environment{}), expr.DisableBuiltin("now"),
				expr.Patch(newRewriter()), expr.Function("$compare", compare))
			if err != nil {
				return nil, badExpression(err)
			}
			return program, nil
		}),
	}, nil
}

func badExpression(err error) error {
	return fault.New(fault.Invalid, "%w", err).WithHint("%s", expressionHint)
}

// Eval returns the expression's value as JSON.
func (e *Expression) Eval(scope Scope) (json.RawMessage, error) {
	value, err := e.eval(scope)
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n") // expr adds an excerpt
		return nil, fmt.Errorf("%s: ${{ %s }}: %s", e.field, e.source, cause)
	}
	return value, nil
}

func (e *Expression) eval(scope Scope) (json.RawMessage, error) {
	if e.whole != nil {
		return e.whole.read(scope)
	}
	program, err := e.program()
	if err != nil {
		return nil, err
	}
	result, err := expr.Run(program, environment{
		Read:  func(i int) (any, error) { return e.references[i].native(scope) },
		Round: scope.round,
		Lines: lines,
	})
	if err != nil {
		return nil, err
	}
	return document.Marshal(result)
}

func (s Scope) round() (bool, error) {
	if s.Rounds == nil {
		return true, nil
	}
	if *s.Rounds++; *s.Rounds > MaxRounds {
		return false, fmt.Errorf("loops are over the limit of %d rounds at one time", MaxRounds)
	}
	return true, nil
}

// lines returns the lines of text that are not blank. Splitting no output would
// give one empty item, and `rm -r build/$ITEM` must not run on that.
func lines(text any) ([]any, error) {
	s, ok := text.(string)
	if !ok && text != nil {
		return nil, errors.New("lines takes text")
	}
	list := []any{}
	for line := range strings.Lines(s) {
		if strings.TrimSpace(line) != "" {
			list = append(list, strings.TrimRight(line, "\r\n"))
		}
	}
	return list, nil
}

// IsTrue evaluates a condition. Null, as from a skipped step, counts as false.
func (e *Expression) IsTrue(scope Scope) (bool, error) {
	value, err := e.Eval(scope)
	if err != nil {
		return false, err
	}
	switch document.Text(value) {
	case "true":
		return true, nil
	case "false", "":
		return false, nil
	}
	return false, errors.New("when: ${{ " + e.source + " }} is neither true nor false; compare it with something")
}

// ReadsItem reports whether the expression differs between the copies of a step.
func (e *Expression) ReadsItem() bool {
	return slices.ContainsFunc(e.references, func(r *reference) bool { return r.root == "item" })
}
