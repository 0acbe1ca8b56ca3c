package bpmn

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/model"
)

var fieldTypes = map[string]model.FieldType{
	"string": model.TypeString, "enum": model.TypeChoice, "date": model.TypeDate,
	"long": model.TypeInteger, "double": model.TypeNumber, "boolean": model.TypeBoolean,
}

// fields reads the form properties that a person can write.
func (b *body) fields(e *element) []model.Field {
	var fields []model.Field
	seen := map[string]bool{"": true}
	properties := slices.Collect(e.extensions("formProperty"))
	properties = slices.AppendSeq(properties, e.extension("formData").all(vendor, "formField"))
	for _, written := range properties {
		p := formProperty{body: b, element: written, Field: model.Field{
			Name:     cmp.Or(written.attr("variable"), written.attr("id")),
			Label:    cmp.Or(written.attr("name"), written.attr("label")),
			Type:     fieldTypes[written.attr("type")],
			Required: isTrue(written.attr("required")),
		}}
		if seen[p.Name] {
			continue
		}
		if isFalse(written.attr("writable")) || p.isReadOnly() {
			if p.writtenDefault() != "" {
				p.drop("the default", "nobody writes the property, so its variable stays as it is")
			}
			continue
		}
		switch p.Type {
		case "":
			if kind := written.attr("type"); kind != "" {
				p.drop(fmt.Sprintf("the type %.60q", kind), "the field takes any value")
			}
		case model.TypeChoice:
			p.readOptions()
		case model.TypeDate:
			p.readDatePattern()
		}
		p.readConstraints()
		p.readDefault()
		if written.attr("expression") != "" {
			p.drop("the expression", "it sets a variable of that name, if it is filled in")
		}
		seen[p.Name] = true
		fields = append(fields, p.Field)
	}
	return fields
}

// formProperty is Activiti's formProperty or Camunda's formField, on its way to a field.
type formProperty struct {
	model.Field
	body    *body
	element *element
}

func (p *formProperty) drop(what, instead string) {
	p.body.Warn(foreign.Dropped, p.body.converting.ID, p.element.line, "%s of the form property %.60q is dropped; %s",
		what, p.Name, instead)
}

// readOptions makes booleans of an enum of true and false, which the conditions after it take for such.
func (p *formProperty) readOptions() {
	var options []model.Option
	onlyBooleans, seen := true, map[string]bool{}
	for value := range p.element.all(vendor, "value") {
		if id := value.attr("id"); !seen[id] {
			options, seen[id] = append(options, model.Option{Value: id, Label: value.attr("name")}), true
			onlyBooleans = onlyBooleans && (id == "true" || id == "false")
		}
	}
	if options == nil {
		p.Type = model.TypeString
		return
	}
	for i := 0; i < len(options) && onlyBooleans; i++ {
		options[i].Value = options[i].Value == "true"
	}
	p.Options = model.ListOf(options...)
}

func (p *formProperty) readDatePattern() {
	pattern := p.element.attr("datePattern")
	layout, hasTime, err := form.DateLayout(pattern)
	if err != nil {
		p.Type = model.TypeString
		p.drop("the datePattern", "the field takes any text, since "+err.Error())
		return
	}
	if hasTime {
		p.Type = model.TypeDateTime
	}
	if layout != time.DateOnly {
		p.DatePattern = pattern
	}
}

func (p *formProperty) constraints() iter.Seq[*element] {
	return p.element.first(vendor, "validation").all(vendor, "constraint")
}

func (p *formProperty) isReadOnly() bool {
	return slices.ContainsFunc(slices.Collect(p.constraints()),
		func(c *element) bool { return c.attr("name") == "readonly" })
}

func (p *formProperty) readConstraints() {
	numeric, textual := p.Type == model.TypeInteger || p.Type == model.TypeNumber, p.Type == model.TypeString
	for constraint := range p.constraints() {
		name := constraint.attr("name")
		bound, err := values.ParseNumber(constraint.attr("config"))
		switch {
		case name == "required":
			p.Required = true
		case err == nil && (name == "min" && numeric || name == "minlength" && textual):
			p.Min = bound
		case err == nil && (name == "max" && numeric || name == "maxlength" && textual):
			p.Max = bound
		default:
			p.drop(fmt.Sprintf("the constraint %.60q", name), "the field is not checked for it")
		}
	}
}

func (p *formProperty) writtenDefault() string {
	return cmp.Or(p.element.attr("default"), p.element.attr("defaultValue"))
}

func (p *formProperty) readDefault() {
	written := p.writtenDefault()
	if written == "" {
		return
	}
	if juel.IsDynamic(written) {
		// The other engines do not ask for a property that has a default.
		p.Required = false
		p.drop("the default", "only a fixed one is kept, so the variable stays as it is unless the field is filled in")
		return
	}
	var value any = written
	if number, err := values.ParseNumber(written); err == nil &&
		(p.Type == model.TypeInteger || p.Type == model.TypeNumber) {
		value = number
	} else if p.Type == model.TypeBoolean &&
		(isTrue(written) || isFalse(written)) {
		value = isTrue(written)
	}
	held, fault := form.CheckDefault(p.Field, value, nil)
	if fault != nil {
		p.drop("the default", "it "+fault.Message)
		return
	}
	p.Default = held
}
