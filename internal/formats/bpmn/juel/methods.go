package juel

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// JavaError says that an expression is valid, and only the application's own code can work it out.
type JavaError struct {
	// Bean is the name whose method it calls, if there is one.
	Bean    string
	message string
}

func (e *JavaError) Error() string { return e.message }

func (p *parser) needsJava(bean, format string, arguments ...any) term.Term {
	return p.Fail(&JavaError{bean, fmt.Sprintf(format, arguments...)})
}

type signature struct {
	name      string
	arguments int
}

// translation is an expression of ours, in which $1 is the receiver.
type translation struct {
	kind   term.Kind
	source model.Expression
}

// methods are those of Java's strings, numbers, lists and maps, and of Jackson's and Spin's JSON.
var methods = map[signature]translation{
	{"size", 0}: {term.Number, "len($1)"}, {"length", 0}: {term.Number, "len($1)"},
	{"isEmpty", 0}: {term.Bool, "isEmpty($1)"}, {"contains", 1}: {term.Bool, "includes($1, $2)"},
	{"get", 1}: {term.Unknown, "get($1, $2)"}, {"prop", 1}: {term.Unknown, "get($1, $2)"},
	{"path", 1}: {term.Unknown, "get($1, $2)"}, {"containsKey", 1}: {term.Bool, "includes(keys($1), $2)"},
	{"has", 1}: {term.Bool, "includes(keys($1), $2)"}, {"hasProp", 1}: {term.Bool, "includes(keys($1), $2)"},
	{"keySet", 0}: {term.Unknown, "keys($1)"}, {"elements", 0}: {term.Unknown, "list($1)"},

	{"equalsIgnoreCase", 1}: {term.Bool, "looseEqual(lower($1), lower(text($2)))"},
	{"toLowerCase", 0}:      {term.String, "lower($1)"}, {"toUpperCase", 0}: {term.String, "upper($1)"},
	{"startsWith", 1}: {term.Bool, "hasPrefix($1, $2)"}, {"endsWith", 1}: {term.Bool, "hasSuffix($1, $2)"},
	{"trim", 0}: {term.String, "trim($1)"}, {"indexOf", 1}: {term.Number, "indexOf($1, $2)"},
	{"replace", 2}: {term.String, "replace($1, $2, $3)"}, {"concat", 1}: {term.String, `join([$1, text($2)], "")`},

	{"toString", 0}: {term.String, "text($1)"}, {"asText", 0}: {term.String, "text($1)"},
	{"textValue", 0}: {term.String, "text($1)"}, {"stringValue", 0}: {term.String, "text($1)"},
	{"intValue", 0}: {term.Number, "int($1)"}, {"asInt", 0}: {term.Number, "int(number($1))"},
	{"longValue", 0}: {term.Number, "int($1)"}, {"asLong", 0}: {term.Number, "int(number($1))"},
	{"doubleValue", 0}: {term.Number, "number($1)"}, {"asDouble", 0}: {term.Number, "number($1)"},
	{"numberValue", 0}: {term.Number, "number($1)"}, {"asBoolean", 0}: {term.Bool, "boolean($1)"},
	{"booleanValue", 0}: {term.Bool, "boolean($1)"}, {"boolValue", 0}: {term.Bool, "boolean($1)"},
}

var (
	// A file does not say which names are beans and which are variables. These endings are those of beans.
	beanName = regexp.MustCompile(`.(Service|Bean|Utils?|Helper|Policy|Provider|Resolver|Handler|Delegate|Dao|` +
		`Repository|Mapper|Listener|Client|Impl|Rules?|Checker)$`)
	getter = regexp.MustCompile(`^(?:get|is)(\p{Lu})(.*)$`)
)

// method reads the arguments of a call, and translates it.
func (p *parser) method(of term.Term, name string) term.Term {
	if mapped, found := p.Map[of.Name()+"."+name]; found {
		p.Mapped = true
		p.noteOpened(of)
		return term.Written(mapped, p.Sequence(p.mappedArgument, ")")...)
	}
	refuse := func() term.Term {
		return p.needsJava(of.Name(), "it calls the method %.40s(); have a worker put the result in a variable, and use that",
			name)
	}
	if beanName.MatchString(of.Name()) {
		return refuse()
	}
	arguments := p.Sequence(p.mappedArgument, ")")
	if name == "equals" && len(arguments) == 1 {
		p.noteCompared(of, arguments[0])
		return term.Binary(term.Bool, of, "==", arguments[0])
	}
	p.noteOpened(of)
	if known, found := methods[signature{name, len(arguments)}]; found {
		return term.Written(known.source, append([]term.Term{of}, arguments...)...).Whole(known.kind)
	}
	if parts := getter.FindStringSubmatch(name); parts != nil && len(arguments) == 0 {
		p.Getters = append(p.Getters, name)
		return term.Index(of, term.Constant(strings.ToLower(parts[1])+parts[2]))
	}
	return refuse()
}

var executionArgument = regexp.MustCompile(`^\s*(execution|task)\s*[,)]`)

// mappedArgument reads the execution, which Java methods often take and a mapping has no use for, as nil.
func (p *parser) mappedArgument() term.Term {
	if executionArgument.MatchString(p.Rest) {
		p.Name()
		return term.Constant(nil)
	}
	return p.expression()
}
