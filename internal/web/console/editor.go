package console

import (
	"errors"
	"io"
	"net/url"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats"
	"github.com/flowledger/flowledger/model"
)

// outline is where a new definition begins.
const outline = `id: my-approval
name: My approval
inputs:
  - {name: reason, label: Reason, type: string, required: true}
nodes:
  - {id: start, type: start}
  - id: manager
    type: task
    name: Manager's approval
    candidate: {expression: manager(starter)}
    excludeStarter: true
  - {id: end, type: end}
lines:
  - {from: start, to: manager}
  - {from: manager, to: end}
`

type editorPage struct {
	frame
	// Latest has nothing for a new definition, and only the id for one that has been deleted meanwhile.
	Latest  api.Version
	Preview preview
	// Comparison leads from what someone else has saved to the text in the form, once the two have conflicted.
	Comparison []comparedLine
	// OffersPublishing is true if the way to the review has been cut short to say something.
	OffersPublishing bool
}

// preview is the pane beside the source.
type preview struct {
	frame
	// Effect says what saving will do, where that is not plain.
	Effect   string
	Diagrams []drawing
	Problems []model.Problem
}

// edited is a definition as it is saved.
type edited struct {
	api.Version
	text string
}

// readEdited gives the outline for no id.
func (v *visit) readEdited(id string) (edited, error) {
	if id == "" {
		return edited{text: outline}, nil
	}
	latest, err := v.session.Definition(v.ctx, id, api.Latest)
	if errors.Is(err, api.NotFound) && v.posted() {
		return edited{Version: api.Version{DefinitionID: id}}, nil // What has been typed can make it anew.
	} else if err != nil {
		return edited{}, err
	}
	file, err := v.session.Source(v.ctx, id, selectNumber(latest.Version))
	if err != nil {
		return edited{}, err
	}
	text, isText := formats.Text(file.Source)
	if !isText {
		text = jsonText(latest.Model)
	}
	return edited{latest, text}, nil
}

func (v *visit) showEditor() error {
	saved, err := v.readEdited(v.id())
	if err != nil {
		return err
	}
	if !v.posted() {
		v.form = url.Values{"source": {saved.text}, "etag": {saved.ETag}}
	}
	return v.showSource(saved, editorPage{})
}

func (v *visit) showSource(saved edited, p editorPage) (err error) {
	p.frame = frame{template: "editor", Title: v.t("New workflow"), Section: "/definitions", Wide: true}
	p.Latest = saved.Version
	if v.id() != "" {
		p.Title = v.t("Edit “%s”", titleOf(saved.Version))
	}
	p.Preview, err = v.preview(saved)
	if err != nil {
		return err
	}
	return v.show(p)
}

func (v *visit) showPreview() error {
	saved, err := v.readEdited(v.form.Get("definition"))
	if err != nil {
		return err
	}
	p, err := v.preview(saved)
	if err != nil {
		return err
	}
	return v.send("preview", p)
}

func (v *visit) typedFile() api.File {
	return api.File{Source: []byte(formats.DeclareUTF8(v.form.Get("source")))}
}

// preview draws the source in the form. A file that cannot be read is one more problem.
func (v *visit) preview(saved edited) (p preview, err error) {
	var models []model.Draft
	target, err := v.targetOfSave(saved)
	if err == nil {
		models, err = v.session.Preview(v.ctx, target.id, v.typedFile())
	}
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Code.Status() < 500 {
		p.Problems = refusal.Problems
		if len(p.Problems) == 0 {
			p.Problems = []model.Problem{{Severity: model.SeverityError, Message: refusal.Detail}}
		}
		p.Problems = v.retellProblems(nil, p.Problems)
		return p, nil
	} else if err != nil {
		return p, err
	}
	for _, m := range models {
		p.Diagrams = append(p.Diagrams, v.draw(&m.Model, m.Problems))
		p.Problems = append(p.Problems, v.retellProblems(&m.Model, m.Problems)...)
	}
	p.Effect = v.effectOfSave(saved, target)
	return p, nil
}

// chosenFile is nil if the form came without one.
func (v *visit) chosenFile() ([]byte, error) {
	upload, _, err := v.request.FormFile("file")
	if err != nil {
		return nil, nil //nolint:nilerr // The form has been read, so the file is only missing.
	}
	defer upload.Close()
	return io.ReadAll(upload)
}

// openFile puts a file's text into the editor, and saves nothing. What had been typed stays on the page.
func (v *visit) openFile(saved edited, file []byte) error {
	text, isText := formats.Text(file)
	if !isText {
		v.faults["source"] = v.t("That file is not text. Choose a JSON, YAML, BPMN or Elsa file.")
		v.refuse(errFaults)
		return v.showSource(saved, editorPage{})
	}
	typed := v.form.Get("source")
	v.alert = &alert{Calm: true, Headline: v.t("This is the file's text. Check it, then save it.")}
	if !slices.Contains([]string{"", text, saved.text}, typed) && !v.chosen("replaced", typed) {
		v.form.Add("replaced", typed)
		v.alert.Detail = v.t("What you had typed is below it, until you save.")
	}
	v.form.Set("source", text)
	return v.showSource(saved, editorPage{})
}
