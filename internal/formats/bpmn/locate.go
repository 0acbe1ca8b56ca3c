package bpmn

import (
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/model"
)

// These find an element's nodes in a model that was imported. One that the importer adds has an id like "review:end",
// and no element's id holds a colon.

// ElementOf gives the id of the element that a node was made for.
func ElementOf(node *graph.Node) string {
	element, _, _ := strings.Cut(node.ID, ":")
	return element
}

// NodeOf gives the node that does an element's own work, or nil.
func NodeOf(g *graph.Graph, element string) *graph.Node {
	if run := g.Node(element + ":run"); run != nil {
		return run
	}
	return g.Node(element)
}

// StepOf gives the outermost node that stands for an element: its own, or a scope that was put around that.
func StepOf(g *graph.Graph, element string) *graph.Node {
	if scope := g.Node(element + ":scope"); scope != nil {
		return scope
	}
	return g.Node(element)
}

// EntryOf gives the node that an element's flows lead to: its step, or the first of those that run before it.
func EntryOf(g *graph.Graph, element string) *graph.Node {
	step := StepOf(g, element)
	entry := step
	for len(entry.In) == 1 && ElementOf(entry.In[0].From) == element && !entry.In[0].Loop && entry.In[0].From != step {
		entry = entry.In[0].From
	}
	return entry
}

// WatcherOf gives the node for a boundary event, or for the start event of an event sub-process, and otherwise nil.
func WatcherOf(g *graph.Graph, element string) *graph.Node {
	for _, id := range []string{element, element + ":listener"} {
		if node := g.Node(id); node != nil && node.Watches() {
			return node
		}
	}
	return nil
}

// IsSubProcess tells the scope of a sub-process from one that the importer has added.
func IsSubProcess(node *graph.Node) bool {
	isRun := func(inner *graph.Node) bool { return inner.ID == node.ID+":run" }
	return node != nil && node.Type == model.Scope && !strings.Contains(node.ID, ":") &&
		!slices.ContainsFunc(node.Body.Nodes, isRun)
}
