package console

import (
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// actOnItem takes the form of one act, which names it.
func (v *visit) actOnItem() error {
	if v.changesRows() {
		return v.showItem()
	}
	switch action := v.form.Get("action"); action {
	case "approve", "reject":
		return v.finish(model.Outcome(action))
	case "return":
		return v.sendBack()
	case "forward":
		return v.forward()
	case "add-signer":
		return v.addSigner()
	case "claim":
		_, err := v.session.Claim(v.idempotent(), v.id())
		return v.stayOnItem(err, phrase("It is yours now."))
	case "release":
		_, err := v.session.Release(v.idempotent(), v.id())
		return v.stayOnItem(err, phrase("It is open to the others again."))
	default:
		return unknownAction(action)
	}
}

func (v *visit) sendBack() error {
	handover := api.Handover{To: v.form.Get("return"), Comment: v.text("comment")}
	if _, err := v.session.Return(v.idempotent(), v.id(), handover); err != nil {
		v.refuseAt("return", err)
		return v.showItem()
	}
	return v.goToNextItem(phrase("Sent back."), phrase("The last one was sent back. This is your next."))
}

func (v *visit) forward() error {
	ctx := v.idempotent()
	person, err := v.mustPick("forward")
	if err == nil {
		_, err = v.session.Forward(ctx, v.id(), api.Handover{To: person, Comment: v.text("comment")})
	}
	if err != nil {
		v.refusePerson("forward", err)
		return v.showItem()
	}
	return v.goToNextItem(phrase("Forwarded."), phrase("The last one was forwarded. This is your next."))
}

func (v *visit) addSigner() error {
	ctx := v.idempotent()
	person, err := v.mustPick("signer")
	if err == nil {
		_, err = v.session.AddSignerWithComment(ctx, v.id(), api.Handover{To: person, Comment: v.text("comment")})
	}
	if err != nil {
		v.refusePerson("signer", err)
		return v.showItem()
	}
	return v.redirect(path("items", v.id()), phrase("The signer is added. Your own decision is still needed."))
}

// refusePerson puts the cause beside a picker, unless the picker has named one itself.
func (v *visit) refusePerson(picker string, cause error) {
	if len(v.faults) > 0 {
		v.refuse(cause)
		return
	}
	v.refuseAt(picker, cause)
}

func (v *visit) stayOnItem(refusal error, notice phrase) error {
	if refusal != nil {
		v.refuse(refusal)
		return v.showItem()
	}
	return v.redirect(path("items", v.id()), notice)
}

func (v *visit) finish(outcome model.Outcome) error {
	ctx := v.idempotent()
	t, err := v.readItem()
	if err != nil {
		return err
	}
	read := v.readApproval
	if outcome == model.Reject {
		read = v.readRejection
	}
	form := read(t)
	err = v.checkReadable(form)
	if err == nil {
		finish := api.Finish{Outcome: outcome, Comment: v.text("comment"), Variables: form.variables, Choices: form.choices}
		_, err = v.session.Finish(ctx, t.Item.ID, finish)
	}
	switch {
	case err != nil:
		refusal := v.refuse(err)
		return v.showItemAfter(&refusal)
	case t.Item.Amendment && outcome == model.Reject:
		return v.redirect(path("requests", t.request.ID), phrase("You have given this request up."))
	case t.Item.Amendment:
		return v.redirect(path("requests", t.request.ID), phrase("Your request is on its way."))
	case t.Item.NoReject:
		return v.goToNextItem(phrase("Completed."), phrase("The last one was completed. This is your next."))
	case outcome == model.Reject:
		return v.goToNextItem(phrase("Rejected."), phrase("The last one was rejected. This is your next."))
	}
	return v.goToNextItem(phrase("Approved."), phrase("The last one was approved. This is your next."))
}

// goToNextItem leads to another item of the same request, or else to the one that follows in the inbox. With none, it
// leads to the inbox. The second notice is for the page of another request, where the first would mislead.
func (v *visit) goToNextItem(notice, noticeOnNext phrase) error {
	// The act has taken effect, so a failure here only spares the visitor a shortcut.
	done, _ := v.session.WorkItem(v.ctx, v.id())
	inbox, _ := v.session.Inbox(v.ctx, api.InboxQuery{Paging: api.Paging{Limit: 200}})
	waiting := slices.DeleteFunc(inbox.Items, func(item api.WorkItem) bool { return item.ID == v.id() })
	if len(waiting) == 0 {
		return v.redirect("/inbox", notice)
	}
	next := slices.IndexFunc(waiting, func(item api.WorkItem) bool { return item.InstanceID == done.InstanceID })
	if next < 0 {
		next = slices.IndexFunc(waiting, func(item api.WorkItem) bool { return !item.CreatedAt.Before(done.CreatedAt) })
	}
	return v.redirect(path("items", waiting[max(next, 0)].ID), noticeOnNext)
}
