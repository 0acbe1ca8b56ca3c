package console

import (
	"errors"
	"net/url"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// turn is an item that the visitor can act on, with the forms of its acts.
type turn struct {
	Item        api.WorkItem
	Description string
	FormLink    string
	// Word is the forward, or the adding of a signer, that brought it to its holder.
	Word *api.Forwarding
	// InPlaceOf names those whose item it is, if the visitor can act without being one of them.
	InPlaceOf string

	Approval, Rejection outlook
	// ShowsCorrections unfolds them. A table stays folded until it is wanted.
	ShowsCorrections bool
	ReturnTo         []option

	request request
}

// Offers reports whether the visitor has a button for an act.
func (t turn) Offers(act string) bool {
	can, named := slices.Contains(t.Item.Actions, act), t.Item.Candidates
	shared := len(named.UserIDs) != 1 || len(named.GroupIDs)+len(named.DepartmentIDs) > 0
	switch act {
	case "approve":
		return slices.Contains(t.Item.Actions, "finish")
	case "reject":
		return t.Offers("approve") && !t.Item.NoReject
	case "claim":
		return can && shared
	case "release":
		return can && (shared || t.Item.Assignee != named.UserIDs[0])
	}
	return can
}

func (v *visit) showItem() error { return v.showItemAfter(nil) }

func (v *visit) showItemAfter(refusal *api.Error) error {
	item, err := v.session.WorkItem(v.ctx, v.id())
	if err != nil {
		return err
	}
	return v.showRequestAt(item.InstanceID, &item, refusal)
}

// readItem gives the item of the address, without its forms.
func (v *visit) readItem() (t turn, err error) {
	t.Item, err = v.session.WorkItem(v.ctx, v.id())
	if err != nil {
		return t, err
	}
	t.request, err = v.readRequest(t.Item.InstanceID)
	if errors.Is(err, api.NotFound) {
		t.request, err = request{model: &model.Model{}}, nil // The engine will say why they cannot act.
	}
	return t, err
}

func (v *visit) readTurn(r request, item api.WorkItem, refusal *api.Error) (*turn, error) {
	t := &turn{Item: item, request: r, Description: findNode(r.model, item.Node).Description, Word: item.Added}
	if item.Form != nil {
		t.FormLink = webLink(item.Form.URL)
	}
	if passed := item.Handovers; len(passed) > 0 {
		t.Word = &passed[len(passed)-1]
	}
	if t.Word != nil && t.Word.To != item.Assignee {
		t.Word = nil
	}
	if !v.holds(item) {
		t.InPlaceOf = v.holders(item)
	}
	for _, id := range item.ReturnTo {
		target := option{id, nodeName(r.model, id)}
		if findNode(r.model, id).Type == model.Start {
			target.Label = v.t("%s, to amend the request", v.name(item.Starter))
		}
		t.ReturnTo = append(t.ReturnTo, target)
	}
	if !t.Offers("approve") {
		return t, nil
	}
	return t, v.readDecisions(t, refusal)
}

// readDecisions gives a turn its two forms. One that has not been sent holds the request as it stands.
func (v *visit) readDecisions(t *turn, refusal *api.Error) error {
	sent, r := v.text("action"), t.request
	if sent != "approve" {
		v.writeFields(variablePrefix, slices.Concat(t.correctable(), t.asked()), r.Variables)
	}
	if sent != "approve" && t.Item.Amendment {
		if err := v.recallChoices(r.ID, t.Item.Node); err != nil {
			return err
		}
	}
	if sent != "reject" {
		v.writeFields(rejectionPrefix, t.askedOfRejection(), r.Variables)
	}
	t.Approval, t.Rejection = v.readApproval(*t), v.readRejection(*t)
	isTable := func(field model.Field) bool { return field.Type == model.TypeTable }
	t.ShowsCorrections = sent == "approve" || !slices.ContainsFunc(t.Item.Editable, isTable)
	switch {
	case refusal == nil:
	case sent == "approve":
		t.Approval = v.blameForm(t.Approval, r.model, *refusal)
	case refusal.Code == api.ChoicesRequired:
		v.faults[rejectionRoute], v.alert.Detail = v.t("Make a choice here."), ""
	default:
		t.Rejection = v.blameForm(t.Rejection, r.model, *refusal)
	}
	return nil
}

type itemAlonePage struct {
	frame
	Item        api.WorkItem
	Explanation string
}

// showItemAlone is for someone to whom an item was offered, and who may no longer read its request.
func (v *visit) showItemAlone(item api.WorkItem) error {
	if v.alert != nil {
		v.alert = &alert{Headline: v.t("Nothing was recorded.")}
	}
	f := frame{template: "item", Title: item.InstanceName, Section: "/inbox"}
	return v.show(itemAlonePage{f, item, v.explain(item, "")})
}

func (v *visit) explain(item api.WorkItem, status api.Status) string {
	switch {
	case item.Outcome == returned:
		return v.t("%s has already sent this back.", v.name(item.By))
	case item.Skipped != "":
		return v.whySkipped(item.Skipped)
	case item.Amendment && item.Outcome == model.Reject:
		return v.t("%s has given this request up.", v.name(item.By))
	case item.Amendment && item.Status == api.ItemFinished:
		return v.t("%s has already sent this again.", v.name(item.By))
	case item.Outcome == model.Reject:
		return v.t("%s has already rejected this.", v.name(item.By))
	case item.NoReject && item.Status == api.ItemFinished:
		return v.t("%s has already completed this.", v.name(item.By))
	case item.Status == api.ItemFinished:
		return v.t("%s has already approved this.", v.name(item.By))
	case item.Status == api.ItemExpired:
		return v.t("The time for this step has run out.")
	case item.Status == api.ItemCancelled:
		return v.t("This step is no longer needed.")
	case status == api.StatusSuspended:
		return v.t("The request is suspended. This step waits until an admin resumes it.")
	}
	return v.t("This step is with %s.", v.holders(item))
}

// webLink is the address if it is one of the web, and otherwise empty.
func webLink(address string) string {
	if link, err := url.Parse(address); err != nil || link.Host == "" || link.Scheme != "http" && link.Scheme != "https" {
		return ""
	}
	return address
}
