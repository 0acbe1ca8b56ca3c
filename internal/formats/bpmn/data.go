package bpmn

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"
	"unicode"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

func (p *process) data(e *element) error {
	variables, err := dataObjects(e)
	for name, value := range variables {
		if value == nil {
			delete(variables, name)
		}
	}
	if len(variables) > 0 {
		p.Model.Variables = variables
	}
	return err
}

var dataTypes = map[string]model.FieldType{
	"int": model.TypeInteger, "long": model.TypeInteger, "double": model.TypeNumber,
	"boolean": model.TypeBoolean, "json": model.TypeAny,
}

// dataObjects gives the variables that a process or sub-process declares, with their first values.
func dataObjects(container *element) (model.Variables, error) {
	variables := model.Variables{}
	for e := range container.all(standard, "dataObject") {
		name, text := e.attr("name"), e.extension("value").text()
		switch {
		case name == "":
		case text == "":
			variables[name] = nil
		default:
			value, err := foreign.Convert(text, cmp.Or(dataTypes[e.ref("itemSubjectRef")], model.TypeString))
			if err != nil {
				return nil, fmt.Errorf("the data object %.60q on line %d: %w", name, e.line, err)
			}
			variables[name] = value
		}
	}
	return variables, nil
}

// parameters converts Camunda's input and output parameters.
func (b *body) parameters(s *step) error {
	mapping := s.element.extension("inputOutput")
	inputs, err := parameterValues(mapping, "inputParameter")
	if err != nil {
		return err
	}
	outputs, err := parameterValues(mapping, "outputParameter")
	if err != nil || len(inputs)+len(outputs) == 0 {
		return err
	}
	switch {
	case len(inputs) == 0:
	case s.Type == model.Service:
		maps.Copy(inputs, s.Inputs)
		s.Inputs = inputs
	case s.Type == model.Scope:
		maps.Copy(inputs, s.Locals)
		s.Locals = inputs
	default:
		return fmt.Errorf("input parameters cannot run on a <%s>; put it in a sub-process and give them to that",
			s.element.name)
	}
	if s.Type == model.Scope && readsAny(mapping, s.Locals) || readsAny(mapping, inputs) {
		return errors.New(
			"output parameters cannot read the activity's own parameters or data objects here; use process variables",
		)
	}
	if len(outputs) > 0 {
		b.then(s, "outputs", model.Node{Type: model.Set, Values: outputs})
	}
	return nil
}

// readsAny reports whether an output parameter mentions one of the names.
func readsAny(mapping *element, names map[string]model.Expression) bool {
	endsName := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for output := range mapping.all(vendor, "outputParameter") {
		for word := range strings.FieldsFuncSeq(output.text(), endsName) {
			if _, found := names[word]; found {
				return true
			}
		}
	}
	return false
}

func parameterValues(mapping *element, kind string) (values map[string]model.Expression, err error) {
	for parameter := range mapping.all(vendor, kind) {
		value, err := parameterValue(parameter)
		if err != nil {
			return nil, err
		}
		foreign.Assign(&values, parameter.attr("name"), value)
	}
	return values, nil
}

// parameterValue reads text, or the one list or map that an element holds.
func parameterValue(e *element) (term.Term, error) {
	switch {
	case e.name == "script":
		return term.Term{}, fmt.Errorf("the parameter on line %d is a script; write it as ${...}", e.line)
	case e.name == "list" || e.name == "map":
		return collection(e)
	case len(e.children) > 0:
		return parameterValue(e.children[0])
	case e.text() == "":
		return term.Constant(nil), nil
	}
	return translate("the parameter", e.text())
}

func collection(e *element) (term.Term, error) {
	items := make([]term.Term, len(e.children))
	for i, child := range e.children {
		item, err := parameterValue(child)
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
