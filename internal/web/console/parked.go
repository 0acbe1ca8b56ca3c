package console

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/api"
)

// parkedRow is parked work in plain words.
type parkedRow struct {
	api.ParkedWork
	What phrase
	// Subject names the instance or definition that it concerns. Address is empty if that has no page.
	Subject, Address string
}

func (v *visit) parkedRowOf(ctx context.Context, work api.ParkedWork) parkedRow {
	row := parkedRow{
		ParkedWork: work, What: describeParked(work),
		Subject: cmp.Or(work.InstanceID, work.DefinitionID, work.FileID, work.Stream),
	}
	row.Error = v.retellFailure(work.Error)
	switch {
	case work.InstanceID != "":
		instance, err := v.session.Instance(ctx, work.InstanceID)
		if !errors.Is(err, api.NotFound) {
			row.Subject, row.Address = cmp.Or(instance.Name, row.Subject), path("instances", work.InstanceID)
		}
	case work.DefinitionID != "":
		version, err := v.session.Definition(ctx, work.DefinitionID, api.Latest)
		if !errors.Is(err, api.NotFound) {
			row.Subject, row.Address = cmp.Or(version.Name, row.Subject), path("definitions", work.DefinitionID)
		}
	}
	return row
}

func describeParked(work api.ParkedWork) phrase {
	switch {
	case work.Subscriber == "unreadable":
		return phrase("An event could not be read")
	case work.FileID != "":
		return phrase("An expired upload was not removed")
	case work.DueAt != nil && work.InstanceID == "":
		return phrase("A scheduled start did not happen")
	case work.DueAt != nil:
		return phrase("A timer or deadline did not fire")
	case work.Subscriber == "deletes":
		return phrase("A delete was not finished")
	case work.Subscriber == "repins":
		return phrase("Callers were not moved to a new version")
	case work.Subscriber == "runs":
		return phrase("A long run did not go on")
	case work.EventType == "MessageSent":
		return phrase("A message was not delivered")
	case work.EventType == "ChildCalled":
		return phrase("A call did not start")
	}
	return phrase("A change did not reach a calling or a called request")
}

func (v *visit) retryParked() error {
	var retries api.ParkedRetries
	var err error
	switch action := v.form.Get("action"); action {
	case "retry":
		retries, err = v.session.RetryParked(v.ctx, v.form.Get("id"))
	case "retry-all":
		retries, err = v.session.RetryAllParked(v.ctx)
	default:
		return unknownAction(action)
	}
	switch {
	case errors.Is(err, api.NotFound), err == nil && retries.Done+retries.Failed == 0:
		return v.redirect("/health", phrase("That is no longer parked."))
	case err != nil:
		v.refuse(err)
		return v.showHealth()
	case retries.Failed == 0:
		return v.redirect("/health", phrase("The retry worked."))
	}
	// The list shows the causes. The counts go in the address, so that a reload or Back does not retry again.
	query := v.request.URL.Query()
	query.Set("done", strconv.Itoa(retries.Done))
	query.Set("failed", strconv.Itoa(retries.Failed))
	return v.redirect("/health?"+query.Encode(), "")
}

// reportFailedRetries tells what retryParked has put in the address, and keeps that out of the pager's links.
func (v *visit) reportFailedRetries() {
	done, _ := v.number("done")
	failed, _ := v.number("failed")
	if failed == 0 {
		return
	}
	v.alert = &alert{Headline: v.t("It failed again, and stays parked.")}
	if done+failed > 1 {
		v.alert.Headline = v.t("%d worked. %d failed again, and stay parked.", done, failed)
	}
	query := v.request.URL.Query()
	query.Del("done")
	query.Del("failed")
	v.request.URL.RawQuery = query.Encode()
}

type dismissPage struct {
	frame
	Work parkedRow
}

// showDismiss looks for the work on the page of the list that the visitor came from.
func (v *visit) showDismiss() error {
	parked, err := v.session.Parked(v.ctx, v.paging())
	if err != nil {
		return err
	}
	i := slices.IndexFunc(parked.Items, func(work api.ParkedWork) bool { return work.ID == v.id() })
	if i < 0 {
		return v.redirect("/health", phrase("That is no longer parked."))
	}
	return v.show(dismissPage{
		frame{template: "dismiss", Title: v.t("Dismiss this work?"), Section: "/health"},
		v.parkedRowOf(v.ctx, parked.Items[i]),
	})
}

func (v *visit) dismissParked() error {
	err := v.session.DismissParked(v.ctx, v.id())
	if errors.Is(err, api.NotFound) {
		return v.redirect("/health", phrase("That is no longer parked."))
	}
	if err != nil {
		return err
	}
	return v.redirect("/health", phrase("Dismissed."))
}
