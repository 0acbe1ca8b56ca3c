package console

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/model"
)

var fieldTypes = []model.FieldType{
	model.TypeString, model.TypeText, model.TypeDecimal, model.TypeInteger, model.TypeDate, model.TypeDateTime,
	model.TypeChoice, model.TypeBoolean, model.TypeUser, model.TypeDepartment, model.TypeFile, model.TypeTable,
}

func (d *designer) nameOfType(of model.FieldType) string {
	return d.t(cmp.Or(kindNames[string(of)], kindNames["any"]))
}

func (d *designer) newField(of model.FieldType) model.Field {
	return model.Field{Name: "field", Label: d.nameOfType(of), Type: of}
}

func (p *panel) typesOf(form design.Form) []model.FieldType {
	if form.Table != "" {
		return fieldTypes[:len(fieldTypes)-1]
	}
	return fieldTypes
}

func (p *panel) listFields(form design.Form) {
	p.within(p.put("list", "", ""), func() {
		for _, field := range form.Fields(p.m) {
			p.button("entry", labelOf(field), pickField(form, field.Name).Edit()).Hint = p.nameOfType(field.Type)
		}
	})
	adding := p.put("kinds", "", p.t("Add a field"))
	if form.Table != "" {
		adding.Label = p.t("Add a column")
	}
	p.within(adding, func() {
		for _, of := range p.typesOf(form) {
			p.button("button", p.nameOfType(of), path("field", string(of), form.Step, form.Table))
		}
	})
}

func (p *panel) drawField(field *model.Field) {
	form, wasLabelled := p.picked.Form, field.Label
	title := p.put("title", "", "")
	p.askText("label", "setting|Label", &field.Label)
	title.Label, title.Edit = labelOf(*field), ownerOf(form).Edit()
	p.askType(field)
	if field.Value == "" {
		p.askYesNo("required", "Required", &field.Required)
	}
	p.askByType(field)
	if field.Type != model.TypeTable && field.Type != model.TypeFile {
		p.askComputed(field)
	}
	p.askText("help", "Help text", &field.Help)
	if form == (design.Form{}) && field.Type != model.TypeTable && field.Type != model.TypeFile {
		p.askYesNo("summary", "Show it in lists", &field.Summary)
	}
	p.fold("shown.if", "Shown only if", field.When != "", func() { p.askCondition("when", &field.When, "") })
	p.fold("audience", "Who sees it", field.VisibleTo != nil, func() { p.askAudience(field) })
	p.fold("more", "More settings", false, func() {
		p.askBounds(field)
		p.askName(field, field.Label != wasLabelled)
	})
	p.within(p.put("kinds", "", ""), func() {
		p.button("button", p.t("Move up"), "/move/-1")
		p.button("button", p.t("Move down"), "/move/1")
	})
	if uses := p.usesOf(p.m, p.picked); uses != "" {
		p.note(uses)
	}
	p.button("danger", p.t("Remove this field"), "/remove")
}

// askType drops what only the type before had.
func (p *panel) askType(field *model.Field) {
	var types []option
	for _, of := range p.typesOf(p.picked.Form) {
		types = append(types, option{string(of), p.nameOfType(of)})
	}
	was := *field
	p.askChoice("type", "setting|Kind", (*string)(&field.Type), types)
	if field.Type != was.Type {
		*field = model.Field{
			Name: was.Name, Label: was.Label, Type: field.Type, Required: was.Required, Help: was.Help, When: was.When,
			VisibleTo: was.VisibleTo, Summary: was.Summary,
		}
		p.applies = false // The controls below were those of that type.
	}
}

func (p *panel) askByType(field *model.Field) {
	switch field.Type {
	case model.TypeDecimal:
		p.askText("unit", "Unit", &field.Unit).Hint = p.t("Such as EUR, or days.")
		places := fmt.Sprint(field.Places())
		p.askChoice("scale", "Decimal places", &places, []option{{"0", "0"}, {"1", "1"}, {"2", "2"}, {"3", "3"}, {"4", "4"}})
		if number, _ := p.wholeNumber("scale"); number != field.Places() {
			field.Scale = &number
		}
	case model.TypeChoice:
		p.section("setting|Options", func() { p.askOptions(field) })
	case model.TypeTable:
		p.section("Columns", func() { p.listFields(design.Form{Step: p.picked.Form.Step, Table: field.Name}) })
	}
	if slices.Contains([]model.FieldType{model.TypeChoice, model.TypeUser, model.TypeDepartment, model.TypeFile},
		field.Type) {
		p.askYesNo("multiple", "Allow several", &field.Multiple)
	}
}

// askOptions keeps the value of an option whose words change, since conditions and earlier requests hold that.
func (p *panel) askOptions(field *model.Field) {
	options := rows(
		p,
		"option",
		field.Options.All(),
		model.Option{},
		p.t("Add an option"),
		func(row string, o *model.Option) {
			standing := cmp.Or(o.Label, fmt.Sprint(cmp.Or[any](o.Value, "")))
			text := standing
			p.askText(row, "Option", &text)
			switch {
			case text == standing:
			case o.Value == nil || o.Value == "":
				o.Value = text
			default:
				o.Label = text
			}
		},
	)
	field.Options = nil
	for i := range options {
		options[i].Value = cmp.Or[any](options[i].Value, "")
		field.Options = model.ListOf(options...)
	}
}

// askComputed offers the sums and products that the form's numbers allow.
func (p *panel) askComputed(field *model.Field) {
	const typed = "typed"
	options := slices.Concat([]option{p.offer("", "Filled in")}, p.usualFormulas(*field),
		[]option{p.offer(typed, "Worked out by a formula")})
	standing := string(field.Value)
	if !slices.ContainsFunc(options, func(o option) bool { return o.Value == standing }) {
		standing = typed
	}
	how := standing
	p.askChoice("how", "Its value is", &how, options)
	if how == typed {
		p.askFormula("value", "Formula", &field.Value)
	} else if how != standing {
		field.Value = model.Expression(how)
	}
}

func (p *panel) usualFormulas(field model.Field) (formulas []option) {
	if !isNumeric(field) {
		return nil
	}
	var numbers []model.Field
	for _, other := range p.picked.Form.Fields(p.m) {
		for _, column := range other.Fields.All() {
			if isNumeric(column) && expression.Reference(column.Name) == model.Expression(column.Name) {
				sum := fmt.Sprintf("sum(%s, .%s ?? 0)", expression.Reference(other.Name), column.Name)
				formulas = append(formulas, option{sum, p.t("The sum of %s in %s", labelOf(column), labelOf(other))})
			}
		}
		if !isNumeric(other) || other.Name == field.Name || len(numbers) == 6 {
			continue
		}
		for _, factor := range numbers {
			product := expression.Reference(factor.Name) + " * " + expression.Reference(other.Name)
			formulas = append(formulas, option{string(product), labelOf(factor) + " × " + labelOf(other)})
		}
		numbers = append(numbers, other)
	}
	return formulas
}

func (p *panel) askAudience(field *model.Field) {
	restricted := field.VisibleTo != nil
	p.askYesNo("restricted", "Only those who fill it in, and some steps", &restricted)
	if !restricted {
		field.VisibleTo = nil
		return
	}
	field.VisibleTo = cmp.Or(field.VisibleTo, model.ListOf[string]())
	var steps []option
	for _, step := range design.Viewers(p.m) {
		steps = append(steps, option{step.ID, p.names.Step(step.ID)})
	}
	if len(steps) > 0 {
		p.askTicks("visibleTo", "The people of", (*[]string)(field.VisibleTo), steps)
	}
	p.note(p.t("Admins and auditors see it too."))
}

func (p *panel) askBounds(field *model.Field) {
	bound, least, most := *field, phrase("setting|At least"), phrase("setting|At most")
	switch {
	case isNumeric(*field), isTime(*field):
	case field.Type == model.TypeTable:
		bound, least, most = model.Field{Type: model.TypeInteger}, phrase("Fewest rows"), phrase("Most rows")
	case field.Type == model.TypeString, field.Type == model.TypeText:
		bound, least, most = model.Field{Type: model.TypeInteger}, phrase("Fewest characters"), phrase("Most characters")
	default:
		least = ""
	}
	if least != "" {
		p.askValue("min", least, bound, &field.Min)
		p.askValue("max", most, bound, &field.Max)
	}
	if field.Value == "" && field.Type != model.TypeTable && field.Type != model.TypeFile {
		p.askValue("default", "setting|Default", *field, &field.Default)
	}
}

var (
	madeUpName  = regexp.MustCompile(`^field\d*$`)
	wordOfLabel = regexp.MustCompile(`\pL[\pL\d]*`)
)

// askName lets a new field take its name from its first label, so that formulas and the file read well.
func (p *panel) askName(field *model.Field, relabelled bool) {
	form, old, name := p.picked.Form, field.Name, field.Name
	p.askText("name", "Name in formulas and exports", &name).Hint = p.t("A new name follows into every formula.")
	isNew := p.saved.Model == nil || form.Field(p.saved.Model, old) == nil
	follows := name == old && relabelled && isNew && madeUpName.MatchString(old)
	if follows {
		name = strings.ToLower(strings.Join(wordOfLabel.FindAllString(field.Label, 4), "_"))
	}
	if name == old {
		return
	}
	p.reshape = func(m *model.Model) (*model.Model, pick, error) {
		renamed, err := form.Rename(m, old, name)
		if err != nil && follows {
			return m, pickField(form, old), nil
		}
		return renamed, pickField(form, name), err
	}
}

// usesOf says where a field is used, if anywhere.
func (d *designer) usesOf(m *model.Model, field pick) string {
	uses, _ := field.Form.Uses(m, field.ID) // One that has gone has none.
	names := d.diagramReader().Names(m)
	var places []string
	for _, use := range uses {
		switch {
		case use.Field != "":
			places = append(places, labelOf(*use.Form.Field(m, use.Field)))
		case use.Line != "":
			places = append(places, names.Line(use.Line))
		case use.Step != "":
			places = append(places, names.Step(use.Step))
		default:
			places = append(places, changeTeller{visit: d.visit}.label(use.Key))
		}
	}
	if len(places) == 0 {
		return ""
	}
	return d.t("It is used in: %s", strings.Join(places, d.t("; ")))
}
