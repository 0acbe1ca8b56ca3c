package elsa

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/javascript"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// input translates an activity's input. One that is not given is nil.
func (b *body) input(a *activity, name string) term.Term {
	return b.inputAs(a, a.json.get(name), model.TypeAny)
}

// inputAs translates {typeName, expression: {type, value}}, or a bare value.
// A literal is converted to the wanted type, or else to its own.
func (b *body) inputAs(a *activity, v *value, wanted model.FieldType) term.Term {
	if wanted == model.TypeAny {
		wanted = fieldType(v.get("typeName").text(), false)
	}
	switch expression := v.get("expression"); {
	case expression != nil:
		return b.expression(a, v.key, expression, wanted)
	case v.get("typeName") == nil:
		return a.literal(v, wanted)
	}
	if s, found := b.names.find(v.get("memoryReference").get("id").text(), variableByID); found {
		return term.Variable(s.name)
	}
	return term.Constant(nil)
}

func (b *body) expression(a *activity, what string, expression *value, wanted model.FieldType) term.Term {
	v := expression.get("value")
	switch language := expression.get("type").text(); {
	case v == nil:
	case language == "Literal":
		return a.literal(v, wanted)
	case language == "Object" || language == "Json":
		if parsed, err := foreign.Convert(v.text(), model.TypeAny); err == nil {
			return term.Constant(parsed)
		}
		return a.literal(v, wanted)
	case language == "JavaScript":
		translated, err := javascript.Translate(v.text(), b.getter(a))
		a.fail(foreign.Quote("the JavaScript", v.text(), err))
		return translated
	case language == "Variable":
		return term.Variable(b.variable(a, v).name)
	case language == "Input":
		return b.read(cmp.Or(embedded(v).get("name").text(), v.text()), inputByName)
	default:
		a.fail(fmt.Errorf("the input %.40q is written in %.40q, which is not translated; "+
			"write it as one JavaScript expression",
			what, language))
	}
	return term.Constant(nil)
}

// embedded reads an object that may stand as JSON in a string.
func embedded(v *value) *value {
	if v.isString() {
		v, _ = parse([]byte(v.text()))
	}
	return v
}

// variable finds the variable that {id, name} means.
func (b *body) variable(a *activity, v *value) slot {
	described := embedded(v)
	if s, found := b.names.find(cmp.Or(described.get("id").text(), v.text()), variableByID); found {
		return s
	}
	name := described.get("name").text()
	if s, found := b.names.find(name, variableByName); found {
		return s
	}
	if name == "" {
		a.fail(errors.New("it names no variable of this workflow; choose one"))
	}
	return slot{name, fieldType(described.get("typeName").text(), false)}
}

// binding gives the variable or workflow output that an activity's output goes to, or "".
func (b *body) binding(output *value) string {
	s, _ := b.names.find(output.get("memoryReference").get("id").text(), variableByID, outputByName)
	return s.name
}

func (a *activity) literal(v *value, kind model.FieldType) term.Term {
	constant, err := literal(v, kind)
	a.fail(err)
	return term.Constant(constant)
}

// literal reads a value, which Elsa mostly writes as a string whatever its type.
func literal(v *value, kind model.FieldType) (any, error) {
	switch {
	case v == nil:
		return nil, nil
	case v.scalar != nil && kind == model.TypeString, v.isString() && kind == model.TypeAny:
		return v.text(), nil
	case !v.isString():
		return foreign.Convert(string(v.source), model.TypeAny)
	case v.text() == "":
		return nil, nil
	}
	return foreign.Convert(v.text(), kind)
}

// condition translates an input that chooses a path.
func (b *body) condition(a *activity, v *value) term.Term {
	return holds(b.inputAs(a, v, model.TypeBoolean))
}

// holds reads a value as Elsa reads a condition: nothing is false.
func holds(t term.Term) term.Term {
	if t.Kind == term.Nil {
		return term.Constant(false)
	}
	return t.As(term.Bool, "boolean")
}

// constant gives an input that has to be known when the model is saved.
func (b *body) constant(a *activity, name string) any {
	constant, isFixed := b.input(a, name).Value()
	if !isFixed {
		a.fail(fmt.Errorf("the input %q is worked out at run time, which is not possible here; write it out", name))
	}
	return constant
}

// fixed gives a constant input as text, or "" if it is not given.
func (b *body) fixed(a *activity, name string) string {
	if constant := b.constant(a, name); constant != nil {
		return fmt.Sprint(constant)
	}
	return ""
}

// required is like fixed, for an input that must be given.
func (b *body) required(a *activity, name string) string {
	text := b.fixed(a, name)
	if text == "" {
		a.fail(fmt.Errorf("the input %q is empty; fill it in", name))
	}
	return text
}

// list gives an input that is one fixed name or several.
func (b *body) list(a *activity, name string) []string {
	constant := b.constant(a, name)
	if text, isText := constant.(string); isText && strings.HasPrefix(text, "[") {
		var err error
		constant, err = foreign.Convert(text, model.TypeArray)
		a.fail(err)
	}
	elements, isList := constant.([]any)
	if !isList && constant != nil && constant != "" {
		elements = []any{constant}
	}
	names := make([]string, len(elements))
	for i, element := range elements {
		names[i] = fmt.Sprint(element)
	}
	return names
}

// choice gives an enumeration's value. The first option is the default.
func (b *body) choice(a *activity, name string, options ...string) string {
	text := cmp.Or(b.fixed(a, name), options[0])
	for _, option := range options {
		if strings.EqualFold(text, option) {
			return option
		}
	}
	a.fail(fmt.Errorf("the %s %.40q is not known; write one of %s", name, text, strings.Join(options, ", ")))
	return options[0]
}

// timeSpan is .NET's [days.]hours:minutes[:seconds[.fraction]].
var timeSpan = regexp.MustCompile(`^(?:(\d{1,5})\.)?(\d\d?):(\d\d?)(?::(\d\d?(?:\.\d{1,7})?))?$`)

func (b *body) duration(a *activity, name string) model.Duration {
	text := b.required(a, name)
	parts := timeSpan.FindStringSubmatch(text)
	if parts == nil {
		a.fail(&term.SyntaxError{
			Message: fmt.Sprintf(`%.40q is not a time span; write it like "1.02:30:00" for a day, two hours and a half`, text),
		})
		return "0s"
	}
	days, _ := strconv.Atoi(parts[1])
	rest, _ := time.ParseDuration(parts[2] + "h" + parts[3] + "m" + cmp.Or(parts[4], "0") + "s")
	return model.Duration((time.Duration(days)*24*time.Hour + rest).String())
}
