package console

import (
	"errors"
	"io"
	"net/url"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats"
	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/model"
)

type editorPage struct {
	frame
	designerView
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

// readEdited gives a first text for no id.
func (v *visit) readEdited(id string) (edited, error) {
	if id == "" {
		text, err := v.firstText(v.request.URL.Query().Get("template"))
		return edited{text: text}, err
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
		text = readable.JSON(latest.Model)
	}
	return edited{latest, text}, nil
}

func (v *visit) showEditor() error {
	saved, err := v.readEdited(v.id())
	if err != nil {
		return err
	}
	if !v.posted() {
		v.form = url.Values{"source": {saved.text}, "etag": {saved.ETag}, "tab": v.form["tab"]}
	}
	return v.showSource(saved, editorPage{})
}

func (v *visit) showSource(saved edited, p editorPage) (err error) {
	p.frame = frame{template: "editor", Title: v.t("New workflow"), Section: "/definitions", Wide: true}
	p.Latest = saved.Version
	if v.id() != "" {
		p.Title = v.t("Edit “%s”", titleOf(saved.Version))
	}
	if !v.form.Has("tab") {
		v.form["tab"] = v.request.URL.Query()["tab"]
	}
	d, err := v.openDesigner(saved)
	if err != nil {
		return err
	}
	p.designerView, p.Preview.Effect = d.view(), d.typed.effect
	if p.Tab == sourceTab {
		p.Preview = v.preview(d.typed)
	}
	return v.show(p)
}

func (v *visit) showPreview() error {
	saved, err := v.readEdited(v.form.Get("definition"))
	if err != nil {
		return err
	}
	typed, err := v.readTyped(saved)
	if err != nil {
		return err
	}
	return v.send("preview", v.preview(typed))
}

func (v *visit) typedFile() api.File {
	return api.File{Source: []byte(formats.DeclareUTF8(v.form.Get("source")))}
}

// typedFile is what the source in the form holds.
type typedFile struct {
	format string
	drafts []model.Draft
	// problems and effect are in the visitor's words.
	problems []model.Problem
	effect   string
}

// readTyped takes a file that cannot be read for one more problem.
func (v *visit) readTyped(saved edited) (typed typedFile, err error) {
	target, err := v.targetOfSave(saved)
	if err == nil {
		typed.format, typed.drafts, err = v.session.Preview(v.ctx, target.id, v.typedFile())
	}
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Code.Status() < 500 {
		problems := refusal.Problems
		if len(problems) == 0 {
			problems = []model.Problem{{Severity: model.SeverityError, Message: refusal.Detail}}
		}
		return typedFile{problems: v.retellProblems(nil, problems)}, nil
	} else if err != nil {
		return typedFile{}, err
	}
	if len(target.declared) == 1 {
		typed.drafts[0].Model.ID = target.declared[0] // An edit must not write in the id that it is saved under.
	}
	for _, draft := range typed.drafts {
		typed.problems = append(typed.problems, v.problemsOfDraft(&draft.Model, draft.Problems)...)
	}
	typed.effect = v.effectOfSave(saved, target)
	return typed, nil
}

func (v *visit) preview(typed typedFile) preview {
	p := preview{Effect: typed.effect, Problems: typed.problems}
	for _, draft := range typed.drafts {
		p.Diagrams = append(p.Diagrams, v.draw(&draft.Model, draft.Problems))
	}
	return p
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
	v.form.Set("tab", sourceTab)
	return v.showSource(saved, editorPage{})
}
