package console

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/model"
)

var operatorNames = map[expression.Operator]phrase{
	expression.Equals: phrase("is"), expression.Differs: phrase("is not"),
	expression.Over: phrase("is over"), expression.AtLeast: phrase("is at least"),
	expression.Under: phrase("is under"), expression.AtMost: phrase("is at most"),
	expression.Contains: phrase("contains"), expression.Has: phrase("includes"),
	expression.IsEmpty: phrase("is empty"), expression.IsFilled: phrase("is filled in"),
}

var operatorNamesOfTimes = map[expression.Operator]phrase{
	expression.Over: phrase("is after"), expression.AtLeast: phrase("is on or after"),
	expression.Under: phrase("is before"), expression.AtMost: phrase("is on or before"),
}

func isTime(field model.Field) bool {
	return field.Type == model.TypeDate || field.Type == model.TypeDateTime
}

// operatorsFor has the likeliest first.
func operatorsFor(field model.Field) []expression.Operator {
	var own []expression.Operator
	switch {
	case field.Type == model.TypeTable, field.Type == model.TypeFile:
	case field.Multiple:
		own = append(own, expression.Has)
	case isNumeric(field), isTime(field):
		own = append(own, expression.Over, expression.AtLeast, expression.Under, expression.AtMost, expression.Equals,
			expression.Differs)
	case field.Type == model.TypeString, field.Type == model.TypeText:
		own = append(own, expression.Equals, expression.Differs, expression.Contains)
	default:
		own = append(own, expression.Equals, expression.Differs)
	}
	return append(own, expression.IsFilled, expression.IsEmpty)
}

// askCondition builds one from comparisons, or lets it be typed. Without any it is none.
func (p *panel) askCondition(name string, value *model.Expression, none model.Expression) {
	standing, isPlain := expression.ReadCondition(*value)
	mustBeTyped := !isPlain && *value != none && *value != ""
	isTyped := mustBeTyped || p.wasShown(name+".typed") && p.form.Has(name+".typed")
	if isTyped {
		p.askFormula(name+".formula", "Formula", value)
		*value = cmp.Or(*value, none)
	} else if built := p.askComparisons(name, standing, none != ""); !reflect.DeepEqual(built, standing) {
		*value = cmp.Or(built.Expression(), none)
	}
	p.form.Del(name + ".typed")
	if isTyped {
		p.form.Set(name+".typed", "yes")
	}
	if _, isPlain := expression.ReadCondition(*value); isPlain || *value == none || *value == "" {
		p.put("tick", name+".typed", p.t("Type it as a formula"))
	}
}

func (p *panel) askComparisons(name string, standing expression.Condition, wanted bool) expression.Condition {
	shown := slices.Clone(standing.Comparisons)
	if len(shown) == 0 && wanted {
		shown = append(shown, expression.Comparison{})
	}
	shown = rows(p, name, shown, expression.Comparison{}, p.t("Add a condition"), p.askComparison)
	joint := "and"
	if standing.Any {
		joint = "or"
	}
	if len(shown) > 1 {
		p.askChoice(name+".joint", "It holds if", &joint,
			[]option{p.offer("and", "all of these hold"), p.offer("or", "any of these holds")})
	}
	var built expression.Condition
	for _, c := range shown {
		if c.Name != "" && (c.Value != nil || !c.Operator.TakesValue()) {
			built.Comparisons = append(built.Comparisons, c)
		}
	}
	built.Any = joint == "or" && len(built.Comparisons) > 1
	return built
}

func (p *panel) askComparison(row string, c *expression.Comparison) {
	fields, was := design.Variables(p.m), *c
	if p.picked.Form.Table != "" {
		fields = slices.Concat(p.picked.Form.Fields(p.m), fields)
	}
	if p.picked.Kind == fieldPart {
		fields = slices.DeleteFunc(fields, func(field model.Field) bool { return field.Name == p.picked.ID })
	}
	asked := p.askChoice(row+".field", "Field", &c.Name,
		append([]option{p.offer("", "Choose…")}, optionsOfFields(fields)...))
	if len(fields) == 0 {
		asked.Hint = p.t("The form has no fields yet. Add some under Form.")
	}
	if c.Name == "" {
		return
	}
	field := model.Field{Name: c.Name}
	if i := slices.IndexFunc(fields, func(field model.Field) bool { return field.Name == c.Name }); i >= 0 {
		field = fields[i]
	}
	if c.Name != was.Name {
		c.Operator, c.Value = operatorsFor(field)[0], nil
	}
	// Another field has other controls, which begin anew.
	row += "." + c.Name
	p.askChoice(row+".operator", "Comparison", (*string)(&c.Operator), p.operatorOptions(field))
	if c.Operator.TakesValue() {
		field.Multiple = false
		p.askValue(row+".value", "Value", field, &c.Value)
	} else {
		c.Value = nil
	}
	if !reflect.DeepEqual(*c, was) {
		c.MayBeUnset = !field.Required || field.When != "" || (design.Form{}).Field(p.m, c.Name) == nil
	}
}

func (p *panel) operatorOptions(field model.Field) (options []option) {
	for _, operator := range operatorsFor(field) {
		label := operatorNames[operator]
		if isTime(field) {
			label = cmp.Or(operatorNamesOfTimes[operator], label)
		}
		options = append(options, option{string(operator), p.t(label)})
	}
	return options
}
