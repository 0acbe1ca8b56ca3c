// Package expression compiles and evaluates the expr language.
//
// It takes expr's parser and walks the tree itself, because expr's own machine
// wraps integers round, follows map order and has no limit on its steps.
package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/model"
)

// Scope is what an expression can see.
type Scope interface {
	// Variable gives a canonical value, or nil if it is not set. The value is never changed.
	Variable(name string) any
	// Manager gives a user's manager, or "" if there is none.
	Manager(user string) (string, error)
	Members(group string) ([]string, error)
}

// Program is a compiled expression. It never changes, so it is safe to share.
type Program struct {
	root  ast.Node
	reads []string
}

// AnyVariable stands among the variables that an expression reads for one whose name it works out as it runs.
const AnyVariable = environment

// Reads names the variables that the expression may read, sorted. The caller must not change them.
func (p *Program) Reads() []string { return p.reads }

// Compile parses an expression, and refuses what could never be evaluated.
func Compile(source model.Expression) (program *Program, err error) {
	defer rescue(&err)
	if strings.TrimSpace(string(source)) == "" {
		return nil, errors.New("the expression is empty")
	}
	if len(source) > values.MaxBytes {
		return nil, fmt.Errorf("the expression is longer than %d KiB", values.MaxBytes>>10)
	}
	tree, err := parser.Parse(string(source))
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		message := strings.Replace(syntax.Message, "token EOF", "end", 1)
		return nil, fmt.Errorf("%.200s at character %d", message, syntax.From+1)
	}
	if err != nil {
		return nil, err
	}
	var checked checker
	checked.check(tree.Node)
	slices.Sort(checked.reads)
	return &Program{root: tree.Node, reads: slices.Compact(checked.reads)}, nil
}

// Eval gives the expression's value in canonical form, sharing nothing with
// the scope. A time becomes RFC 3339 text and a duration Go-style text. An
// error from the scope is passed on as it is.
func (p *Program) Eval(scope Scope) (any, error) {
	result, _, err := p.EvalWithin(scope, MaxWork)
	return result, err
}

// EvalWithin is Eval for a caller that has only so much work left, past which it fails with [ErrOverLimit]. It also
// says how much it did, even if it fails.
func (p *Program) EvalWithin(scope Scope, limit int) (result any, work int, err error) {
	r := run{scope: scope, limit: limit}
	result, err = r.result(p.root)
	return result, r.work, err
}

func (r *run) result(root ast.Node) (result any, err error) {
	defer rescue(&err)
	value := r.eval(root)
	if _, ok := value.(bool); ok {
		return value, nil
	}
	r.weighAt(2, value, 0) // It is copied twice, and measured.
	return values.NormalizeValue(plain(value))
}

// failure carries an error up the tree, from fail to rescue.
type failure struct{ err error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(failure{err})
	}
	return value
}

// rescue also catches the panics with which expr's library refuses an argument.
func rescue(err *error) {
	switch cause := recover().(type) {
	case nil:
	case failure:
		*err = cause.err
	default:
		*err = fmt.Errorf("%.200s", fmt.Sprint(cause))
	}
}
