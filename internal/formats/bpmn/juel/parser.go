package juel

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign/term"
)

type parser struct {
	term.Scanner
	*Reader
}

// operators are the binary ones, from loosest to tightest.
var operators = [][]string{
	{"||", "or"},
	{"&&", "and"},
	{"==", "!=", "eq", "ne"},
	{"<=", ">=", "<", ">", "le", "ge", "lt", "gt"},
	{"+", "-"},
	{"*", "/", "%", "div", "mod"},
}

var symbols = map[string]string{
	"or": "||", "and": "&&", "eq": "==", "ne": "!=", "le": "<=", "ge": ">=", "lt": "<", "gt": ">", "div": "/", "mod": "%",
}

// functionCall matches what follows the first name of f(...) or prefix:f(...).
var functionCall = regexp.MustCompile(`^(:\w+)?\s*\(`)

func (p *parser) expression() term.Term {
	return p.Nested(func() term.Term {
		condition := p.binary(0)
		if p.Take("?") == "" {
			return condition
		}
		then := p.expression()
		p.Expect(":")
		return term.If(p.boolean(condition), then, p.expression())
	})
}

func (p *parser) binary(level int) term.Term {
	if level == len(operators) {
		return p.Nested(p.unary)
	}
	left := p.binary(level + 1)
	for {
		operator := p.Take(operators[level]...)
		if operator == "" {
			return left
		}
		left = p.apply(left, cmp.Or(symbols[operator], operator), p.binary(level+1))
	}
}

func (p *parser) apply(left term.Term, operator string, right term.Term) term.Term {
	switch operator {
	case "||", "&&":
		return term.Binary(term.Bool, p.boolean(left), operator, p.boolean(right))
	case "==":
		p.noteCompared(left, right)
		return term.Equal(left, right)
	case "!=":
		p.noteCompared(left, right)
		return term.Not(term.Equal(left, right))
	case "<", "<=", ">", ">=":
		p.noteMeasured(left, right)
		return term.Order(left, operator, right)
	}
	p.noteMeasured(left, right)
	return term.Arithmetic(left, operator, right)
}

func (p *parser) boolean(t term.Term) term.Term {
	p.NoteTested(t)
	return t.As(term.Bool, "boolean")
}

func (p *parser) unary() term.Term {
	switch p.Take("!", "not", "empty", "-") {
	case "!", "not":
		return term.Not(p.boolean(p.Nested(p.unary)))
	case "empty":
		return term.Call(term.Bool, "isEmpty", p.Nested(p.unary))
	case "-":
		return term.Negative(p.Nested(p.unary).As(term.Number, "number"))
	}
	return p.members(p.primary())
}

func (p *parser) members(value term.Term) term.Term {
	for {
		switch p.Take(".", "[") {
		case ".":
			name := p.Name()
			if name == "" {
				return p.Unexpected("a name")
			}
			if p.Take("(") != "" {
				value = p.method(value, name)
				continue
			}
			p.noteOpened(value)
			value = term.Index(value, term.Constant(name))
		case "[":
			p.noteOpened(value)
			value = term.Index(value, p.expression())
			p.Expect("]")
		default:
			return value
		}
	}
}

func (p *parser) primary() term.Term {
	if number, ok := p.Number(); ok {
		return number
	}
	switch token := p.Take("(", "'", `"`, "true", "false", "null", "execution"); token {
	case "(":
		inner := p.expression()
		p.Expect(")")
		return inner
	case "'", `"`:
		return p.quoted(token)
	case "true", "false":
		return term.Constant(token == "true")
	case "null":
		return term.Constant(nil)
	case "execution":
		return p.execution()
	}
	name := p.Name()
	switch {
	case name == "":
		return p.Unexpected("a value")
	case symbols[name] != "":
		p.Rest = name + p.Rest
		return p.Unexpected("a value")
	case name == "authenticatedUserId":
		return p.Refuse("authenticatedUserId is not known here; name a variable with the start event's initiator attribute")
	case functionCall.MatchString(p.Rest):
		return p.needsJava("", "it calls the function %.40s%.40s); have a worker put the result in a variable, and use that",
			name, functionCall.FindString(p.Rest))
	}
	return p.read(name, true)
}

// quoted reads the rest of a string. Only the backslash and quotes can be escaped.
func (p *parser) quoted(quote string) term.Term {
	var text strings.Builder
	for ; p.Rest != ""; p.Rest = p.Rest[1:] {
		if p.Rest[:1] == quote {
			p.Rest = p.Rest[1:]
			return term.Constant(text.String())
		}
		if p.Rest[0] == '\\' {
			p.Rest = p.Rest[1:]
			if p.Rest == "" || !strings.Contains(`\'"`, p.Rest[:1]) {
				return p.Unexpected("a quote or a backslash after the backslash")
			}
		}
		text.WriteByte(p.Rest[0])
	}
	return p.Unexpected("the closing " + quote)
}

// execution reads what follows "execution", of which only variables and the business key exist here.
func (p *parser) execution() term.Term {
	if p.Take(".") == "" {
		return p.needsJava("", "it uses the execution itself; use variables")
	}
	switch member := p.Name(); member {
	case "processInstanceBusinessKey", "processBusinessKey":
		return term.Builtin(term.Unknown, "businessKey")
	case "getProcessInstanceBusinessKey", "getProcessBusinessKey":
		p.Expect("(")
		p.Expect(")")
		return term.Builtin(term.Unknown, "businessKey")
	case "getVariable", "hasVariable":
		p.Expect("(")
		name, ok := p.expression().Text()
		if !ok || p.Take(")") == "" {
			return p.needsJava("", "execution.%s is translated only with one name in quotes", member)
		}
		if member == "hasVariable" {
			return term.Binary(term.Bool, Variable(name), "!=", term.Constant(nil))
		}
		return p.read(name, false)
	default:
		return p.needsJava("", "execution.%.40s is not known here; use variables", member)
	}
}
