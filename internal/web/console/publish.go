package console

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

type publishPage struct {
	frame
	// Published is the zero Version if none is.
	Latest, Published api.Version
	Changes           []api.Change
	Consumers         []api.Consumer
	// Cascades is true if publishing moves the consumers to the new version.
	Cascades  bool
	HasErrors bool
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
	consumers, err := v.readConsumers(v.session.Consumers, v.id())
	if err != nil {
		return err
	}
	p := publishPage{
		frame:  frame{template: "publish", Title: v.t("Publish version %d", latest.Version), Section: "/definitions"},
		Latest: latest, Published: published, Consumers: consumers, Cascades: definition.Cascades(latest.Model),
		HasErrors: slices.ContainsFunc(latest.Problems,
			func(p model.Problem) bool { return p.Severity == model.SeverityError }),
	}
	if published.IsPublished {
		diff, err := v.session.Diff(v.ctx, v.id(), selectNumber(published.Version), selectNumber(latest.Version))
		if err != nil {
			return err
		}
		p.Changes = diff.Changes
	}
	return v.show(p)
}

type publishedPage struct {
	frame
	Version api.Version
}

func (v *visit) publish() error {
	version, err := v.session.PublishReviewed(v.ctx, v.id(), v.form.Get("etag"))
	switch {
	case err != nil:
		if v.refuse(err).Code == api.Stale {
			v.alert.Detail = v.t("Nothing was published. This is the draft as it is now.")
		}
		return v.showPublish()
	case len(version.Affected) == 0:
		return v.redirect(path("definitions", v.id()), phrase("Published. New requests use this version."))
	}
	return v.show(publishedPage{
		frame{template: "published", Title: v.t("Version %d is published", version.Version), Section: "/definitions"},
		version,
	})
}
