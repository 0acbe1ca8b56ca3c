package console

import (
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/internal/formats/diagram"
	"github.com/flowledger/flowledger/model"
)

// panel binds controls to the parts of a model. Each of its ask methods shows one setting and, if the panel applies,
// first takes what the visitor has made of it. A control that they left alone changes nothing, so a file keeps its own
// spelling, and whatever the control cannot show.
type panel struct {
	*designer
	applies bool
	// rowEdit is "add" with the name of a list, or "remove" with that of a row.
	rowEdit segments
	// reshape, if set, is a further edit that takes the whole model. The panel is then drawn anew.
	reshape func(*model.Model) (*model.Model, pick, error)

	m     *model.Model
	names diagram.Names
	parts []*part
	// reader reads values as a request's form does.
	reader *fieldReader
}

// part is a control, or another case of the template "panel part".
type part struct {
	control
	// Edit is what its button does.
	Edit, Icon string
	// Words are offered as one types.
	Words []option
	Open  bool
	Field *formField
	Parts []*part
}

func (d *designer) newPanel(applies bool) *panel {
	return &panel{designer: d, applies: applies, reader: &fieldReader{visit: d.visit}}
}

func (p *panel) draw(m *model.Model) {
	p.m, p.names = m, p.diagramReader().Names(m)
	step, line := design.Step(m, p.picked.ID), design.Line(m, p.picked.ID)
	field := p.picked.Form.Field(m, p.picked.ID)
	switch kind := p.picked.Kind; {
	case kind == diagram.Step && step != nil:
		p.drawStep(step)
	case kind == diagram.Line && line != nil:
		p.drawLine(line)
	case kind == diagram.Gap && line != nil:
		p.drawGap(line)
	case kind == fieldPart && field != nil:
		p.drawField(field)
	case p.tab == formTab:
		p.picked = pick{}
		p.drawForm()
	default:
		p.picked = pick{}
		p.drawWorkflow()
	}
}

func (p *panel) put(kind, name, label string) *part {
	p.parts = append(p.parts, &part{control: newControl(kind, name, label)})
	return p.parts[len(p.parts)-1]
}

// within puts what is drawn meanwhile into a part.
func (p *panel) within(outer *part, draw func()) {
	around := p.parts
	p.parts = nil
	draw()
	outer.Parts, p.parts = p.parts, around
}

// title has a button that leads to something else.
func (p *panel) title(text string, back pick) { p.put("title", "", text).Edit = back.Edit() }

func (p *panel) section(label phrase, draw func()) { p.within(p.put("section", "", p.t(label)), draw) }

// fold is a section that begins closed, unless it has something set.
func (p *panel) fold(name string, label phrase, open bool, draw func()) {
	folded := p.put("fold", name, p.t(label))
	folded.Open = open
	p.within(folded, draw)
}

func (p *panel) note(text string) { p.put("note", "", text) }

func (p *panel) button(kind, label, edit string) *part {
	button := p.put(kind, "", label)
	button.Edit = edit
	return button
}

// shownControl lists the controls that the posted panel had. One that is new begins with the model's value.
const shownControl = "shown"

func (p *panel) wasShown(name string) bool { return p.applies && p.chosen(shownControl, name) }

// bind gives what a control holds, and whether that differs from what the model has.
func (p *panel) bind(name string, standing ...string) (texts []string, changed bool) {
	if !p.wasShown(name) {
		p.form[name] = standing
	}
	return p.form[name], !slices.Equal(p.form[name], standing)
}

// rows shows each member of a list with a button that removes it, and then one that adds another. It gives the list as
// it is afterwards. A row keeps its key, and so its controls, when one above it goes.
func rows[T any](p *panel, name string, list []T, blank T, adding string, draw func(row string, member *T)) (all []T) {
	var standing []string
	for i := range list {
		standing = append(standing, strconv.Itoa(i))
	}
	keys, _ := p.bind(name, standing...)
	if slices.Equal(p.rowEdit, segments{"add", name}) {
		next := len(keys)
		for slices.Contains(keys, strconv.Itoa(next)) {
			next++
		}
		keys = append(keys, strconv.Itoa(next))
	}
	p.form[name] = nil
	for i, key := range keys {
		member, row := blank, name+"."+key
		if slices.Equal(p.rowEdit, segments{"remove", row}) {
			continue
		}
		if i < len(list) {
			member = list[i]
		}
		p.within(p.button("row", p.t("Remove this row"), path("set", "remove", row)), func() { draw(row, &member) })
		p.form.Add(name, key)
		all = append(all, member)
	}
	p.put("add", name, adding).Edit = path("set", "add", name)
	return all
}
