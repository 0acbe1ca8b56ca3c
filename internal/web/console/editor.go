package console

import (
	"cmp"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/flowledger/flowledger/api"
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
  - {id: end, type: end}
lines:
  - {from: start, to: manager}
  - {from: manager, to: end}
`

type editorPage struct {
	frame
	// Latest is the zero Version for a new definition.
	Latest  api.Version
	Preview preview
	// Stale is true once someone else's save has been found.
	Stale bool
}

// preview is the pane beside the source.
type preview struct {
	frame
	Diagrams []drawing
	Problems []model.Problem
}

func (v *visit) showEditor() error {
	if v.id() == "" {
		v.form.Set("source", outline)
		return v.showSource(api.Version{}, false)
	}
	latest, err := v.session.Definition(v.ctx, v.id(), api.Latest)
	if err != nil {
		return err
	}
	file, err := v.session.Source(v.ctx, v.id(), selectNumber(latest.Version))
	if err != nil {
		return err
	}
	v.form.Set("source", strings.TrimPrefix(string(file.Source), "\uFEFF"))
	if !utf8.Valid(file.Source) {
		v.form.Set("source", jsonText(latest.Model))
	}
	v.form.Set("etag", latest.ETag)
	return v.showSource(latest, false)
}

func (v *visit) showSource(latest api.Version, stale bool) (err error) {
	p := editorPage{
		frame:  frame{template: "editor", Title: v.t("New definition"), Section: "/definitions", Wide: true},
		Latest: latest, Stale: stale,
	}
	if v.id() != "" {
		p.Title = v.t("Edit “%s”", titleOf(latest))
	}
	p.Preview, err = v.preview(v.id())
	if err != nil {
		return err
	}
	return v.show(p)
}

func (v *visit) showPreview() error {
	p, err := v.preview(v.form.Get("definition"))
	if err != nil {
		return err
	}
	return v.send("preview", p)
}

// preview draws the source in the form. A file that cannot be read is one more problem.
func (v *visit) preview(id string) (p preview, err error) {
	models, err := v.session.Preview(v.ctx, id, api.File{Source: []byte(v.form.Get("source"))})
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Code != api.Forbidden && refusal.Code.Status() < 500 {
		p.Problems = refusal.Problems
		if len(p.Problems) == 0 {
			p.Problems = []model.Problem{{Severity: model.SeverityError, Message: refusal.Detail}}
		}
		return p, nil
	} else if err != nil {
		return p, err
	}
	for _, m := range models {
		p.Diagrams, p.Problems = append(p.Diagrams, draw(&m.Model, m.Problems)), append(p.Problems, m.Problems...)
	}
	return p, nil
}

func (v *visit) saveDraft() error {
	draft := api.SaveDraft{DefinitionID: v.id(), IfMatch: v.form.Get("etag")}
	var saved []api.Version
	var err error
	draft.Source, err = v.source()
	if err == nil && v.id() == "" {
		err = v.checkNew(draft.File)
	}
	if err == nil {
		saved, err = v.session.SaveDraft(v.ctx, draft)
	}
	switch {
	case err != nil:
		return v.refuseDraft(err)
	case len(saved) > 1:
		return v.redirect("/definitions", phrase("Saved."))
	case v.form.Get("action") == "publish":
		return v.redirect(path("definitions", saved[0].DefinitionID, "publish"), "")
	case saved[0].ETag == draft.IfMatch:
		v.alert = &alert{
			Calm: true,
			Headline: v.t(
				"The workflow is unchanged, so nothing was saved. Comments and spacing are kept with the next change.",
			),
		}
		return v.showSource(saved[0], false)
	}
	return v.redirect(path("definitions", saved[0].DefinitionID, "edit"), phrase("Saved."))
}

// source is the file that was uploaded, or else the text that was typed.
func (v *visit) source() ([]byte, error) {
	upload, _, err := v.request.FormFile("file")
	if err != nil {
		return []byte(v.form.Get("source")), nil
	}
	defer upload.Close()
	return io.ReadAll(upload)
}

// checkNew keeps a file from overwriting a draft that its author never opened.
func (v *visit) checkNew(file api.File) error {
	models, err := v.session.Preview(v.ctx, "", file)
	for i := 0; i < len(models) && err == nil; i++ {
		if _, err := v.session.Definition(v.ctx, models[i].Model.ID, api.Latest); err == nil {
			return api.AlreadyExists.Errorf("%s",
				v.t("There is already a definition “%s”. Change the id, or edit that one.", models[i].Model.ID))
		}
	}
	return err
}

func (v *visit) refuseDraft(cause error) error {
	stale := v.refuseAt("source", cause).Code == api.Stale
	if v.id() == "" {
		return v.showSource(api.Version{}, false)
	}
	// If it has been deleted meanwhile, saving again makes it anew.
	latest, err := v.session.Definition(v.ctx, v.id(), api.Latest)
	if err != nil && !errors.Is(err, api.NotFound) {
		return err
	}
	latest.DefinitionID = cmp.Or(latest.DefinitionID, v.id())
	if stale {
		v.alert.Detail = v.t("Your text is below, and has not been saved. Look at theirs first: saving again replaces it.")
		v.form.Set("etag", latest.ETag)
	}
	return v.showSource(latest, stale)
}
