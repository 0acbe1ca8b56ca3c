package console

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/flowledger/flowledger/api"
)

// alert says why something was not done.
type alert struct {
	// Headline says what kind of thing went wrong, and Detail the cause. Both are in the visitor's language.
	Headline, Detail string
	// Calm marks a question rather than a failure.
	Calm bool
}

var headlines = map[api.Code]phrase{
	api.Malformed:         phrase("That could not be read."),
	api.Unauthenticated:   phrase("The name or the password is wrong."),
	api.Forbidden:         phrase("You may not do that."),
	api.NotFound:          phrase("That does not exist, or is not yours to see."),
	api.AlreadyExists:     phrase("That exists already."),
	api.DuplicateSigner:   phrase("That person already takes part in this step."),
	api.InUse:             phrase("A published workflow still calls this."),
	api.NotPublished:      phrase("That is not published."),
	api.NotStartable:      phrase("That can be started only by its package."),
	api.OnHold:            phrase("That is on a legal hold."),
	api.Suspended:         phrase("That is suspended."),
	api.WrongState:        phrase("That is no longer possible."),
	api.Stale:             phrase("Someone else has changed this in the meantime."),
	api.TooLarge:          phrase("That is too large."),
	api.ChoicesRequired:   phrase("Make the choices below, then send it again."),
	api.InvalidDefinition: phrase("The workflow has errors."),
	api.UnknownFormat:     phrase("The file is not JSON, YAML, BPMN or an Elsa export."),
	api.UnmappedNodes:     phrase("Some steps have no place in that version."),
	api.TooManyRequests:   phrase("Too many tries. Wait a little, then try again."),
	api.Unavailable:       phrase("The server cannot answer just now. Try again."),
	api.Internal:          phrase("The server failed. Its log has the cause."),
}

// errFaults means that the causes stand beside the fields.
var errFaults = api.InvalidInput.Errorf("")

// refuse notes why a command failed, for the page that is shown next. It gives
// the refusal. Only what was written for callers is shown; any other error goes to the log.
func (v *visit) refuse(err error) api.Error {
	refusal, known := errors.AsType[*api.Error](err)
	switch {
	case known && refusal.Code != api.Internal:
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		refusal = &api.Error{Code: api.Unavailable}
	default:
		v.Logger.Error("a page failed", "path", v.request.URL.Path, "error", err)
		refusal = &api.Error{Code: api.Internal}
	}
	v.status = refusal.Code.Status()
	v.alert = &alert{
		Headline: v.t(cmp.Or(headlines[refusal.Code], phrase("That was not accepted. See why below."))),
		Detail:   v.retell(refusal.Detail),
	}
	if refusal.Code == api.Unavailable && refusal.Detail != "" {
		v.Logger.Warn("a page could not be answered", "path", v.request.URL.Path, "error", err)
	}
	// What follows a colon is then a store's own error, which may have its address.
	if refusal.Code == api.Unavailable && strings.Contains(refusal.Detail, ":") {
		v.alert.Detail = ""
	}
	return *refusal
}

// refuseAt is refuse with the cause beside a control, if it lies in what was given.
func (v *visit) refuseAt(name string, err error) api.Error {
	refusal := v.refuse(err)
	switch refusal.Code {
	case api.InvalidRequest, api.Malformed, api.UnknownFormat, api.TooLarge, api.AlreadyExists, api.DuplicateSigner,
		api.Forbidden:
		v.faults[name], v.alert.Detail = v.alert.Detail, ""
	}
	return refusal
}

// checkFaults refuses a form that could not be read as a request.
func (v *visit) checkFaults() error {
	if len(v.faults) > 0 {
		return errFaults
	}
	return nil
}

type failurePage struct {
	frame
	Status int
}

// fail answers with a page that has nothing but the cause, and what was typed.
func (v *visit) fail(err error) {
	v.refuse(err)
	if err := v.showFailure(); err != nil {
		v.refuse(err)
		http.Error(v.writer, v.alert.Headline, v.status)
	}
}

func (v *visit) showFailure() error {
	return v.show(failurePage{frame{template: "failure", Title: v.alert.Headline}, v.status})
}

func (v *visit) noSuchPage() error {
	_ = v.admit() // It only decides whether the page has a menu.
	v.status, v.alert = http.StatusNotFound, &alert{Headline: v.t("There is no such page.")}
	return v.showFailure()
}

func (v *visit) refuseCrossSite() error {
	v.status, v.alert = http.StatusForbidden, &alert{Headline: v.t("That came from another site, so nothing was done.")}
	return v.showFailure()
}
