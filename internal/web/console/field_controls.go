package console

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/model"
)

// asAsked makes a choice of a field that has options and no type. Only a program can give it another value.
func asAsked(field model.Field) model.Field {
	if field.Type == "" && field.Options != nil {
		field.Type, field.Required = model.TypeChoice, true
	}
	return field
}

// controlOf chooses a field's control.
func (r *fieldReader) controlOf(name string, field model.Field) control {
	field = asAsked(field)
	c := control{
		Kind: "prose", Name: name, Label: labelOf(field), Hint: field.Help, Required: field.Required && field.Default == nil,
	}
	if field.Value != "" {
		c.Kind, c.Required = "computed", false
		return c
	}
	switch field.Type {
	case model.TypeText:
		c.Kind = "comment"
	case model.TypeInteger, model.TypeNumber, model.TypeDecimal:
		c.Kind = "quantity"
	case model.TypeBoolean:
		c.Kind, c.Options = "radio", []option{{"true", r.t("Yes")}, {"false", r.t("No")}}
	case model.TypeObject:
		c.Kind, c.Hint = "code", cmp.Or(c.Hint, r.t("A JSON object."))
	case model.TypeArray:
		c.Kind, c.Hint = "code", cmp.Or(c.Hint, r.t("A JSON list."))
	case model.TypeDate:
		c.Kind = "date"
	case model.TypeDateTime:
		c.Kind, c.Hint = "datetime-local", strings.TrimSpace(c.Hint+" "+r.t("In the time zone %s.", r.zone))
	case model.TypeUser:
		c.Kind = map[bool]string{false: "person", true: "people"}[field.Multiple]
	case model.TypeChoice:
		for _, offered := range field.Options.All() {
			c.Options = append(c.Options, option{r.writeField(field, offered.Value), r.showValue(field, offered.Value)})
		}
		c = r.asChoice(c, field)
	case model.TypeDepartment:
		c.Options = r.allDepartments()
		c = r.asChoice(c, field)
	case model.TypeTable:
		c.Kind = "table"
	case model.TypeFile:
		c.Kind = "files"
	}
	return c
}

// asChoice lays a control's options out. A value that is not among them stays, for the engine to judge.
func (r *fieldReader) asChoice(c control, field model.Field) control {
	for _, held := range r.form[c.Name] {
		if held != "" && !slices.ContainsFunc(c.Options, func(o option) bool { return o.Value == held }) {
			c.Options = append(slices.Clip(c.Options), option{held, held})
		}
	}
	const fewOptions = 4
	switch inTable := strings.HasSuffix(c.Name, "]."+field.Name); {
	case field.Multiple:
		c.Kind = "checkboxes"
	case field.Required && len(c.Options) <= fewOptions && !inTable: // A radio button cannot be unset.
		c.Kind = "radio"
	default:
		c.Kind, c.Options = "select", append([]option{{"", r.t("Choose…")}}, c.Options...)
	}
	return c
}

// allDepartments names each with the one above it, where names repeat.
func (r *fieldReader) allDepartments() []option {
	if r.departments != nil {
		return r.departments
	}
	// If this fails, the form still shows what it holds.
	all, _ := readAll(
		func(paging api.Paging) (api.Page[api.Department], error) { return r.session.Departments(r.ctx, paging) },
	)
	names, uses := map[string]string{}, map[string]int{}
	for _, department := range all.Items {
		names[department.ID] = cmp.Or(department.Name, department.ID)
		uses[names[department.ID]]++
	}
	r.departments = []option{}
	for _, department := range all.Items {
		name := names[department.ID]
		if uses[name] > 1 {
			name += " (" + cmp.Or(names[department.Parent], department.ID) + ")"
		}
		r.departments = append(r.departments, option{department.ID, name})
	}
	slices.SortFunc(r.departments, func(a, b option) int { return strings.Compare(a.Label, b.Label) })
	return r.departments
}

// localTime is how a browser's control writes a time.
const localTime = "2006-01-02T15:04"

// readField gives what a control holds as a value, or says what is wrong with it.
func (v *visit) readField(field model.Field, text string) (value any, fault string) {
	field = asAsked(field)
	switch field.Type {
	case model.TypeInteger, model.TypeNumber, model.TypeDecimal:
		return v.readNumber(field, text)
	case model.TypeString, model.TypeText, model.TypeDate, model.TypeUser, model.TypeDepartment:
		return text, ""
	case model.TypeDateTime:
		if at, err := time.ParseInLocation(localTime, text, v.zone); err == nil {
			return at.Format(time.RFC3339), ""
		}
		return text, ""
	case model.TypeChoice:
		for _, offered := range field.Options.All() {
			if v.writeField(field, offered.Value) == text {
				return offered.Value, ""
			}
		}
		return text, ""
	}
	value, wrong := readValue(field.Type, text)
	if wrong != "" {
		return nil, v.t(wrong)
	}
	return value, ""
}

// writeField undoes readField, and gives a file's id.
func (v *visit) writeField(field model.Field, value any) string {
	field = asAsked(field)
	text, isText := value.(string)
	switch field.Type {
	case model.TypeString, model.TypeText, model.TypeDate, model.TypeUser, model.TypeDepartment:
		if isText {
			return text
		}
	case model.TypeDateTime:
		if at, err := time.Parse(time.RFC3339, text); err == nil {
			return at.In(v.zone).Format(localTime)
		}
	case model.TypeDecimal:
		switch value.(type) {
		case int, float64:
			return strings.ReplaceAll(readable.Decimal(field, value), ",", "")
		}
	case model.TypeFile:
		if file, isFile := attachmentOf(value); isFile {
			return file.ID
		}
	}
	return writeValue(value)
}
