package console

import (
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/text/retell"
)

// privacyPage shows what is kept and for how long, and leads to any request by its id, a deleted one too.
type privacyPage struct {
	frame
	Holds      []heldRequest
	Next       string
	Retentions []keptWorkflow
}

type heldRequest struct {
	api.Hold
	Name string
}

type keptWorkflow struct{ ID, Name, Period string }

func (v *visit) showPrivacy() error {
	if id := v.text("request"); id != "" && v.is(api.RoleAdmin) {
		if _, err := v.session.InstanceHistory(v.ctx, id, api.Paging{Limit: 1}); err == nil {
			return v.redirect(path("instances", id, "erase"), "")
		}
		v.faults["request"] = v.t("No request has this id.")
	}
	holds, err := v.session.Holds(v.ctx, v.paging())
	if err != nil {
		return err
	}
	p := privacyPage{frame: frame{template: "privacy", Title: v.t("Privacy"), Section: "/privacy"}, Next: holds.Next}
	for _, hold := range holds.Items {
		name := v.t("A deleted request")
		if found, err := v.session.Instance(v.ctx, hold.InstanceID); err == nil {
			name = found.Name
		}
		p.Holds = append(p.Holds, heldRequest{hold, name})
	}
	retentions, err := v.session.Retentions(v.ctx)
	if err != nil {
		return err
	}
	for _, kept := range retentions {
		p.Retentions = append(p.Retentions,
			keptWorkflow{kept.ID, v.nameInMessage(retell.Workflow, kept.ID), v.period(kept.After)})
	}
	return v.show(p)
}
