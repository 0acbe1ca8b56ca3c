package console

import (
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// actOnItem takes the item's one form, whose buttons name the action.
func (v *visit) actOnItem() error {
	ctx, id := v.once(), v.id()
	switch action := v.form.Get("action"); action {
	case "approve", "reject":
		return v.finish(model.Outcome(action))
	case "return":
		_, err := v.session.Return(ctx, id, api.Handover{To: v.form.Get("return"), Comment: v.text("comment")})
		return v.leaveItem("return", err, phrase("Sent back."))
	case "forward":
		person, err := v.mustPick("forward")
		if err == nil {
			_, err = v.session.Forward(ctx, id, api.Handover{To: person, Comment: v.text("comment")})
		}
		return v.leaveItem("forward", err, phrase("Forwarded."))
	case "add-signer":
		person, err := v.mustPick("signer")
		if err == nil {
			_, err = v.session.AddSigner(ctx, id, person)
		}
		if err == nil {
			v.form.Del("signer")
		}
		return v.stayOnItem("signer", err, phrase("The signer is added."))
	case "claim":
		_, err := v.session.Claim(ctx, id)
		return v.stayOnItem("", err, phrase("It is yours now."))
	case "release":
		_, err := v.session.Release(ctx, id)
		return v.stayOnItem("", err, phrase("It is open to the others again."))
	default:
		return unknownAction(action)
	}
}

func (v *visit) leaveItem(control string, err error, notice phrase) error {
	if err == nil {
		return v.redirect("/inbox", notice)
	}
	return v.stayOnItem(control, err, "")
}

// stayOnItem does not redirect, which would lose what has been typed towards the decision.
func (v *visit) stayOnItem(control string, err error, notice phrase) error {
	switch {
	case err == nil:
		v.notice = notice
	case control == "" || len(v.faults) > 0:
		v.refuse(err)
	default:
		v.refuseAt(control, err)
	}
	return v.showItem()
}

func (v *visit) finish(outcome model.Outcome) error {
	ctx := v.once()
	p, err := v.readItem()
	if err != nil {
		return err
	}
	finish := api.Finish{
		Outcome: outcome, Comment: v.text("comment"),
		Variables: v.readVariables(p.fields(), p.Request.Variables), Choices: v.readChoices(p.Request.model),
	}
	if finish.Choices.Route != "" {
		// The form offered the routes of an approval, before it was filled in. They may not be the ones open now.
		needs, err := v.session.PreFinish(v.ctx, p.Item.ID, finish)
		if err == nil && !slices.ContainsFunc(needs, func(need api.Need) bool { return need.Kind == api.NeedRoute }) {
			finish.Choices.Route = ""
		}
	}
	err = v.checkFaults()
	if err == nil {
		_, err = v.session.Finish(ctx, p.Item.ID, finish)
	}
	switch {
	case err != nil:
		refusal := v.refuse(err)
		v.blameField(refusal, p.fields())
		v.blameChoices(refusal)
		return v.showItemAsking(refusal.Needs)
	case outcome == model.Reject:
		return v.redirect("/inbox", phrase("Rejected."))
	case findNode(p.Request.model, p.Item.Node).Type == model.Start:
		return v.redirect("/inbox", phrase("Your request is on its way."))
	}
	return v.redirect("/inbox", phrase("Approved."))
}
