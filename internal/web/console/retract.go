package console

import "github.com/flowledger/flowledger/api"

type retractPage struct {
	frame
	Version     api.Version
	LateCallers []caller
}

// retractOrAsk asks only if other definitions would stop: a retract is easily undone.
func (v *visit) retractOrAsk() error {
	callers, err := v.lateCallers(v.id())
	if err != nil {
		return err
	}
	if len(callers) > 0 {
		return v.redirect(path("definitions", v.id(), "retract"), "")
	}
	return v.retract()
}

func (v *visit) showRetract() error {
	published, err := v.publishedVersion(v.id())
	if err != nil {
		return err
	}
	if !published.IsPublished {
		return v.redirect(path("definitions", v.id()), "")
	}
	callers, err := v.lateCallers(v.id())
	if err != nil {
		return err
	}
	title := v.t("Take “%s” offline?", titleOf(published))
	return v.show(retractPage{frame{template: "retract", Title: title, Section: "/definitions"}, published, callers})
}

func (v *visit) retract() error {
	if _, err := v.session.Retract(v.ctx, v.id()); err != nil {
		v.refuse(err)
		return v.showDefinition()
	}
	return v.redirect(path("definitions", v.id()), phrase("It is offline. Requests in progress go on."))
}
