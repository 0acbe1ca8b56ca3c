package console

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// unitSuffix names the list beside a deadline's number.
const unitSuffix = ".unit"

var units = map[string]time.Duration{"minutes": time.Minute, "hours": time.Hour, "days": 24 * time.Hour}

func choiceName(kind api.NeedKind, node string) string { return "choice." + string(kind) + "." + node }

// askFor makes a control for each need.
func (v *visit) askFor(needs []api.Need, m *model.Model) []control {
	controls := make([]control, len(needs))
	for i, need := range needs {
		c, step := control{Name: choiceName(need.Kind, need.Node), Required: true}, nodeName(m, need.Node)
		switch need.Kind {
		case api.NeedRoute:
			c.Kind, c.Label = "radio", v.t("Where does it go next?")
			for _, id := range need.Options {
				c.Options = append(c.Options, option{id, routeName(m, id)})
			}
		case api.NeedExecutors:
			c.Kind, c.Label = "people", v.t("Who does “%s”?", step)
			if need.Options != nil {
				c.Kind = "checkboxes"
			}
			for _, id := range need.Options {
				c.Options = append(c.Options, option{id, v.name(id)})
			}
		case api.NeedCount:
			c.Kind, c.Label = "number", v.t("How many must approve “%s”?", step)
			if need.Max != "" {
				c.Hint = v.t("From %s to %s.", need.Min, need.Max)
			}
		case api.NeedDeadline:
			c.Kind, c.Label, c.Hint = "duration", v.t("How long may “%s” take?", step), v.boundsOf(need)
			c.Options = []option{{"days", v.t("days")}, {"hours", v.t("hours")}, {"minutes", v.t("minutes")}}
		}
		controls[i] = c
	}
	return controls
}

func (v *visit) boundsOf(need api.Need) string {
	var bounds []string
	if least, err := schedule.ParseDuration(model.Duration(need.Min)); err == nil {
		bounds = append(bounds, v.t("At least %s.", v.exactly(least)))
	}
	if most, err := schedule.ParseDuration(model.Duration(need.Max)); err == nil {
		bounds = append(bounds, v.t("At most %s.", v.exactly(most)))
	}
	return strings.Join(bounds, " ")
}

// readChoices reads whichever controls of askFor were posted.
func (v *visit) readChoices(m *model.Model) api.Choices {
	choices := api.Choices{
		Route: v.form.Get(choiceName(api.NeedRoute, "")), Executors: map[string][]string{},
		Deadlines: map[string]model.Duration{}, Counts: map[string]int{},
	}
	for node := range m.AllNodes() {
		if people := v.picked(choiceName(api.NeedExecutors, node.ID)); len(people) > 0 {
			choices.Executors[node.ID] = people
		}
		if count, given := v.wholeNumber(choiceName(api.NeedCount, node.ID)); given {
			choices.Counts[node.ID] = count
		}
		deadline := choiceName(api.NeedDeadline, node.ID)
		if length, given := v.wholeNumber(deadline); given {
			minutes := float64(length) * units[v.text(deadline+unitSuffix)].Minutes()
			choices.Deadlines[node.ID] = model.Duration(fmt.Sprintf("%.0fm", minutes))
		}
	}
	return choices
}

// keepNeeded drops the choices that were made for a way which the request no longer takes.
func (v *visit) keepNeeded(choices api.Choices, needs []api.Need) api.Choices {
	isStale := func(kind api.NeedKind, node string) bool {
		needed := slices.ContainsFunc(needs, func(need api.Need) bool { return need.Kind == kind && need.Node == node })
		if !needed {
			delete(v.faults, choiceName(kind, node))
		}
		return !needed
	}
	if isStale(api.NeedRoute, "") {
		choices.Route = ""
	}
	maps.DeleteFunc(choices.Executors, func(node string, _ []string) bool { return isStale(api.NeedExecutors, node) })
	maps.DeleteFunc(choices.Deadlines, func(node string, _ model.Duration) bool { return isStale(api.NeedDeadline, node) })
	maps.DeleteFunc(choices.Counts, func(node string, _ int) bool { return isStale(api.NeedCount, node) })
	return choices
}

// needsAsked are those that the posted form had, so that no choice is lost while the engine cannot be asked.
func (v *visit) needsAsked(m *model.Model) (needs []api.Need) {
	if route := v.form.Get(choiceName(api.NeedRoute, "")); route != "" {
		needs = append(needs, api.Need{Kind: api.NeedRoute, Options: []string{route}})
	}
	for node := range m.AllNodes() {
		for _, kind := range []api.NeedKind{api.NeedExecutors, api.NeedDeadline, api.NeedCount} {
			if v.chosen("asked", choiceName(kind, node.ID)) {
				needs = append(needs, api.Need{Kind: kind, Node: node.ID})
			}
		}
	}
	return needs
}

// blameUnmade marks the choices that were asked for and left open, beside the faults of a form's fields.
func (v *visit) blameUnmade(choices []control) {
	for _, c := range choices {
		if v.chosen("asked", c.Name) && v.text(c.Name) == "" {
			v.faults[c.Name] = cmp.Or(v.faults[c.Name], v.t("Make a choice here."))
		}
	}
}

func (v *visit) wholeNumber(name string) (int, bool) {
	if v.text(name) == "" {
		return 0, false
	}
	value, fault := v.readNumber(model.Field{Type: model.TypeInteger}, v.text(name))
	if fault != "" {
		v.faults[name] = fault
	}
	number, given := value.(int)
	return number, given
}

// blameChoices puts a refusal of choices beside those that it concerns. A need
// that the form did not have yet is a question, not a fault.
func (v *visit) blameChoices(refusal api.Error) {
	// A count or a deadline has its bounds beside it. Only the engine can say why a person will not do.
	needsDetail := false
	for _, need := range refusal.Needs {
		name := choiceName(need.Kind, need.Node)
		switch {
		case !v.chosen("asked", name):
		case v.text(name) == "":
			v.faults[name] = v.t("Make a choice here.")
		case concerns(refusal.Detail, need):
			v.faults[name] = v.t("This choice is not allowed.")
			needsDetail = needsDetail || need.Kind == api.NeedExecutors
		}
	}
	v.alert.Calm = len(v.faults) == 0
	if !needsDetail {
		v.alert.Detail = ""
	}
}

// concerns reports whether a refusal, which lists all needs, finds fault with this one.
func concerns(detail string, need api.Need) bool {
	words := []string{string(need.Kind) + " for"}
	if need.Kind == api.NeedExecutors {
		words = []string{"executors of", "executor of", "chosen for"}
	}
	return slices.ContainsFunc(words,
		func(word string) bool { return strings.Contains(detail, fmt.Sprintf("%s %q", word, need.Node)) })
}

// routeName says where a line leads.
func routeName(m *model.Model, id string) string {
	lines := slices.Clone(m.Lines)
	for node := range m.AllNodes() {
		lines = append(lines, node.Lines...)
	}
	for _, line := range lines {
		if cmp.Or(line.ID, line.From+"-"+line.To) == id {
			return strings.TrimSpace(line.Name + " → " + nodeName(m, line.To))
		}
	}
	return id
}
