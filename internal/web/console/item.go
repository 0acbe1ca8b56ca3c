package console

import (
	"errors"
	"net/url"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

type itemPage struct {
	frame
	Item api.WorkItem
	// Request has no ID if the visitor may see the item but no longer its request.
	Request     request
	Description string
	// Amending is true of a request that has come back to its starter.
	Amending        bool
	FormLink        string
	Fields, Choices []control
	ReturnTo        []option
	// Explanation says why the visitor cannot act.
	Explanation string
	// InPlaceOf names those whose item it is, if the visitor can act without being one of them.
	InPlaceOf string
}

// Can reports whether an action is open to the visitor.
func (p itemPage) Can(action string) bool { return slices.Contains(p.Item.Actions, action) }

// Shared reports whether there are others to claim the item from, or to release it to.
func (p itemPage) Shared() bool {
	return len(p.Item.Candidates.UserIDs) != 1 || len(p.Item.Candidates.GroupIDs) > 0
}

func (v *visit) readItem() (p itemPage, err error) {
	p.Item, err = v.session.WorkItem(v.ctx, v.id())
	if err != nil {
		return p, err
	}
	p.Request, err = v.readRequest(p.Item.InstanceID)
	if errors.Is(err, api.NotFound) {
		p.Request, err = request{model: &model.Model{}}, nil
	}
	p.frame = frame{template: "item", Title: p.Item.InstanceName, Section: "/inbox"}
	return p, err
}

func (p itemPage) fields() []model.Field {
	if p.Item.Form == nil {
		return nil
	}
	return p.Item.Form.Fields
}

func (v *visit) showItem() error { return v.showItemAsking(nil) }

// showItemAsking asks for some needs, or by default for those of an approval.
func (v *visit) showItemAsking(needs []api.Need) error {
	p, err := v.readItem()
	if err != nil {
		return err
	}
	m := p.Request.model
	node := findNode(m, p.Item.Node)
	p.Description, p.Amending = node.Description, node.Type == model.Start
	if p.Item.Form != nil {
		p.FormLink = webLink(p.Item.Form.URL)
	}
	if !p.Can("finish") {
		p.Explanation = v.explain(p.Item, p.Request.Status)
		if v.alert != nil {
			v.alert = &alert{Headline: v.t("Nothing was recorded.")}
		}
		return v.show(p)
	}
	if !v.holds(p.Item) {
		p.InPlaceOf = v.holders(p.Item)
	}
	p.Fields = v.controlsOf(p.fields(), p.Request.Variables)
	if needs == nil {
		// If this fails, so will the approval, and say why.
		needs, _ = v.session.PreFinish(v.ctx, p.Item.ID, api.Finish{})
	}
	p.Choices = v.askFor(needs, m)
	for _, id := range p.Item.ReturnTo {
		target := option{id, nodeName(m, id)}
		if findNode(m, id).Type == model.Start {
			target.Label = v.t("%s, to amend the request", v.name(p.Item.Starter))
		}
		p.ReturnTo = append(p.ReturnTo, target)
	}
	return v.show(p)
}

func (v *visit) explain(item api.WorkItem, status api.Status) string {
	switch {
	case item.Outcome == returned:
		return v.t("%s has already sent this back.", v.name(item.By))
	case item.Status == api.ItemFinished && item.Outcome == model.Reject:
		return v.t("%s has already rejected this.", v.name(item.By))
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
