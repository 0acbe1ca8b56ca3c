package definition

import (
	"slices"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// IsPinnable reports whether a node is a call that the reference rules concern, and not one that binds late.
func IsPinnable(node *model.Node) bool {
	return node.Type == model.Call && node.DefinitionID != "" && !node.Version.Published
}

// Calls lists what a model pins, each once. A call that is not pinned yet has version 0.
func Calls(m *model.Model) []events.Release {
	var calls []events.Release
	for node := range m.AllNodes() {
		if call := (events.Release{DefinitionID: node.DefinitionID, Version: node.Version.Number}); IsPinnable(node) &&
			!slices.Contains(calls, call) {
			calls = append(calls, call)
		}
	}
	return calls
}

// LateCalls lists the definitions whose published version a model calls, each once.
func LateCalls(m *model.Model) []string {
	var callees []string
	for node := range m.AllNodes() {
		if node.Type == model.Call && node.Version.Published && node.DefinitionID != "" {
			callees = append(callees, node.DefinitionID)
		}
	}
	slices.Sort(callees)
	return slices.Compact(callees)
}

// Repinned is a copy of a model whose calls have the versions that pin gives, or the model itself if none changes.
func Repinned(m *model.Model, pin func(events.Release) int) *model.Model {
	if !slices.ContainsFunc(Calls(m), func(call events.Release) bool { return pin(call) != call.Version }) {
		return m
	}
	changed := *m
	changed.Nodes = cloneNodes(m.Nodes)
	for node := range changed.AllNodes() {
		if IsPinnable(node) {
			node.Version.Number = pin(events.Release{DefinitionID: node.DefinitionID, Version: node.Version.Number})
		}
	}
	return &changed
}

func cloneNodes(nodes []model.Node) []model.Node {
	nodes = slices.Clone(nodes)
	for i := range nodes {
		nodes[i].Nodes = cloneNodes(nodes[i].Nodes)
	}
	return nodes
}

// Cascades reports whether publishing a model re-pins its consumers.
func Cascades(m *model.Model) bool {
	return m.Options.UsableAsActivity && m.Options.AutoUpdateConsumingWorkflows
}
