package console

import (
	"errors"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/internal/formats/diagram"
	"github.com/flowledger/flowledger/model"
)

// edit does what a button of the page stands for. A refusal is shown, and leaves the file as it was.
func (d *designer) edit(edit segments) error {
	switch edit.at(0) {
	case "":
		return nil
	case "tab":
		d.tab, d.picked = edit.at(1), pick{}
		return nil
	case "pick":
		d.picked = readPick(edit[1:])
		if d.picked.Kind != "" && d.picked.Kind != fieldPart {
			d.tab = diagramTab
		}
		return nil
	case "convert":
		return d.write(d.model())
	}
	if d.isImported() {
		return nil
	}
	changed, picked, err := d.change(edit)
	if refusal, refused := errors.AsType[*api.Error](err); refused {
		d.alert = &alert{Headline: d.t("That cannot be done."), Detail: d.retell(refusal.Detail)}
		return nil
	} else if err != nil {
		return err
	}
	d.picked = picked
	return d.write(changed)
}

// change gives the model after an edit of what is picked, and what is picked then.
func (d *designer) change(edit segments) (*model.Model, pick, error) {
	m, picked := d.model(), d.picked
	switch edit.at(0) {
	case "set":
		return d.applyPanel(edit[1:])
	case "insert":
		return d.insert(edit.at(1))
	case "remove":
		return d.remove()
	case "branch":
		changed, line, err := design.AddBranch(m, picked.ID)
		return changed, pickLine(line), err
	case "connect":
		changed, line, err := design.Connect(m, picked.ID, d.form.Get("connect.to"), model.Outcome(d.form.Get("connect.on")))
		return changed, pickLine(line), err
	case "earlier":
		changed, err := design.TryEarlier(m, picked.ID)
		return changed, picked, err
	case "field":
		form := design.Form{Step: edit.at(2), Table: edit.at(3)}
		changed, name, err := form.Add(m, d.newField(model.FieldType(edit.at(1))))
		return changed, pickField(form, name), err
	case "move":
		places, _ := strconv.Atoi(edit.at(1)) // Anything else moves it nowhere.
		changed, err := picked.Form.Move(m, picked.ID, places)
		return changed, picked, err
	}
	return nil, picked, unknownAction(edit.at(0))
}

// applyPanel takes what the panel's controls hold. The panel then stays as it was typed, so that a row which is only
// half filled in is not lost.
func (d *designer) applyPanel(rowEdit segments) (*model.Model, pick, error) {
	p := d.newPanel(true)
	p.rowEdit = rowEdit
	changed, err := design.Change(d.model(), func(m *model.Model) error {
		p.draw(m)
		return nil
	})
	if err != nil || p.reshape == nil {
		d.panel = p
		return changed, d.picked, err
	}
	return p.reshape(changed)
}

func (d *designer) insert(kind string) (*model.Model, pick, error) {
	m, line := d.model(), d.picked.ID
	for _, offered := range stepKinds {
		if offered.id != kind {
			continue
		}
		if offered.gate == "" {
			node := offered.node
			node.ID, node.Name = kind, d.t(offered.name)
			changed, id, err := design.Insert(m, line, node)
			return changed, pickStep(id), err
		}
		changed, id, err := design.InsertBranches(m, line, offered.gate)
		if err != nil || offered.gate == model.And {
			return changed, pickStep(id), err
		}
		_, branches := design.Around(changed, id)
		return changed, pickLine(branches[0].ID), nil // Its condition is what is wanted next.
	}
	return nil, pick{}, unknownAction(kind)
}

func (d *designer) remove() (*model.Model, pick, error) {
	m, picked := d.model(), d.picked
	switch picked.Kind {
	case diagram.Step:
		changed, err := design.Remove(m, picked.ID)
		return changed, pick{}, err
	case diagram.Line:
		changed, err := design.RemoveLine(m, picked.ID)
		return changed, pick{}, err
	}
	if uses := d.usesOf(m, picked); uses != "" {
		d.alert = &alert{Calm: true, Headline: d.t("The field is gone. Change what used it, or undo."), Detail: uses}
	}
	changed, err := picked.Form.Remove(m, picked.ID)
	return changed, ownerOf(picked.Form), err
}

// ownerOf is the table, the step or the workflow that a form belongs to.
func ownerOf(form design.Form) pick {
	switch {
	case form.Table != "":
		return pickField(design.Form{Step: form.Step}, form.Table)
	case form.Step != "":
		return pickStep(form.Step)
	}
	return pick{}
}

// stepKinds are what a plus offers. Each is a node, or with a gate branches.
var stepKinds = []struct {
	id, icon   string
	name, hint phrase
	node       model.Node
	gate       model.Gate
}{
	{id: "approval", icon: "check", name: phrase("Approval"), hint: phrase("People approve or reject."), node: model.Node{
		Type: model.Task, Candidate: model.Rules{design.Who{Kind: design.Manager}.Rule()}, IfNobody: model.Admins,
		ExcludeStarter: true,
	}},
	{id: "copy", icon: "eye", name: phrase("step|Copy"), hint: phrase("People are told, and need not answer."),
		node: model.Node{Type: model.Copy, CC: model.Rules{design.Who{Kind: design.Manager}.Rule()}}},
	{
		id:   "condition",
		icon: "flow",
		name: phrase("Condition branches"),
		hint: phrase("The form decides which way it goes."),
		gate: model.Xor,
	},
	{
		id:   "parallel",
		icon: "tree",
		name: phrase("Parallel branches"),
		hint: phrase("Several ways at once, until all are done."),
		gate: model.And,
	},
	{id: "wait", icon: "calendar", name: phrase("kind|Wait"), hint: phrase("It goes on after some time."),
		node: model.Node{Type: model.Timer, After: "24h"}},
	{id: "workflow", icon: "blocks", name: phrase("kind|Another workflow"), hint: phrase("It runs as a part of this one."),
		node: model.Node{Type: model.Call}},
	{
		id:   "http",
		icon: "plug",
		name: phrase("kind|Call to another system"),
		hint: phrase("An HTTP request, through a connection."),
		node: model.Node{Type: model.HTTP},
	},
	{id: "job", icon: "box", name: phrase("kind|Work of a program"), hint: phrase("A job for a worker of your own."),
		node: model.Node{Type: model.Service}},
	{id: "set", icon: "grid", name: phrase("Set a value"), hint: phrase("Works a value out for later steps."),
		node: model.Node{Type: model.Set}},
}
