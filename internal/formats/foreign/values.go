package foreign

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// Convert reads a value that a file holds as text. For an object, an array or any value, the text is JSON.
func Convert(text string, to model.FieldType) (any, error) {
	source := text
	switch to {
	case model.TypeString:
		return text, nil
	case model.TypeBoolean:
		source = strings.ToLower(text)
	}
	var holder model.Variables
	fits := json.Valid([]byte(source)) && json.Unmarshal([]byte(`{"value":`+source+"}"), &holder) == nil
	value := holder["value"]
	switch value.(type) {
	case bool:
		fits = fits && (to == model.TypeAny || to == model.TypeBoolean)
	case int:
		fits = fits && (to == model.TypeAny || to == model.TypeInteger || to == model.TypeNumber)
	case float64:
		fits = fits && (to == model.TypeAny || to == model.TypeNumber)
	case []any:
		fits = fits && (to == model.TypeAny || to == model.TypeArray)
	case map[string]any:
		fits = fits && (to == model.TypeAny || to == model.TypeObject)
	default:
		fits = fits && to == model.TypeAny
	}
	if !fits {
		return nil, &term.SyntaxError{
			Message: fmt.Sprintf("%.60q is not a valid %s; correct the value or its type", text,
				strings.Replace(string(to), "any", "JSON value", 1)),
		}
	}
	return value, nil
}

// Assign adds an expression to a node's inputs, outputs or values, which may be nil.
func Assign(into *map[string]model.Expression, name string, value term.Term) {
	if *into == nil {
		*into = map[string]model.Expression{}
	}
	(*into)[name] = value.Expression()
}
