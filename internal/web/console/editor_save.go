package console

import (
	"cmp"
	"errors"
	"slices"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/api"
)

// saveTarget is where the editor's text goes.
type saveTarget struct {
	// id is that of the definition being edited, or empty if the text makes new ones.
	id string
	// declared are the ids in the text.
	declared []string
}

// targetOfSave takes a text whose id has been changed for a copy.
func (v *visit) targetOfSave(saved edited) (saveTarget, error) {
	id := saved.DefinitionID
	declared, err := v.session.DeclaredIDs(v.ctx, id, v.typedFile())
	if err != nil || id == "" {
		return saveTarget{declared: declared}, err
	}
	if slices.Contains(declared, id) || slices.Equal(declared, []string{""}) {
		return saveTarget{id, declared}, nil
	}
	// A file may have been saved under another id than its own. One that cannot be read has none.
	before, _ := v.session.DeclaredIDs(v.ctx, id, api.File{Source: []byte(saved.text)})
	if slices.Equal(declared, before) {
		return saveTarget{id, declared}, nil
	}
	if !v.is(api.RoleDesigner) {
		return saveTarget{}, api.Forbidden.Errorf("another id makes a new workflow, which only a designer may; keep the id")
	}
	return saveTarget{declared: declared}, nil
}

func (v *visit) effectOfSave(saved edited, target saveTarget) string {
	switch several := len(target.declared) > 1; {
	case target.id == "" && saved.DefinitionID != "":
		return v.t("The id has changed, so saving makes a new workflow. “%s” stays as it is.", titleOf(saved.Version))
	case target.id == "" && several:
		return v.t("The file holds %d workflows, and each is saved. “Save and publish” publishes those that have no errors.",
			len(target.declared))
	case several:
		return v.t("The file holds %d workflows. Only “%s” is saved here; edit the others on their own pages.",
			len(target.declared), titleOf(saved.Version))
	}
	return ""
}

func (v *visit) saveDraft() error {
	saved, err := v.readEdited(v.id())
	if err != nil {
		return err
	}
	file, err := v.chosenFile()
	if err != nil {
		return err
	}
	if file != nil {
		return v.openFile(saved, file)
	}
	target, err := v.targetOfSave(saved)
	switch {
	case err != nil:
		return v.refuseDraft(saved, err)
	case target.id == "":
		return v.saveNew(saved, target)
	}
	return v.saveChange(saved)
}

func (v *visit) refuseDraft(saved edited, cause error) error {
	v.refuseAt("source", cause)
	return v.showSource(saved, editorPage{})
}

func (v *visit) wantsPublishing() bool { return v.form.Get("action") == "publish" }

func (v *visit) goOnFromSaving(id string, notice phrase) error {
	if v.wantsPublishing() {
		return v.redirect(path("definitions", id, "publish"), notice)
	}
	return v.redirect(path("definitions", id, "edit"), notice)
}

// saveNew never overwrites a definition, since the author has not opened it.
func (v *visit) saveNew(original edited, target saveTarget) error {
	for _, id := range slices.DeleteFunc(target.declared, func(id string) bool { return id == "" }) {
		if taken, err := v.session.Definition(v.ctx, id, api.Latest); err == nil {
			v.faults["source"] = v.t("The workflow “%s” has this id already. Choose another id, or edit that one.",
				titleOf(taken))
			v.refuse(api.AlreadyExists.Errorf(""))
			return v.showSource(original, editorPage{})
		}
	}
	made, err := v.session.SaveDraft(v.ctx, api.SaveDraft{File: v.typedFile(), IfMatch: aggregates.NoETag})
	switch {
	case err != nil:
		return v.refuseDraft(original, err)
	case len(made) > 1:
		return v.showSeveral(made)
	case original.DefinitionID != "":
		return v.goOnFromSaving(made[0].DefinitionID, phrase("Saved as a new workflow. The original is unchanged."))
	}
	return v.goOnFromSaving(made[0].DefinitionID, phrase("Saved."))
}

func (v *visit) saveChange(before edited) error {
	draft := api.SaveDraft{File: v.typedFile(), DefinitionID: v.id(), IfMatch: v.form.Get("etag")}
	_, refusal := v.session.SaveDraft(v.ctx, draft)
	if refusal != nil && !errors.Is(refusal, api.Stale) {
		return v.refuseDraft(before, refusal)
	}
	after, err := v.readEdited(v.id())
	switch {
	case err != nil:
		return err
	case after.text == string(draft.Source) && after.ETag != "":
		// Even after a conflict: what is saved is this very text.
	case refusal != nil:
		return v.showConflict(after, refusal)
	case after.ETag == before.ETag:
		v.alert = &alert{
			Calm: true, Headline: v.t("Only comments or spacing have changed, so nothing was saved."),
			Detail: v.t("They are saved together with the next change to the workflow itself."),
		}
		return v.showSource(after, editorPage{OffersPublishing: v.wantsPublishing() && !after.IsPublished})
	}
	return v.goOnFromSaving(v.id(), phrase("Saved."))
}

func (v *visit) showConflict(theirs edited, refusal error) error {
	v.refuse(refusal)
	v.form.Set("etag", cmp.Or(theirs.ETag, aggregates.NoETag))
	if theirs.Version.Version == 0 {
		v.alert.Detail = v.t("It has been deleted. Your text is below, and saving again makes it anew.")
		return v.showSource(theirs, editorPage{})
	}
	v.alert.Detail = v.t("Your text has not been saved. Take over what you need of theirs: saving again replaces it.")
	return v.showSource(theirs, editorPage{Comparison: compareTexts(theirs.text, v.form.Get("source"))})
}

type severalPage struct {
	frame
	Versions []api.Version
}

// showSeveral says what has become of each definition of one file. They are new, so there is nothing to review.
func (v *visit) showSeveral(made []api.Version) error {
	// One that calls another can be published only after it.
	for progress := v.wantsPublishing(); progress; {
		progress = false
		for i, version := range made {
			if version.IsPublished {
				continue
			}
			published, err := v.session.PublishReviewed(v.ctx, version.DefinitionID, version.ETag)
			if err == nil {
				made[i], progress = published, true
			} else if refusal, ok := errors.AsType[*api.Error](err); ok && len(refusal.Problems) > 0 {
				made[i].Problems = refusal.Problems
			} else {
				v.refuse(err)
			}
		}
	}
	v.doneAt("/definitions")
	title := v.t("The file's %d workflows", len(made))
	return v.show(severalPage{frame{template: "saved_several", Title: title, Section: "/definitions"}, made})
}
