package console

import (
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

type publishPage struct {
	frame
	// Published is the zero Version if none is.
	Latest, Published api.Version
	Changes           []changedPart
	Consumers         []caller
	Problems          []model.Problem
	HasErrors         bool
	// Diagram has what is new or changed marked.
	Diagram drawing
}

func (v *visit) showPublish() error {
	latest, err := v.session.Definition(v.ctx, v.id(), api.Latest)
	if err != nil {
		return err
	}
	published, err := v.publishedVersion(v.id())
	if err != nil {
		return err
	}
	consumers, err := v.otherCallers(v.id())
	if err != nil {
		return err
	}
	for i := 0; i < len(consumers) && !latest.IsPublished; i++ {
		consumers[i].Outlook, err = v.outlookOf(consumers[i], latest)
		if err != nil {
			return err
		}
	}
	p := publishPage{
		frame:  frame{template: "publish", Title: v.t("Publish version %d", latest.Version), Section: "/definitions"},
		Latest: latest, Published: published, Consumers: consumers,
		HasErrors: slices.ContainsFunc(latest.Problems,
			func(p model.Problem) bool { return p.Severity == model.SeverityError }),
	}
	p.Problems = v.problemsOfDraft(latest.Model, latest.Problems)
	marks := marksOfProblems(p.Problems)
	if published.IsPublished {
		diff, err := v.session.Diff(v.ctx, v.id(), selectNumber(published.Version), selectNumber(latest.Version))
		if err != nil {
			return err
		}
		p.Changes = v.tellChanges(published.Model, latest.Model, diff.Changes)
		marks.Active, marks.Lines = changedParts(diff)
	}
	p.Diagram = v.drawMarked(latest.Model, marks)
	return v.show(p)
}

type publishedPage struct {
	frame
	Version api.Version
	// Names are those of the definitions affected, by id.
	Names map[string]string
}

func (v *visit) publish() error {
	version, err := v.session.PublishReviewed(v.ctx, v.id(), v.form.Get("etag"))
	switch {
	case err != nil:
		if v.refuse(err).Code == api.Stale {
			v.alert.Detail = v.t("Nothing was published. This is the draft as it is now.")
		}
		return v.showPublish()
	case len(version.Affected) == 0 && version.IsSuspended:
		return v.redirect(path("definitions", v.id()), phrase("Published. It is suspended, so nobody can start it yet."))
	case len(version.Affected) == 0:
		return v.redirect(path("definitions", v.id()), phrase("Published. New requests use this version."))
	}
	names := map[string]string{}
	for _, affected := range version.Affected {
		names[affected.DefinitionID] = v.workflowName(affected.DefinitionID)
	}
	v.doneAt(path("definitions", v.id()))
	return v.show(publishedPage{
		frame{template: "published", Title: v.t("Version %d is published", version.Version), Section: "/definitions"},
		version, names,
	})
}
