package console

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/internal/formats/diagram"
	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/model"
)

// designer is the editor's page while it is being worked out. The server keeps nothing between edits: the form holds
// the file, and each edit comes back as that file with the lines concerned changed.
type designer struct {
	*visit
	saved edited
	typed typedFile
	tab   string
	// picked is what the panel is about.
	picked pick
	// panel is nil until it has been drawn for the file as it now is.
	panel *panel
}

// The tabs.
const diagramTab, formTab, trialTab, sourceTab = "diagram", "form", "trial", "source"

// pick is a part of the diagram, a field of a form, or with no Kind the workflow itself.
type pick struct {
	diagram.Part
	Form design.Form
}

const fieldPart diagram.PartKind = "field"

func pickStep(id string) pick { return pick{Part: diagram.Part{Kind: diagram.Step, ID: id}} }
func pickLine(id string) pick { return pick{Part: diagram.Part{Kind: diagram.Line, ID: id}} }

func pickField(form design.Form, name string) pick {
	return pick{diagram.Part{Kind: fieldPart, ID: name}, form}
}

func (p pick) String() string { return path(string(p.Kind), p.ID, p.Form.Step, p.Form.Table) }

// Edit is the one that picks it.
func (p pick) Edit() string { return "/pick" + p.String() }

func readPick(parts segments) pick {
	part := diagram.Part{Kind: diagram.PartKind(parts.at(0)), ID: parts.at(1)}
	return pick{part, design.Form{Step: parts.at(2), Table: parts.at(3)}}
}

// segments undo path.
type segments []string

func segmentsOf(address string) (parts segments) {
	for _, escaped := range strings.Split(address, "/")[1:] {
		part, _ := url.PathUnescape(escaped) // What the page cannot have written names nothing.
		parts = append(parts, part)
	}
	return parts
}

func (s segments) at(i int) string {
	if i < len(s) {
		return s[i]
	}
	return ""
}

func (v *visit) openDesigner(saved edited) (*designer, error) {
	d := &designer{visit: v, saved: saved, tab: v.form.Get("tab"), picked: readPick(segmentsOf(v.form.Get("picked")))}
	var err error
	d.typed, err = v.readTyped(saved)
	if err == nil && v.drawsDraft() && d.model() != nil {
		err = d.edit(segmentsOf(v.form.Get("edit")))
	}
	switch {
	case d.model() == nil, v.faults["source"] != "":
		d.tab = sourceTab
	case !slices.Contains([]string{formTab, trialTab, sourceTab}, d.tab):
		d.tab = diagramTab
	}
	return d, err
}

// model is nil unless the file holds one workflow to work on.
func (d *designer) model() *model.Model {
	if len(d.typed.drafts) != 1 {
		return nil
	}
	return &d.typed.drafts[0].Model
}

func (d *designer) isImported() bool {
	return d.typed.format != native.YAML.Format() && d.typed.format != native.JSON.Format()
}

// write makes the file in the form hold a model.
func (d *designer) write(m *model.Model) error {
	source, err := native.Rewrite(d.typedFile().Source, d.typed.format, m)
	if err != nil {
		return err
	}
	d.form.Set("source", string(source))
	d.typed, err = d.readTyped(d.saved)
	return err
}

// designerView is what the page shows of it.
type designerView struct {
	Tab, Picked, Name string
	// Readable is false while the file holds no one workflow, and only its source can be shown.
	Readable, Imported bool
	Diagram            drawing
	Panel              []*part
	Problems           []shownProblem
	Trial              trial
}

type shownProblem struct {
	model.Problem
	At pick
}

func (d *designer) view() designerView {
	m := d.model()
	view := designerView{Tab: d.tab, Readable: m != nil}
	if m == nil {
		return view
	}
	view.Name, view.Imported = cmp.Or(m.Name, m.ID), d.isImported()
	for _, problem := range d.typed.problems {
		shown := shownProblem{Problem: problem}
		if problem.LineID != "" {
			shown.At = pickLine(problem.LineID)
		} else if problem.Node != "" {
			shown.At = pickStep(problem.Node)
		}
		view.Problems = append(view.Problems, shown)
	}
	if d.panel == nil && !view.Imported && (d.tab == diagramTab || d.tab == formTab) {
		d.panel = d.newPanel(false)
		d.panel.draw(m) // It changes nothing, since it applies nothing.
	}
	if d.panel != nil {
		view.Panel = d.panel.parts
	}
	switch d.tab {
	case diagramTab:
		marks := marksOfProblems(d.typed.problems)
		if !view.Imported {
			marks.Picked = &d.picked.Part
		}
		view.Diagram = d.drawMarked(m, marks)
	case formTab, trialTab:
		view.Trial = d.try(m)
	}
	view.Picked = d.picked.String()
	return view
}
