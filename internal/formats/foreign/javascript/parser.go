package javascript

import (
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
)

type parser struct {
	term.Scanner
	getter Getter
}

// operators are the binary ones that bind tighter than the logical ones, from loosest to tightest.
var operators = [][]string{
	{"===", "!==", "==", "!="},
	{"<=", ">=", "<", ">"},
	{"+", "-"},
	{"*", "/", "%"},
}

// Truthy gives whether JavaScript would take the value for true.
func Truthy(t term.Term) term.Term { return t.As(term.Bool, "truthy") }

func (p *parser) expression() term.Term {
	return p.Nested(func() term.Term {
		condition := p.or()
		if p.Take("?") == "" {
			return condition
		}
		then := p.expression()
		p.Expect(":")
		return term.If(Truthy(condition), then, p.expression())
	})
}

// or and and group to the right. The result is the same, and no operand is written more than twice.
func (p *parser) or() term.Term {
	left := p.and()
	operator := p.Take("||", "??")
	if operator == "" {
		return left
	}
	right := p.Nested(p.or)
	switch {
	case operator == "??":
		return term.Coalesce(left, right)
	case left.Kind == term.Bool && right.Kind == term.Bool:
		return term.Binary(term.Bool, left, "||", right)
	}
	return term.If(Truthy(left), left, right)
}

func (p *parser) and() term.Term {
	left := p.binary(0)
	if p.Take("&&") == "" {
		return left
	}
	right := p.Nested(p.and)
	if left.Kind == term.Bool && right.Kind == term.Bool {
		return term.Binary(term.Bool, left, "&&", right)
	}
	return term.If(Truthy(left), right, left)
}

func (p *parser) binary(level int) term.Term {
	if level == len(operators) {
		return p.Nested(p.unary)
	}
	left := p.binary(level + 1)
	for {
		p.comments()
		if p.Sees("++") || p.Sees("--") {
			return p.tooMuch()
		}
		operator := p.Take(operators[level]...)
		if operator == "" {
			return left
		}
		left = apply(left, operator, p.binary(level+1))
	}
}

func apply(left term.Term, operator string, right term.Term) term.Term {
	switch operator {
	case "===", "!==":
		if left.Kind != right.Kind && left.Kind != term.Unknown && right.Kind != term.Unknown {
			return term.Constant(operator == "!==")
		}
		return term.Binary(term.Bool, left, operator[:2], right)
	case "==":
		return equal(left, right)
	case "!=":
		return term.Not(equal(left, right))
	case "<", "<=", ">", ">=":
		return term.Order(left, operator, right)
	case "+":
		return plus(left, right)
	}
	return term.Arithmetic(left, operator, right)
}

func plus(left, right term.Term) term.Term {
	switch {
	case left.Kind == term.Number && right.Kind == term.Number:
		return term.Binary(term.Number, left, "+", right)
	case left.Kind == term.String && right.Kind == term.String:
		return term.Binary(term.String, left, "+", right).JoinedFrom(left, right)
	case left.Kind == term.String || right.Kind == term.String:
		return term.Call(term.String, "plus", left, right).JoinedFrom(left, right)
	}
	return term.Call(term.Unknown, "plus", left, right)
}

func (p *parser) unary() term.Term {
	p.comments()
	if p.Sees("++") || p.Sees("--") {
		return p.tooMuch()
	}
	switch p.Take("!", "-", "+") {
	case "!":
		return term.Not(Truthy(p.Nested(p.unary)))
	case "-":
		return term.Negative(p.Nested(p.unary).As(term.Number, "number"))
	case "+":
		return p.Nested(p.unary).As(term.Number, "number")
	}
	return p.members(p.primary())
}

func (p *parser) members(value term.Term) term.Term {
	for {
		switch p.Take("?.[", "[", "?.", ".") {
		case "?.[", "[":
			value = term.Index(value, p.expression())
			p.Expect("]")
		case "?.", ".":
			name := p.Name()
			switch {
			case name == "":
				return p.tooMuch()
			case p.Sees("("):
				return p.Refuse("it calls the method %.40s(); move the script to a worker", name)
			}
			value = member(value, name)
		default:
			return value
		}
	}
}

func equal(left, right term.Term) term.Term {
	if left.Kind == term.Nil || right.Kind == term.Nil || left.Kind == right.Kind && left.Kind != term.Unknown {
		return term.Binary(term.Bool, left, "==", right)
	}
	return term.Call(term.Bool, "scriptEqual", left, right)
}

func member(of term.Term, name string) term.Term {
	value := term.Index(of, term.Constant(name))
	if name != "length" {
		return value
	}
	isObject := term.Binary(term.Bool, term.Call(term.String, "type", of), "==", term.Constant("map"))
	return term.If(isObject, value, term.Call(term.Number, "len", of))
}

func (p *parser) primary() term.Term {
	if number, ok := p.Number(); ok {
		return number
	}
	switch token := p.Take("(", "[", "{", "'", `"`, "`", "true", "false", "null", "undefined"); token {
	case "(":
		inner := p.expression()
		p.close(")")
		return inner
	case "[":
		return term.List(p.Sequence(p.expression, "]")...)
	case "{":
		return term.Object(p.Sequence(p.entry, "}")...)
	case "'", `"`:
		return term.Constant(p.quoted(token))
	case "`":
		return p.template()
	case "true", "false":
		return term.Constant(token == "true")
	case "null", "undefined":
		return term.Constant(nil)
	}
	return p.read()
}

func (p *parser) close(token string) {
	if p.Take(token) == "" {
		p.tooMuch()
	}
}

func (p *parser) entry() term.Term {
	p.comments()
	key := p.Name()
	if key == "" {
		quote := p.Take("'", `"`)
		if quote == "" {
			return p.tooMuch()
		}
		key = p.quoted(quote)
	}
	p.close(":")
	return term.Entry(key, p.expression())
}

// read translates a getter's call, variables.Name, or a bare name.
func (p *parser) read() term.Term {
	before := p.Rest
	function := p.Name()
	if function == "execution" && p.Take(".") != "" {
		function = p.Name()
	} else if value, isVariable := p.getter("", []string{function}); isVariable && !p.Sees("(") {
		return value
	}
	var arguments []string
	switch {
	case function == "variables" && p.Take(".") != "":
		function, arguments = "getVariable", []string{p.Name()}
	case function != "" && p.Take("(") != "":
		for _, argument := range p.Sequence(p.expression, ")") {
			text, ok := argument.Text()
			if !ok {
				return p.Refuse("it calls %.40s() with something other than names in quotes; move the script to a worker", function)
			}
			arguments = append(arguments, text)
		}
	default:
		p.Rest = before
		return p.tooMuch()
	}
	value, ok := p.getter(function, arguments)
	if !ok {
		return p.Refuse(
			"it calls %.40s(), which reads no variable, input or output of this workflow; "+
				"declare that, or move the script to a worker",
			function)
	}
	return value
}
