// Package elsa imports the JSON workflow definitions of Elsa 3.
package elsa

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// Materializer reads Elsa 3 JSON.
type Materializer struct{}

// Format gives "elsa".
func (Materializer) Format() string { return "elsa" }

// Recognizes takes a JSON object that has a root, and not the nodes of a native
// model. It also takes a damaged export, which would otherwise pass for YAML.
func (Materializer) Recognizes(source []byte) bool {
	text := unmarked(source)
	if !bytes.Contains(text, []byte(`"root"`)) && !bytes.Contains(text, []byte(`"Root"`)) {
		return false
	}
	var top struct{ Root, Nodes *struct{} }
	err := json.Unmarshal(text, &top)
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed {
		return bytes.Contains(text, []byte(`"Elsa.`))
	}
	return err == nil && top.Root != nil && top.Nodes == nil
}

// Materialize gives the one workflow of the file.
func (Materializer) Materialize(source []byte) ([]model.Draft, error) {
	document, err := parse(unmarked(source))
	if err != nil {
		return nil, err
	}
	root := document.get("root")
	if !root.isObject() {
		return nil, &model.SyntaxError{
			Line: 1, Message: `the file has no "root" activity; export the workflow from Elsa 3 as JSON`,
		}
	}
	w := &workflow{Draft: foreign.NewDraft(), unclaimed: map[string]bool{}, named: map[string]*activity{}}
	options := document.get("options")
	w.Model = model.Model{
		ID:   document.get("definitionId").text(),
		Name: document.get("name").text(), Description: document.get("description").text(),
		Options: model.Options{
			UsableAsActivity:             options.get("usableAsActivity").isTrue() || document.get("usableAsActivity").isTrue(),
			AutoUpdateConsumingWorkflows: options.get("autoUpdateConsumingWorkflows").isTrue(),
		},
	}
	if strategy := options.get("activationStrategyType"); strategy.text() != "" &&
		!strings.Contains(strategy.text(), "AllowAlways") {
		w.Warn(foreign.Dropped, "", strategy.line,
			"the activation strategy is dropped; any number of instances may run at once")
	}
	w.reserve(root)
	top := &body{workflow: w, Body: w.NewBody(), names: w.declare(document)}
	start := top.Add(model.Node{ID: w.NewID("start"), Type: model.Start}, root.line)
	top.fill(top.takeInputs(start), root)
	w.Model.Nodes, w.Model.Lines = top.Contents()
	w.bindOutputs()
	return []model.Draft{w.Draft.Draft}, nil
}

// workflow is a workflow on its way to being a model.
type workflow struct {
	*foreign.Draft
	// unclaimed holds the ids of activities that have no node yet.
	unclaimed map[string]bool
	// named holds the activities by the name in getXFromY().
	named map[string]*activity
	// wanted lists the outputs that expressions read in that way.
	wanted []wantedOutput
}

// reserve keeps helper nodes from taking an activity's id.
func (w *workflow) reserve(v *value) {
	if id := v.get("id").text(); id != "" && v.get("type") != nil {
		w.Reserve(id)
		w.unclaimed[id] = true
	}
	for _, child := range v.children {
		w.reserve(child)
	}
}

// claim gives an activity its own id, unless it has none or another had it first.
func (w *workflow) claim(id, kind string) string {
	if w.unclaimed[id] {
		delete(w.unclaimed, id)
		return id
	}
	return w.NewID(cmp.Or(id, kind, "activity"))
}

// takeInputs lets a caller give an input under the only spelling that it can know.
func (b *body) takeInputs(start *model.Node) *model.Node {
	var values map[string]model.Expression
	for _, input := range b.Model.Inputs {
		if alias := pascal(input.Name); alias != input.Name && b.Model.Options.UsableAsActivity {
			foreign.Assign(&values, input.Name, term.Coalesce(term.Variable(alias), term.Variable(input.Name)))
		}
	}
	if values == nil {
		return start
	}
	return b.after(start, "inputs", model.Node{Type: model.Set, Values: values})
}
