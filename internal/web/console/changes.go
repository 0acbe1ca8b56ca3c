package console

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/internal/formats/diagram"
	"github.com/flowledger/flowledger/model"
)

// changedPart is a step, a way between two, or the workflow itself, with what differs between two versions.
type changedPart struct {
	// Kind is that of api.Change.
	Kind, Title string
	Settings    []changedSetting
}

// changedSetting has lines. Was or Now has none where there was or is no value.
type changedSetting struct {
	Label    string
	Was, Now []string
}

// settingNames are by a model's keys. The rest, which only those who write them meet, keep their keys.
var settingNames = map[string]phrase{
	"name":           phrase("Name"),
	"description":    phrase("setting|Description"),
	"type":           phrase("setting|Kind"),
	"title":          phrase("Title"),
	"inputs":         phrase("Inputs"),
	"outputs":        phrase("Outputs"),
	"starters":       phrase("Who may start it"),
	"withdrawUntil":  phrase("Can be withdrawn until"),
	"candidate":      phrase("Who is asked"),
	"assignee":       phrase("Who is asked"),
	"cc":             phrase("Who gets a copy"),
	"mode":           phrase("How they decide"),
	"count":          phrase("How many decide"),
	"ifNobody":       phrase("If there is nobody"),
	"ifStarter":      phrase("If it is the requester"),
	"ifRepeated":     phrase("If they have approved before"),
	"excludeStarter": phrase("Leaves out the requester"),
	"deadline":       phrase("setting|Deadline"),
	"remind":         phrase("setting|Reminders"),
	"form":           phrase("setting|Form"),
	"fields":         phrase("setting|Fields"),
	"condition":      phrase("setting|Condition"),
	"when":           phrase("setting|Condition"),
	"default":        phrase("setting|Default"),
	"after":          phrase("setting|After"),
	"every":          phrase("setting|Every"),
	"then":           phrase("setting|Then"),
	"from":           phrase("setting|From"),
	"to":             phrase("setting|To"),
	"min":            phrase("setting|At least"),
	"max":            phrase("setting|At most"),
	"required":       phrase("Required"),
	"chosenAt":       phrase("setting|Chosen at"),
	"userIds":        phrase("People"),
	"groupIds":       phrase("Groups"),
	"departmentIds":  phrase("Departments"),
	"expression":     phrase("setting|Rule"),
	"definitionId":   phrase("setting|Calls"),
	"version":        phrase("setting|Version"),
	"lineOrder":      phrase("Order of the ways out"),
	"checks":         phrase("setting|Checks"),
	"label":          phrase("setting|Label"),
	"options":        phrase("setting|Options"),
	"calendar":       phrase("setting|Calendar"),
	"unit":           phrase("Unit"),
	"on":             phrase("It is taken"),
	"distinctFrom":   phrase("Never someone who decided at"),
	"quorum":         phrase("Approvals needed"),
}

// changeTeller words the changes between two models.
type changeTeller struct {
	*visit
	before, after *model.Model
	names         diagram.Names
}

func (v *visit) tellChanges(before, after *model.Model, changes []api.Change) (parts []changedPart) {
	teller := changeTeller{v, before, after, v.diagramReader().Names(after)}
	for i, change := range changes {
		if i == 0 || change.Part != changes[i-1].Part || change.ID != changes[i-1].ID {
			parts = append(parts, changedPart{Kind: change.Kind, Title: teller.title(change)})
		}
		part := &parts[len(parts)-1]
		part.Settings = append(part.Settings, teller.settings(change)...)
	}
	return parts
}

func (c changeTeller) title(change api.Change) string {
	switch change.Part {
	case "node":
		return c.t("Step “%s”", c.stepName(change.ID))
	case "line":
		return c.way(change.ID)
	}
	return c.t("The workflow")
}

func (c changeTeller) stepName(id string) string {
	if findNode(c.after, id).ID == "" {
		return c.diagramReader().Names(c.before).Step(id)
	}
	return c.names.Step(id)
}

func (v *visit) nameOfStep(node model.Node) string {
	switch {
	case node.Name != "":
		return node.Name
	case node.Type == model.Start:
		return v.t("step|Start")
	case node.Type == model.End:
		return v.t("step|End")
	}
	return node.ID
}

func (c changeTeller) way(id string) string {
	for _, m := range []*model.Model{c.after, c.before} {
		lines := slices.Clone(m.Lines)
		for node := range m.AllNodes() {
			lines = append(lines, node.Lines...)
		}
		for _, line := range lines {
			if cmp.Or(line.ID, line.From+"-"+line.To) == id {
				return c.t("From “%s” to “%s”", c.stepName(line.From), c.stepName(line.To))
			}
		}
	}
	return id
}

func (c changeTeller) settings(change api.Change) (settings []changedSetting) {
	if change.Key != "" {
		was, now := c.lines(change.Key, []byte(change.Was)), c.lines(change.Key, []byte(change.Now))
		if changedWas, changedNow := without(was, now), without(now, was); len(changedWas)+len(changedNow) > 0 {
			was, now = changedWas, changedNow // Otherwise only their order differs.
		}
		return []changedSetting{{c.label(change.Key), was, now}}
	}
	var keys map[string]json.RawMessage
	_ = json.Unmarshal([]byte(change.Now), &keys) // What has been removed needs only its title.
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		inTitle := slices.Contains([]string{"id", "from", "to"}, key) || change.Part == "node" && key == "name"
		if !inTitle {
			settings = append(settings, changedSetting{Label: c.label(key), Now: c.lines(key, keys[key])})
		}
	}
	return settings
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

func (c changeTeller) label(key string) string {
	if name, known := settingNames[key]; known {
		return c.t(name)
	}
	return key
}

// lines has one for each member of a list.
func (c changeTeller) lines(key string, value json.RawMessage) (lines []string) {
	var members []json.RawMessage
	if json.Unmarshal(value, &members) != nil && len(value) > 0 {
		members = []json.RawMessage{value}
	}
	for _, member := range members {
		lines = append(lines, c.words(key, member))
	}
	return lines
}

// words says a value of a key, which is JSON.
func (c changeTeller) words(key string, value json.RawMessage) string {
	var text string
	var keys map[string]json.RawMessage
	switch {
	case string(value) == "true":
		return c.t("Yes")
	case string(value) == "false":
		return c.t("No")
	case json.Unmarshal(value, &text) == nil:
		return c.wordsOfText(key, text)
	case value[0] == '[':
		return strings.Join(c.lines(key, value), c.t(", "))
	case json.Unmarshal(value, &keys) != nil:
		return string(value)
	}
	var said []string
	for _, inner := range slices.Sorted(maps.Keys(keys)) {
		said = append(said, c.t("setting|%s: %s", c.label(inner), c.words(inner, keys[inner])))
	}
	return strings.Join(said, " · ")
}

func (c changeTeller) wordsOfText(key, text string) string {
	switch key {
	case "userIds":
		return c.name(text)
	case "departmentIds":
		return c.departmentName(text)
	case "definitionId":
		return c.workflowName(text)
	case "from", "to", "chosenAt", "withdrawUntil", "attachedTo", "distinctFrom", "scope":
		return c.stepName(text)
	case "lineOrder":
		return c.way(text)
	case "after", "every", "min", "max", "backoff", "timeout":
		if length, err := schedule.ParseDuration(model.Duration(text)); err == nil {
			return c.exactly(length)
		}
	case "expression", "assignee":
		if who := design.ReadPeople(model.Rules{{Expression: model.Expression(text)}})[0]; who.Kind != design.ByFormula {
			return c.names.People(who.Rule())
		}
	case "condition", "when":
		return c.names.Condition(model.Expression(text))
	case "type", "mode":
		if name, known := kindNames[text]; known {
			return c.t(name)
		}
	}
	return text
}

// kindNames are of steps, of fields, and of the ways in which several people decide.
var kindNames = map[string]phrase{
	"start": phrase("step|Start"), "end": phrase("step|End"), "task": phrase("kind|Approval or task"),
	"gateway": phrase("kind|Branch"), "service": phrase("kind|Work of a program"), "timer": phrase("kind|Wait"),
	"call": phrase("kind|Another workflow"), "http": phrase("kind|Call to another system"),
	"string": phrase("kind|Text"), "text": phrase("kind|Long text"), "integer": phrase("kind|Whole number"),
	"decimal": phrase("kind|Decimal number"), "number": phrase("kind|Number"), "boolean": phrase("kind|Yes or no"),
	"date": phrase("kind|Date"), "datetime": phrase("kind|Date and time"), "choice": phrase("kind|Choice"),
	"file": phrase("kind|File"), "table": phrase("kind|Table"), "user": phrase("kind|Person"),
	"department": phrase("kind|Department"), "array": phrase("kind|List"), "object": phrase("kind|Record"),
	"any": phrase("kind|Any"), "all": phrase("all of them"), "sequence": phrase("one after another"),
	"vote": phrase("by vote"), "copy": phrase("step|Copy"), "set": phrase("Set a value"),
}
