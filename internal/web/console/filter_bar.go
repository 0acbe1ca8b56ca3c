package console

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// filterBar is the search box and the filters of a list. They live in the page's address, so that it can be reloaded,
// kept and passed on. A list leaves empty the choices that it does not have.
type filterBar struct {
	// Kept are parameters that are no filters, and Clear the list's address with only those.
	Kept  []option
	Clear string

	Definitions, Statuses, Departments, Sorts []option
	Starter, Assignee                         bool
	// Fields are the controls for the chosen definition's fields.
	Fields []control
	// InUse counts the filters besides the search box.
	InUse int

	definitionID string
	declared     []model.Field
	query        api.InstanceQuery
}

var plainFilters = []string{"definition", "status", "starter", "assignee", "key", "parent", "from", "to", "department"}

// Filtered reports whether anything may be left out.
func (b *filterBar) Filtered() bool { return b.InUse > 0 || b.query.Words != "" }

// filters reads the bar into its query. What cannot be read is a fault beside its control.
func (v *visit) filters(bar filterBar) *filterBar {
	b, kept := &bar, url.Values{}
	for _, parameter := range b.Kept {
		kept.Set(parameter.Value, parameter.Label)
	}
	b.Clear = strings.TrimSuffix(v.request.URL.EscapedPath()+"?"+kept.Encode(), "?")
	b.query = api.InstanceQuery{
		DefinitionID: cmp.Or(b.definitionID, v.text("definition")), Status: api.Status(v.text("status")),
		Starter: v.pickedOne("starter"), Assignee: v.pickedOne("assignee"),
		BusinessKey: v.text("key"), ParentID: v.text("parent"),
		Search: api.Search{
			Words: v.text("q"),
			From:  v.text("from"), To: v.dayAfter("to"), TimeZone: v.zone.String(),
			Department: v.text("department"),
		},
	}
	if b.query.Status == undoingFilter {
		b.query.Status, b.query.Undoing = "", true
	}
	for _, name := range plainFilters {
		if v.text(name) != "" || v.faults[name] != "" {
			b.InUse++
		}
	}
	b.declared = v.fieldsOf(b.query.DefinitionID)
	for _, field := range b.declared {
		v.addFieldFilter(b, field)
	}
	// A sort by another definition's field is left over from before the definition was changed.
	if sort := v.text("sort"); slices.ContainsFunc(b.Sorts, func(o option) bool { return o.Value == sort }) {
		b.query.Sort = sort
	}
	return b
}

// dayAfter makes a last day, as people give it, into the bound that the engine takes.
func (v *visit) dayAfter(name string) string {
	day, err := time.Parse(time.DateOnly, v.text(name))
	if err != nil {
		return v.text(name)
	}
	return day.AddDate(0, 0, 1).Format(time.DateOnly)
}

// addFieldFilter gives numbers and dates a range and a sort, and choices a list. Text is found by the search box.
func (v *visit) addFieldFilter(b *filterBar, field model.Field) {
	name, label := "var."+field.Name, labelOf(field)
	add := func(c control, narrow func(api.FieldFilter, string, string) api.FieldFilter) {
		b.Fields = append(b.Fields, c)
		text := v.text(c.Name)
		if text == "" {
			return
		}
		b.InUse++
		if c.Kind == "number" {
			number, fault := v.readNumber(field, text)
			if fault != "" {
				v.faults[c.Name] = fault
				return
			}
			text = writeValue(number)
		}
		b.query.Fields = narrow(b.query.Fields, field.Name, text)
	}
	addRange := func(kind string) {
		add(newControl(kind, name+".gte", v.t("%s, at least", label)), api.FieldFilter.AtLeast)
		add(newControl(kind, name+".lte", v.t("%s, at most", label)), api.FieldFilter.AtMost)
		if b.Sorts != nil {
			b.Sorts = append(b.Sorts, option{"-" + name, v.t("%s, highest first", label)},
				option{name, v.t("%s, lowest first", label)})
		}
	}
	list := newControl("select", name, label)
	list.Options = []option{{"", v.t("All")}}
	switch {
	case isNumeric(field):
		addRange("number")
	case field.Type == model.TypeDate, field.Type == model.TypeDateTime:
		addRange("date")
	case field.Type == model.TypeBoolean:
		list.Options = append(list.Options, option{"true", v.t("Yes")}, option{"false", v.t("No")})
		add(list, api.FieldFilter.Is)
	case field.Type == model.TypeChoice:
		for _, o := range field.Options.All() {
			list.Options = append(list.Options, option{writeValue(o.Value), v.showValue(field, o.Value)})
		}
		add(list, api.FieldFilter.Is)
	}
}

// offerChoices fills in the definitions and departments, which only a page that shows the bar needs.
func (v *visit) offerChoices(b *filterBar) error {
	tree, err := v.organisation()
	if err != nil {
		return err
	}
	if choices := tree.options(v.t("All"), ""); len(choices) > 1 && b.Starter {
		b.Departments = choices
	}
	if b.definitionID != "" {
		return nil
	}
	definitions, err := v.session.Definitions(v.ctx,
		api.DefinitionQuery{Paging: api.Paging{Limit: 500}, Version: api.Published})
	b.Definitions = []option{{"", v.t("All")}}
	for _, version := range definitions.Items {
		b.Definitions = append(b.Definitions, option{version.DefinitionID, titleOf(version)})
	}
	if id := b.query.DefinitionID; !slices.ContainsFunc(b.Definitions, func(o option) bool { return o.Value == id }) {
		b.Definitions = append(b.Definitions, option{id, id})
	}
	return err
}

// statusName is that of all the requests which have a status, whatever their cause.
func (v *visit) statusName(status api.Status) string {
	if status == api.StatusCancelled {
		return v.t("Withdrawn or cancelled")
	}
	if status == api.StatusRejected {
		return v.t("Rejected or given up")
	}
	return v.t(stateOf(status).Label)
}

func (v *visit) statusOptions() []option {
	all := []option{{"", v.t("All")}}
	for _, status := range statuses {
		all = append(all, option{string(status), v.statusName(status)})
	}
	return all
}

// search runs a list unless its filters are at fault. It shows a refusal of them on the page, where they can be mended.
func (v *visit) search(b *filterBar, list func() error) error {
	err := v.checkFaults()
	if err == nil {
		err = list()
	}
	if errors.Is(err, api.InvalidRequest) || errors.Is(err, api.InvalidInput) {
		v.refuse(err)
	} else if err != nil {
		return err
	}
	return v.offerChoices(b)
}
