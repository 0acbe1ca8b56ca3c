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
	outlook
	Discussion discussion
	Item       api.WorkItem
	// Request has no ID if the visitor may see the item but no longer its request.
	Request     request
	Description string
	// Amending is true of a request that has come back to its starter.
	Amending bool
	FormLink string
	ReturnTo []option
	// ShowsCorrections unfolds them. A table that is already on the page stays folded until it is wanted.
	ShowsCorrections bool
	// Explanation says why the visitor cannot act.
	Explanation string
	// InPlaceOf names those whose item it is, if the visitor can act without being one of them.
	InPlaceOf string
}

// Can reports whether an action is open to the visitor.
func (p itemPage) Can(action string) bool { return slices.Contains(p.Item.Actions, action) }

// Shared reports whether there are others to claim the item from, or to release it to.
func (p itemPage) Shared() bool {
	return len(p.Item.Candidates.UserIDs) != 1 || len(p.Item.Candidates.GroupIDs)+len(p.Item.Candidates.DepartmentIDs) > 0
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
	node := findNode(p.Request.model, p.Item.Node)
	p.Description, p.Amending = node.Description, node.Type == model.Start
	p.frame = frame{template: "item", Title: p.Item.InstanceName, Section: "/inbox"}
	return p, err
}

func named(name string) func(model.Field) bool {
	return func(field model.Field) bool { return field.Name == name }
}

// asked are the fields of the task's own form, or of an amendment.
func (p itemPage) asked() []model.Field {
	if p.Item.Form == nil {
		return nil
	}
	return p.Item.Form.Fields
}

// correctable are the inputs that the holder may change, with the computed ones, which may follow from them.
func (p itemPage) correctable() (fields []model.Field) {
	for _, input := range p.Request.model.Inputs {
		editable := slices.IndexFunc(p.Item.Editable, named(input.Name))
		switch {
		case len(p.Item.Editable) == 0 || slices.ContainsFunc(p.asked(), named(input.Name)):
		case editable >= 0:
			fields = append(fields, p.Item.Editable[editable])
		case input.Value != "" && slices.ContainsFunc(p.Request.Fields, named(input.Name)):
			fields = append(fields, input)
		}
	}
	return fields
}

// Corrections and OwnFields are the two parts of the item's form.
func (p itemPage) Corrections() []*formField { return p.Fields[:len(p.correctable())] }
func (p itemPage) OwnFields() []*formField   { return p.Fields[len(p.correctable()):] }

// readDecision gives the item's form as it has been filled in, with what a decision would lead to.
func (v *visit) readDecision(p itemPage, outcome model.Outcome) outlook {
	ask := func(variables model.Variables, choices api.Choices) (api.Preview, error) {
		return v.session.PreviewFinish(v.ctx, p.Item.ID, api.Finish{Outcome: outcome, Variables: variables, Choices: choices})
	}
	filled := v.fillIn(p.Request.ID, slices.Concat(p.correctable(), p.asked()), p.Request.Variables)
	if outcome == model.Reject {
		filled = p.withoutEdits(filled)
	}
	return v.lookAhead(filled, p.Request.model, ask)
}

// withoutEdits leaves out the request's own inputs, which only an approval changes.
func (p itemPage) withoutEdits(filled filling) filling {
	for _, input := range p.Request.model.Inputs {
		if p.Amending || slices.ContainsFunc(p.Item.Editable, named(input.Name)) {
			delete(filled.variables, input.Name)
			filled.Fields = slices.DeleteFunc(filled.Fields, func(f *formField) bool { return f.declared.Name == input.Name })
		}
	}
	return filled
}

func (v *visit) previewItem() error {
	p, err := v.readItem()
	if err != nil {
		return err
	}
	return v.sendOutlook(v.readDecision(p, model.Approve))
}

func (v *visit) showItem() error { return v.showItemAfter(nil) }

// showItemAfter shows the item. If a decision on it has just been refused, its form has the causes.
func (v *visit) showItemAfter(refusal *api.Error) error {
	p, err := v.readItem()
	if err != nil {
		return err
	}
	if p.Request.ID != "" {
		p.Discussion, err = v.readDiscussion(p.Request)
		if err != nil {
			return err
		}
	}
	m := p.Request.model
	if p.Item.Form != nil {
		p.FormLink = webLink(p.Item.Form.URL)
	}
	if !p.Can("finish") {
		p.Explanation, p.Route = v.explain(p.Item, p.Request.Status), v.routeOf(p.Request)
		if v.alert != nil {
			v.alert = &alert{Headline: v.t("Nothing was recorded.")}
		}
		return v.show(p)
	}
	if !v.holds(p.Item) {
		p.InPlaceOf = v.holders(p.Item)
	}
	if p.Amending && !v.posted() {
		if err := v.recallChoices(p.Item); err != nil {
			return err
		}
	}
	p.outlook = v.readDecision(p, model.Approve)
	isTable := func(field model.Field) bool { return field.Type == model.TypeTable }
	p.ShowsCorrections = v.posted() || !slices.ContainsFunc(p.Item.Editable, isTable)
	if refusal != nil {
		p.outlook = v.blameForm(p.outlook, m, *refusal)
	}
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
