package bpmn

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// parameters converts Camunda's input and output parameters: those of a connector, and then the activity's own.
func (b *body) parameters(s *step) error {
	if err := b.parametersIn(s, s.element.extension("connector").first(vendor, "inputOutput")); err != nil {
		return err
	}
	return b.parametersIn(s, s.element.extension("inputOutput"))
}

func (b *body) parametersIn(s *step, mapping *element) error {
	inputs, err := b.parameterValues(mapping, "inputParameter")
	if err != nil {
		return err
	}
	var after []*errand
	if asking := b.asking; asking != nil {
		defer func() { b.asking = asking }()
		b.asking = &after
	}
	outputs, err := b.parameterValues(mapping, "outputParameter")
	if err != nil {
		return err
	}
	if len(outputs) > 0 {
		after = append(after, &errand{role: "outputs", node: model.Node{Type: model.Set, Values: outputs}})
	}
	readsOwn := readsAny(mapping, inputs)
	switch {
	case s.Type == model.Scope && (readsOwn || readsAny(mapping, s.Locals)), sharesName(inputs, outputs) && readsOwn:
		return errors.New(
			"output parameters cannot read the activity's own parameters or data objects here; use process variables",
		)
	case len(inputs) == 0:
	case s.Type == model.Scope:
		s.Locals = joined(inputs, s.Locals)
	case s.Type == model.Service && !readsOwn:
		s.Inputs = joined(inputs, s.Inputs)
	default:
		s.locals = joined(inputs, s.locals)
		if s.Type == model.Service {
			for name := range inputs {
				foreign.Assign(&s.Inputs, name, term.Variable(name))
			}
		}
	}
	if readsOwn {
		s.innerAfter = append(s.innerAfter, after...)
	} else {
		s.after = append(s.after, after...)
	}
	return nil
}

func joined(base, more map[string]model.Expression) map[string]model.Expression {
	all := maps.Clone(base)
	maps.Copy(all, more)
	return all
}

func sharesName(a, b map[string]model.Expression) bool {
	return len(a) > 0 && len(joined(a, b)) < len(a)+len(b)
}

// readsAny reports whether an output parameter mentions one of the names.
func readsAny(mapping *element, names map[string]model.Expression) bool {
	return slices.ContainsFunc(slices.Collect(mapping.all(vendor, "outputParameter")),
		func(output *element) bool { return mentions(output, names) })
}

func mentions(parameter *element, names map[string]model.Expression) bool {
	code := parameter.first(vendor, "script").text()
	if juel.IsDynamic(parameter.text()) {
		code = parameter.text()
	}
	endsName := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return slices.ContainsFunc(strings.FieldsFunc(code, endsName), func(word string) bool { return names[word] != "" })
}

func (b *body) parameterValues(mapping *element, kind string) (values map[string]model.Expression, err error) {
	for parameter := range mapping.all(vendor, kind) {
		value, err := b.parameterValue(parameter)
		if err != nil {
			return nil, err
		}
		if mentions(parameter, values) {
			b.Warn(foreign.Assumed, b.converting.ID, parameter.line,
				"the parameter %.60q does not see the parameters before it; it reads the process's variables",
				parameter.attr("name"))
		}
		foreign.Assign(&values, parameter.attr("name"), value)
	}
	return values, nil
}

// parameterValue reads text, or the one list or map that an element holds.
func (b *body) parameterValue(e *element) (term.Term, error) {
	switch {
	case e.name == "script":
		return b.script(b.reader(), e.attr("scriptFormat"), e.text(), e.attr("resource"))
	case e.name == "list" || e.name == "map":
		return b.collection(e)
	case len(e.children) > 0:
		return b.parameterValue(e.children[0])
	case e.text() == "":
		return term.Constant(nil), nil
	}
	return b.translate("the parameter", e.text())
}

func (b *body) collection(e *element) (term.Term, error) {
	items := make([]term.Term, len(e.children))
	for i, child := range e.children {
		item, err := b.parameterValue(child)
		if err != nil {
			return item, err
		}
		items[i] = item
		if e.name == "map" {
			items[i] = term.Entry(child.attr("key"), item)
		}
	}
	if e.name == "map" {
		return term.Object(items...), nil
	}
	return term.List(items...), nil
}
