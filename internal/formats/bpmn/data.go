package bpmn

import (
	"cmp"
	"fmt"

	"github.com/flowledger/flowledger/internal/formats/foreign"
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
