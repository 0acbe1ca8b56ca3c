// Package termtest lets the translators' tests evaluate what they have made.
package termtest

import (
	"strings"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/model"
)

// Eval gives the value of an expression over variables.
func Eval(source model.Expression, variables model.Variables) (any, error) {
	program, err := expression.Compile(source)
	if err != nil {
		return nil, err
	}
	return program.Eval(scope(variables))
}

type scope model.Variables

func (s scope) Variable(name string) any       { return s[strings.TrimPrefix(name, expression.Stored)] }
func (scope) Manager(string) (string, error)   { return "", nil }
func (scope) Members(string) ([]string, error) { return nil, nil }
