package bpmn

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

var elementNames = map[model.NodeType]string{
	model.Start: "startEvent", model.End: "endEvent", model.Task: "userTask", model.Copy: "sendTask",
	model.Set: "scriptTask", model.Log: "scriptTask", model.Service: "serviceTask", model.HTTP: "serviceTask",
	model.Call: "callActivity", model.Scope: "subProcess",
	model.Timer: "intermediateCatchEvent", model.Message: "intermediateCatchEvent",
	model.Error: "intermediateCatchEvent", model.Escalation: "intermediateCatchEvent",
	model.Send: "intermediateThrowEvent", model.Escalate: "intermediateThrowEvent",
	model.Compensate: "intermediateThrowEvent", model.Condition: "intermediateCatchEvent",
}

var gatewayNames = map[model.Gate]string{
	model.And: "parallelGateway", model.Or: "inclusiveGateway", model.Race: "eventBasedGateway",
	model.First: "complexGateway",
}

func elementName(node model.Node, out []model.Line) string {
	hasOutcomes := slices.ContainsFunc(out, func(line model.Line) bool { return !isNormal(line) })
	switch {
	case node.AttachedTo != "":
		return "boundaryEvent"
	case node.Type != model.Gateway:
		return cmp.Or(elementNames[node.Type], "task")
	case node.Split == model.And && hasOutcomes:
		return gatewayNames[model.Or] // A parallel one would take them all.
	case len(out) > 1:
		return cmp.Or(gatewayNames[node.Split], "exclusiveGateway")
	}
	return cmp.Or(gatewayNames[node.Join], "exclusiveGateway")
}

func (w *writer) node(node model.Node, out []model.Line) *tag {
	name := elementName(node, out)
	element := newTag(name, "id", w.id("node", node.ID), "name", node.Name)
	own := node
	own.Nodes, own.Lines, own.Bounds = nil, nil, nil
	w.describe(element, node.Description, "node", own).set("of", w.helpers[node.ID])
	expressed := append(w.express(element, node), "id", "name", "description", "type", "join", "split")
	if node.AttachedTo != "" {
		element.set("attachedToRef", w.id("node", node.AttachedTo))
		element.set("cancelActivity", strconv.FormatBool(node.Interrupting == nil || *node.Interrupting))
		expressed = append(expressed, "attachedTo", "interrupting")
	}
	fallback := slices.IndexFunc(out, func(line model.Line) bool { return line.Default && isNormal(line) })
	if fallback >= 0 && (name == "exclusiveGateway" || name == "inclusiveGateway") {
		element.set("default", w.id("flow", out[fallback].ID))
	}
	if node.Each != nil && (strings.HasSuffix(name, "Task") || node.Type == model.Call || node.Type == model.Scope) {
		element.add("multiInstanceLoopCharacteristics", "isSequential", strconv.FormatBool(node.Each.Sequential))
	}
	if name == "subProcess" {
		w.body(element, node.Nodes, node.Lines)
	}
	w.report(api.Unexpressed{Node: node.ID}, own, expressed...)
	return element
}

// express writes what BPMN has for a node's type, and gives the keys that this says in full.
func (w *writer) express(element *tag, node model.Node) (keys []string) {
	switch {
	case node.AttachedTo != "" && elementNames[node.Type] != "intermediateCatchEvent":
	case node.Type == model.Task && ownersOf(node) != "":
		element.add("potentialOwner").add("resourceAssignmentExpression").add("formalExpression").Text = ownersOf(node)
		return []string{"candidate"}
	case node.Type == model.Call:
		if xmlID.MatchString(node.DefinitionID) {
			element.set("calledElement", node.DefinitionID)
			return []string{"definitionId"}
		}
	case node.Type == model.Timer:
		definition := element.add("timerEventDefinition")
		if wait := isoDuration(node.After); wait != "" {
			definition.add("timeDuration").Text = wait
			return []string{"after"}
		}
	case node.Type == model.Condition:
		element.add("conditionalEventDefinition").add("condition").Text = string(node.When)
	case node.MessageFrom != "":
		element.add("messageEventDefinition")
	case node.Type == model.Message, node.Type == model.Send:
		element.add("messageEventDefinition", "messageRef", w.declare("message", node.Message, ""))
		return []string{"message"}
	case node.Type == model.Error, node.Type == model.End && node.Error != "":
		element.add("errorEventDefinition", "errorRef", w.declare("error", node.Error, "errorCode"))
		return []string{"error"}
	case node.Type == model.Escalate, node.Type == model.Escalation:
		element.add("escalationEventDefinition", "escalationRef", w.declare("escalation", node.Escalation, "escalationCode"))
		return []string{"escalation"}
	case node.Type == model.End && node.Terminate:
		element.add("terminateEventDefinition")
		return []string{"terminate"}
	case node.Type == model.Compensate:
		element.add("compensateEventDefinition")
	}
	return nil
}

// ownersOf is empty unless a task always asks the same users and groups.
func ownersOf(node model.Node) string {
	var entries []string
	for _, rule := range node.Candidate {
		others := rule.When + rule.Expression + rule.GroupExpression + model.Expression(rule.Participant+rule.ChosenAt)
		all := strings.Join(slices.Concat(rule.UserIDs, rule.GroupIDs), "")
		if others != "" || len(rule.DepartmentIDs) > 0 || strings.ContainsAny(all, "(),{") {
			return ""
		}
		for _, user := range rule.UserIDs {
			entries = append(entries, "user("+user+")")
		}
		for _, group := range rule.GroupIDs {
			entries = append(entries, "group("+group+")")
		}
	}
	return strings.Join(entries, ", ")
}

// isoDuration is empty for what is no duration.
func isoDuration(written model.Duration) string {
	length, err := schedule.ParseDuration(written)
	switch {
	case err != nil:
		return ""
	case strings.HasPrefix(string(written), "P"):
		return string(written)
	}
	return fmt.Sprintf("PT%sS", strconv.FormatFloat(length.Seconds(), 'f', -1, 64))
}
