package diagram

import (
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/model"
)

// Names are what a drawing calls the parts of one model. An id that the model lacks stands for itself.
type Names struct {
	reader Reader
	graph  *graph.Graph
}

// Names gives those of a model, valid or not.
func (r Reader) Names(m *model.Model) Names {
	g := graph.Compile(m)
	r.fields = g.Fields()
	return Names{r, g}
}

// Step names a node.
func (n Names) Step(id string) string {
	if node := n.graph.Node(id); node != nil {
		return n.reader.name(node)
	}
	return id
}

// Line names a line by its ends.
func (n Names) Line(id string) string {
	if line := n.graph.Line(id); line != nil {
		return n.reader.name(line.From) + " → " + n.reader.name(line.To)
	}
	return id
}

// Condition says one in words, if it is plain.
func (n Names) Condition(source model.Expression) string { return n.reader.condition(source) }

// People says who a rule asks.
func (n Names) People(rule model.Rule) string {
	return n.reader.peopleOf(&graph.Task{Candidate: model.Rules{rule}})
}

// Label is what a line says of itself, if anything.
func (n Names) Label(id string) string {
	if line := n.graph.Line(id); line != nil {
		return n.reader.lineText(line, true)
	}
	return ""
}
