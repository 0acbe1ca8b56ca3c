package console

import (
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// actOnItem takes the item's one form, whose buttons name the action.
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
		return v.claim()
	case "release":
		return v.release()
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
	return v.redirect("/inbox", phrase("Sent back."))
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
	return v.redirect("/inbox", phrase("Forwarded."))
}

func (v *visit) addSigner() error {
	ctx := v.idempotent()
	person, err := v.mustPick("signer")
	if err == nil {
		_, err = v.session.AddSigner(ctx, v.id(), person)
	}
	if err != nil {
		v.refusePerson("signer", err)
		return v.showItem()
	}
	v.form.Del("signer")
	return v.stayOnItem(phrase("The signer is added."))
}

func (v *visit) claim() error {
	if _, err := v.session.Claim(v.idempotent(), v.id()); err != nil {
		v.refuse(err)
		return v.showItem()
	}
	return v.stayOnItem(phrase("It is yours now."))
}

func (v *visit) release() error {
	if _, err := v.session.Release(v.idempotent(), v.id()); err != nil {
		v.refuse(err)
		return v.showItem()
	}
	return v.stayOnItem(phrase("It is open to the others again."))
}

// refusePerson puts the cause beside a picker, unless the picker has named one itself.
func (v *visit) refusePerson(picker string, cause error) {
	if len(v.faults) > 0 {
		v.refuse(cause)
		return
	}
	v.refuseAt(picker, cause)
}

// stayOnItem does not redirect, which would lose what has been typed towards the decision.
func (v *visit) stayOnItem(notice phrase) error {
	v.notice = notice
	return v.showItem()
}

func (v *visit) finish(outcome model.Outcome) error {
	ctx := v.idempotent()
	p, err := v.readItem()
	if err != nil {
		return err
	}
	form := v.readDecision(p, outcome)
	err = v.checkReadable(form)
	if err == nil {
		finish := api.Finish{Outcome: outcome, Comment: v.text("comment"), Variables: form.variables, Choices: form.choices}
		_, err = v.session.Finish(ctx, p.Item.ID, finish)
	}
	switch {
	case err != nil:
		refusal := v.refuse(err)
		return v.showItemAfter(&refusal)
	case outcome == model.Reject:
		return v.redirect("/inbox", phrase("Rejected."))
	case p.Amending:
		return v.redirect("/inbox", phrase("Your request is on its way."))
	}
	return v.redirect("/inbox", phrase("Approved."))
}
