// Package design holds what the designer does to a workflow, as pure functions from a model to a model. None changes
// the model that it is given. Every refusal is an *api.Error.
package design

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Unset is the condition of a new branch. It never holds, so the branch changes nothing until it is given one.
const Unset model.Expression = "false"

// Unfinished gives the ids of the lines whose condition is still [Unset].
func Unfinished(m *model.Model) (lines []string) {
	for _, b := range bodiesOf(m) {
		for _, line := range b.linesWhere(func(line *model.Line) bool { return line.Condition == Unset }) {
			lines = append(lines, graph.LineID(line))
		}
	}
	return lines
}

// Change gives a copy of a model after a change to it.
func Change(m *model.Model, change func(m *model.Model) error) (*model.Model, error) {
	data, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	var copied model.Model
	if err := json.Unmarshal(data, &copied); err != nil {
		return nil, err
	}
	if err := change(&copied); err != nil {
		return nil, err
	}
	return &copied, nil
}

// body is the graph of a model, or of one of its scopes.
type body struct {
	model *model.Model
	nodes *[]model.Node
	lines *[]model.Line
}

func bodiesOf(m *model.Model) []body {
	bodies := []body{{m, &m.Nodes, &m.Lines}}
	for node := range m.AllNodes() {
		if node.Type == model.Scope {
			bodies = append(bodies, body{m, &node.Nodes, &node.Lines})
		}
	}
	return bodies
}

func bodyWithStep(m *model.Model, id string) (body, error) {
	for _, b := range bodiesOf(m) {
		if b.node(id) != nil {
			return b, nil
		}
	}
	return body{}, api.NotFound.Errorf("that step is no longer there")
}

func bodyWithLine(m *model.Model, id string) (body, error) {
	for _, b := range bodiesOf(m) {
		if b.line(id) != nil {
			return b, nil
		}
	}
	return body{}, api.NotFound.Errorf("that line is no longer there")
}

func (b body) nodeIndex(id string) int {
	return slices.IndexFunc(*b.nodes, func(node model.Node) bool { return node.ID == id })
}

func (b body) lineIndex(id string) int {
	return slices.IndexFunc(*b.lines, func(line model.Line) bool { return graph.LineID(&line) == id })
}

// node and line give nil, or a pointer that holds until the body's lists change.
func (b body) node(id string) *model.Node {
	if i := b.nodeIndex(id); i >= 0 {
		return &(*b.nodes)[i]
	}
	return nil
}

func (b body) line(id string) *model.Line {
	if i := b.lineIndex(id); i >= 0 {
		return &(*b.lines)[i]
	}
	return nil
}

func isNormal(line *model.Line) bool { return line.On == "" || line.On == model.Approve }

// onward gives the lines for a node's normal outcome.
func (b body) onward(id string) []*model.Line {
	return b.linesWhere(func(line *model.Line) bool { return line.From == id && isNormal(line) })
}

func (b body) into(id string) []*model.Line {
	return b.linesWhere(func(line *model.Line) bool { return line.To == id })
}

func (b body) linesWhere(holds func(*model.Line) bool) (found []*model.Line) {
	for i := range *b.lines {
		if holds(&(*b.lines)[i]) {
			found = append(found, &(*b.lines)[i])
		}
	}
	return found
}

// unused gives a name, with a number after it if that is taken.
func unused(name string, isTaken func(string) bool) string {
	free := name
	for number := 2; isTaken(free); number++ {
		free = name + strconv.Itoa(number)
	}
	return free
}

func unusedStepID(m *model.Model, name string) string {
	taken := map[string]bool{}
	for node := range m.AllNodes() {
		taken[node.ID] = true
	}
	return unused(name, func(id string) bool { return taken[id] })
}

// unusedLineID is the usual one unless another line has it, as the second of two empty branches finds.
func unusedLineID(m *model.Model, from, to string) string {
	return unused(from+"-"+to, func(id string) bool {
		_, err := bodyWithLine(m, id)
		return err == nil
	})
}

// addLine puts a line at a place in the list, which is also its priority.
func (b body) addLine(at int, line model.Line) (id string) {
	line.ID = unusedLineID(b.model, line.From, line.To)
	*b.lines = slices.Insert(*b.lines, at, line)
	return line.ID
}

// lead gives a line other ends. An id that its author chose stays.
func (b body) lead(line *model.Line, from, to string) {
	if graph.LineID(line) == line.From+"-"+line.To {
		line.ID = unusedLineID(b.model, from, to)
	}
	line.From, line.To = from, to
}

// reshape is Change for the graph. What its author drew no longer fits it, so it is then laid out by itself.
func reshape(m *model.Model, change func(m *model.Model) error) (*model.Model, error) {
	return Change(m, func(m *model.Model) error {
		for _, b := range bodiesOf(m) {
			for i := range *b.nodes {
				(*b.nodes)[i].Bounds = nil
			}
			for i := range *b.lines {
				(*b.lines)[i].Points = nil
			}
		}
		return change(m)
	})
}
