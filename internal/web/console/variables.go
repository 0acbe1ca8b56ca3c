package console

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// variablePrefix keeps the names of a model's fields apart from the console's own.
const variablePrefix = "var."

// controlsOf makes a form of a model's fields. Until it has been posted, it holds the variables as they stand.
func (v *visit) controlsOf(fields []model.Field, standing model.Variables) []control {
	controls := make([]control, len(fields))
	for i, field := range fields {
		c := control{
			Kind: "prose", Name: variablePrefix + field.Name, Label: cmp.Or(field.Label, field.Name),
			Required: field.Required && field.Default == nil,
		}
		switch field.Type {
		case model.TypeInteger, model.TypeNumber:
			c.Kind = "number"
		case model.TypeBoolean:
			c.Kind, c.Options = "radio", []option{{"true", v.t("Yes")}, {"false", v.t("No")}}
		case model.TypeObject:
			c.Kind, c.Hint = "code", v.t("A JSON object.")
		case model.TypeArray:
			c.Kind, c.Hint = "code", v.t("A JSON list.")
		}
		value := standing[field.Name]
		if value == nil {
			value = field.Default
		}
		controls[i] = c
		if !v.posted() && value != nil {
			v.form.Set(c.Name, writeValue(field.Type, value))
		}
	}
	return controls
}

// readVariables reads the form of controlsOf. A field that has been emptied unsets its variable.
func (v *visit) readVariables(fields []model.Field, standing model.Variables) model.Variables {
	variables := model.Variables{}
	for _, field := range fields {
		name := variablePrefix + field.Name
		if v.text(name) == "" {
			if v.form.Has(name) && standing[field.Name] != nil {
				variables[field.Name] = nil
			}
		} else if value, fault := readValue(field.Type, v.form.Get(name)); fault != "" {
			v.faults[name] = v.t(fault)
		} else {
			variables[field.Name] = value
		}
	}
	return variables
}

// blameField puts the engine's refusal of a variable beside its field.
func (v *visit) blameField(refusal api.Error, fields []model.Field) {
	name := variablePrefix + refusal.Field
	if !slices.ContainsFunc(fields, func(field model.Field) bool { return field.Name == refusal.Field }) {
		return
	}
	v.faults[name], v.alert.Detail = refusal.Detail, ""
	if v.text(name) == "" {
		v.faults[name] = v.t("Fill this in.")
	}
}

var decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// readValue gives what was typed as a value, with whole numbers exact, or says what is wrong with it.
func readValue(of model.FieldType, text string) (any, phrase) {
	switch of {
	case model.TypeString:
		return text, ""
	case model.TypeInteger, model.TypeNumber:
		return readNumber(of, strings.TrimSpace(text))
	}
	switch {
	case json.Valid([]byte(text)):
		var holder model.Variables
		if json.Unmarshal([]byte(`{"value":`+text+`}`), &holder) != nil {
			return nil, phrase("This cannot be kept exactly. Put very long numbers in quotes.")
		}
		return holder["value"], ""
	case of == "" || of == model.TypeAny:
		return text, ""
	}
	return nil, phrase("This is not valid JSON.")
}

func readNumber(of model.FieldType, text string) (any, phrase) {
	number, err := values.ParseNumber(text)
	_, isWhole := number.(int)
	switch {
	case err != nil && decimal.MatchString(text):
		return nil, phrase("This number is too large or has too many digits to be kept exactly.")
	case of == model.TypeInteger && (!isWhole || strings.ContainsAny(text, ".eE")): // To many, 1.000 is a thousand.
		return nil, phrase("Enter a whole number, such as 3.")
	case err != nil:
		return nil, phrase("Enter a number, such as 12.5.")
	}
	return number, ""
}

// writeValue undoes readValue.
func writeValue(of model.FieldType, value any) string {
	if text, is := value.(string); is && (of == model.TypeString || !json.Valid([]byte(text))) {
		return text
	}
	return jsonText(value)
}

// jsonText is for people. Its argument has been JSON before.
func jsonText[T any](value T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}

// datum is a variable, for reading.
type datum struct {
	Label, Text string
	Code        bool
}

// dataOf lists variables by the labels and in the order of the model's forms, and then the rest by name.
func (v *visit) dataOf(variables model.Variables, m *model.Model) (data []datum) {
	fields := slices.Clone(m.Inputs)
	for node := range m.AllNodes() {
		if node.Form != nil {
			fields = append(fields, node.Form.Fields...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		fields = append(fields, model.Field{Name: name})
	}
	left := maps.Clone(variables)
	for _, field := range fields {
		d := datum{Label: cmp.Or(field.Label, field.Name)}
		switch value := left[field.Name].(type) {
		case nil:
			continue
		case string:
			d.Text = value
		case bool:
			d.Text = map[bool]string{true: v.t("Yes"), false: v.t("No")}[value]
		case int, float64:
			d.Text = jsonText(value)
		default:
			d.Text, d.Code = jsonText(value), true
		}
		delete(left, field.Name)
		data = append(data, d)
	}
	return data
}
