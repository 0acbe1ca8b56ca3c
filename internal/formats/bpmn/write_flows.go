package bpmn

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/diagram"
	"github.com/flowledger/flowledger/model"
)

func isNormal(line model.Line) bool { return line.On == "" || line.On == model.Approve }

func (w *writer) flow(line model.Line) *tag {
	flow := newTag("sequenceFlow", "id", w.id("flow", line.ID), "name", line.Name,
		"sourceRef", w.id("node", line.From), "targetRef", w.id("node", line.To))
	line.Points = nil
	w.describe(flow, "", "line", line)
	expressed := []string{"id", "name", "from", "to", "default"}
	if text, isJUEL := conditionOf(line); text != "" {
		condition := flow.add("conditionExpression", "xsi:type", "tFormalExpression")
		condition.Text = text
		if isJUEL {
			expressed = append(expressed, "condition")
		} else {
			condition.set("language", "https://expr-lang.org")
		}
	}
	w.report(api.Unexpressed{LineID: line.ID}, line, expressed...)
	return flow
}

var (
	juelName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// juelComparisons are written alike in both languages.
	juelComparisons = []expression.Operator{
		expression.Equals, expression.Differs, expression.Over, expression.AtLeast, expression.Under, expression.AtMost,
	}
)

// conditionOf gives a line's condition in JUEL if it can, and else as it is. An outcome reads as a variable.
func conditionOf(line model.Line) (text string, isJUEL bool) {
	plain, isPlain := expression.ReadCondition(line.Condition)
	if !isNormal(line) {
		outcome := expression.Comparison{Name: "outcome", Operator: expression.Equals, Value: string(line.On)}
		isPlain = isPlain && !plain.Any || line.Condition == ""
		plain.Comparisons = append(plain.Comparisons, outcome)
	}
	for i, c := range plain.Comparisons {
		isPlain = isPlain && juelName.MatchString(c.Name) && slices.Contains(juelComparisons, c.Operator)
		plain.Comparisons[i].MayBeUnset = false // JUEL compares a missing value without failing.
	}
	if !isPlain {
		return strings.TrimSpace(string(line.Condition)), false
	}
	return "${" + string(plain.Expression()) + "}", true
}

func (w *writer) drawing(m *model.Model) *tag {
	drawing := newTag("bpmndi:BPMNDiagram", "id", w.id("diagram", "diagram"))
	plane := drawing.add("bpmndi:BPMNPlane", "id", w.id("plane", "plane"), "bpmnElement", w.id("process", m.ID))
	const margin = 80
	at := func(coordinate float64) string { return strconv.Itoa(int(coordinate)) }
	boxes, courses := diagram.Arrange(m)
	for node := range m.AllNodes() {
		id, b := w.id("node", node.ID), boxes[node.ID]
		shape := plane.add("bpmndi:BPMNShape", "id", w.id("shape", id+"_di"), "bpmnElement", id)
		if node.Type == model.Scope {
			shape.set("isExpanded", "true")
		}
		shape.add("dc:Bounds", "x", at(b.X+margin), "y", at(b.Y+margin), "width", at(b.Width), "height", at(b.Height))
	}
	for _, line := range slices.Sorted(maps.Keys(courses)) {
		id := w.id("flow", line)
		edge := plane.add("bpmndi:BPMNEdge", "id", w.id("edge", id+"_di"), "bpmnElement", id)
		for _, point := range courses[line] {
			edge.add("di:waypoint", "x", at(point.X+margin), "y", at(point.Y+margin))
		}
	}
	return drawing
}
