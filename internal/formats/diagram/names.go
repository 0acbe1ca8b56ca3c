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
func (r Reader) Names(m *model.Model) Names { return Names{r, graph.Compile(m)} }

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
