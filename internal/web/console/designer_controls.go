package console

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/model"
)

// askText is for one line, unless the text has several.
func (p *panel) askText(name string, label phrase, value *string) *part {
	kind := "text"
	if strings.Contains(*value, "\n") {
		kind = "comment"
	}
	if _, changed := p.bind(name, *value); changed {
		*value = p.text(name)
	}
	return p.put(kind, name, p.t(label))
}

// askWord is askText with some words on offer.
func (p *panel) askWord(name string, label phrase, value *string, words []option) *part {
	asked := p.askText(name, label, value)
	if asked.Kind == "text" {
		asked.Kind, asked.Words = "word", words
	}
	return asked
}

// askFormula completes the names of fields.
func (p *panel) askFormula(name string, label phrase, value *model.Expression) *part {
	fields := design.Variables(p.m)
	if p.picked.Form.Table != "" {
		fields = slices.Concat(p.picked.Form.Fields(p.m), fields)
	}
	var words []option
	for _, field := range fields {
		words = append(words, option{string(expression.Reference(field.Name)), labelOf(field)})
	}
	asked := p.askWord(name, label, (*string)(value), append(words, option{"starter", p.t("The starter")}))
	if asked.Kind == "word" {
		asked.Kind = "formula"
	}
	return asked
}

func (p *panel) offer(value string, label phrase) option { return option{value, p.t(label)} }

// askChoice also offers a value that the options lack, if the model has it.
func (p *panel) askChoice(name string, label phrase, value *string, options []option) *part {
	isOffered := func(value string) bool {
		return slices.ContainsFunc(options, func(o option) bool { return o.Value == value })
	}
	if !isOffered(*value) {
		options = slices.Insert(slices.Clone(options), 0, option{*value, cmp.Or(*value, p.t("Choose…"))})
	}
	if _, changed := p.bind(name, *value); changed && isOffered(p.form.Get(name)) {
		*value = p.form.Get(name)
	}
	p.form.Set(name, *value)
	asked := p.put("select", name, p.t(label))
	asked.Options = options
	return asked
}

// askKind is askChoice for a value that also has a name for its zero, such as a mode.
func (p *panel) askKind(name string, label phrase, value *string, zero string, options []option) {
	standing := cmp.Or(*value, zero)
	kind := standing
	p.askChoice(name, label, &kind, options)
	if kind != standing {
		*value = kind
		if kind == zero {
			*value = ""
		}
	}
}

func (p *panel) askTicks(name string, label phrase, values *[]string, options []option) {
	var ticked []string
	for _, offered := range options {
		if slices.Contains(*values, offered.Value) {
			ticked = append(ticked, offered.Value)
		}
	}
	if texts, changed := p.bind(name, ticked...); changed {
		*values = texts
	}
	p.put("checkboxes", name, p.t(label)).Options = options
}

func (p *panel) askYesNo(name string, label phrase, value *bool) {
	var standing []string
	if *value {
		standing = []string{"yes"}
	}
	texts, _ := p.bind(name, standing...)
	*value = len(texts) > 0
	p.put("tick", name, p.t(label))
}

// askNumber shows zero as nothing.
func (p *panel) askNumber(name string, label phrase, value *int) *part {
	if _, changed := p.bind(name, strings.TrimPrefix(strconv.Itoa(*value), "0")); changed {
		if number, _ := p.wholeNumber(name); p.faults[name] == "" {
			*value = max(number, 0)
		}
	}
	return p.put("number", name, p.t(label))
}

// askDuration counts in the largest unit that fits. A length that none does stays as it is written.
func (p *panel) askDuration(name string, label phrase, value *model.Duration) *part {
	length, err := schedule.ParseDuration(*value)
	if *value != "" && (err != nil || length%time.Minute != 0) {
		return p.askText(name+".written", label, (*string)(value))
	}
	count, unit := "", "days"
	for _, larger := range []string{"minutes", "hours", "days"} {
		if *value != "" && length%units[larger] == 0 {
			count, unit = strconv.Itoa(int(length/units[larger])), larger
		}
	}
	if !p.wasShown(name) {
		p.form.Set(name+unitSuffix, unit)
	}
	if _, changed := p.bind(name, count); changed || p.text(name+unitSuffix) != unit {
		p.takeDuration(name, value)
	}
	asked := p.put("duration", name, p.t(label))
	asked.Options = []option{p.offer("days", "days"), p.offer("hours", "hours"), p.offer("minutes", "minutes")}
	return asked
}

func (p *panel) takeDuration(name string, value *model.Duration) {
	count, given := p.wholeNumber(name)
	switch unit := p.text(name + unitSuffix); {
	case p.faults[name] != "":
	case !given:
		*value = ""
	case unit == "minutes":
		*value = model.Duration(strconv.Itoa(count) + "m")
	case unit == "hours":
		*value = model.Duration(strconv.Itoa(count) + "h")
	default:
		*value = model.Duration("P" + strconv.Itoa(count) + "D")
	}
}

// askValue asks as a request's form would for a field. What cannot be read leaves the value as it is.
func (p *panel) askValue(name string, label phrase, of model.Field, value *any) *part {
	field := model.Field{
		Name: name, Label: p.t(label), Type: of.Type, Options: of.Options, Scale: of.Scale, Unit: of.Unit,
		Multiple: of.Multiple,
	}
	if of.Type == model.TypeBoolean {
		field.Type = model.TypeChoice // Unlike two buttons, a list can be left empty.
		field.Options = model.ListOf(model.Option{Value: true, Label: p.t("Yes")},
			model.Option{Value: false, Label: p.t("No")})
	}
	if !p.wasShown(name) {
		p.form.Del(name)
		p.writeFields("", []model.Field{field}, map[string]any{name: *value})
	}
	p.form.Del(name + searchSuffix) // Half a name is not yet a choice.
	shown, read := p.reader.read(name, name, field, *value)
	if shown.unreadable == "" {
		*value = read
	}
	p.faults[name] = shown.unreadable
	asked := p.put("value", name, field.Label)
	asked.Field = shown
	return asked
}

// askFormulas is for values by their names.
func (p *panel) askFormulas(name string, label phrase, values *map[string]model.Expression, names []option) {
	type entry struct {
		name    string
		formula model.Expression
	}
	var entries []entry
	for _, key := range slices.Sorted(maps.Keys(*values)) {
		entries = append(entries, entry{key, (*values)[key]})
	}
	p.section(label, func() {
		entries = rows(p, name, entries, entry{}, p.t("Add a value"), func(row string, e *entry) {
			p.askWord(row+".name", "Name", &e.name, names)
			p.askFormula(row+".formula", "Formula", &e.formula)
		})
	})
	*values = map[string]model.Expression{}
	for _, e := range entries {
		if e.name != "" && e.formula != "" {
			(*values)[e.name] = e.formula
		}
	}
}

// askCalendar is left out where there is none to choose.
func (p *panel) askCalendar(name string, value *string) {
	// Without the list, the model's own is still shown.
	all, _ := readAll(
		func(paging api.Paging) (api.Page[api.Calendar], error) { return p.session.Calendars(p.ctx, paging) },
	)
	options := []option{p.offer("", "All hours of all days")}
	for _, calendar := range all.Items {
		options = append(options, option{calendar.ID, p.t("Working time of %s", cmp.Or(calendar.Name, calendar.ID))})
	}
	if len(options) > 1 || *value != "" {
		p.askChoice(name, "What counts", value, options)
	}
}

func optionsOfFields(fields []model.Field) (options []option) {
	for _, field := range fields {
		options = append(options, option{field.Name, labelOf(field)})
	}
	return options
}
