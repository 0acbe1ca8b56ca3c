package enginetest

import (
	"encoding/json"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Task is for some users, or else for ana.
func Task(id string, users ...string) model.Node {
	if users == nil {
		users = []string{"ana"}
	}
	return model.Node{ID: id, Type: model.Task, Candidate: model.Rules{{UserIDs: users}}}
}

// Call runs another definition.
func Call(callee string) model.Node {
	return model.Node{ID: "call-" + callee, Type: model.Call, DefinitionID: callee}
}

// Chain is a start, the nodes in a row, and an end.
func Chain(nodes ...model.Node) model.Model {
	m := model.Model{
		Nodes: append(append([]model.Node{{ID: "start", Type: model.Start}}, nodes...),
			model.Node{ID: "end", Type: model.End}),
	}
	for i, to := range m.Nodes[1:] {
		m.Lines = append(m.Lines, model.Line{From: m.Nodes[i].ID, To: to.ID})
	}
	return m
}

// Activity is a chain that others may call, and that re-pins them.
func Activity(nodes ...model.Node) model.Model {
	m := Chain(nodes...)
	m.Options = model.Options{UsableAsActivity: true, AutoUpdateConsumingWorkflows: true}
	return m
}

// DraftOf is a model as a file to save.
func DraftOf(id string, m model.Model, publish bool) api.SaveDraft {
	return api.SaveDraft{File: api.File{Source: Must(json.Marshal(m))}, DefinitionID: id, Publish: publish}
}

// Undoable is a service whose job has the type "do". That of its undo has the type "undo", and gets the variable ref.
func Undoable(id string) model.Node {
	undo := &model.Undo{Job: "undo", Inputs: map[string]model.Expression{"ref": "ref"}}
	return model.Node{ID: id, Type: model.Service, Job: "do", Undo: undo}
}
