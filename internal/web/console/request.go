package console

import (
	"errors"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// request is an instance as those who take part in it see it.
type request struct {
	api.Instance
	Data  []datum
	Steps []step
	model *model.Model
}

// fields are those of all the request's forms.
func (r request) fields() []model.Field {
	fields := slices.Clone(r.model.Inputs)
	for node := range r.model.AllNodes() {
		if node.Form != nil {
			fields = append(fields, node.Form.Fields...)
		}
	}
	return fields
}

// routeOf is the steps still to come. A page does without them if they cannot be worked out.
func (v *visit) routeOf(r request) route {
	if hasEnded(r.Status) {
		return route{}
	}
	ahead, err := v.session.PreviewInstance(v.ctx, r.ID)
	return route{ahead, err == nil}
}

// readRequest leaves out the data and the steps.
func (v *visit) readRequest(id string) (r request, err error) {
	r.Instance, err = v.session.Instance(v.ctx, id)
	if err != nil {
		return r, err
	}
	r.model, err = v.modelOf(r.Instance)
	return r, err
}

func (v *visit) readWholeRequest(id string) (request, error) {
	r, err := v.readRequest(id)
	if err != nil {
		return r, err
	}
	r.Data = v.dataOf(r)
	r.Steps, err = v.readSteps(r)
	return r, err
}

// modelOf is empty for the moment in which an instance outlives its version.
func (v *visit) modelOf(instance api.Instance) (*model.Model, error) {
	version, err := v.session.Version(v.ctx, instance.VersionID)
	if errors.Is(err, api.NotFound) {
		return &model.Model{}, nil
	}
	return version.Model, err
}

// requestPage is at the address of a request, and at those of its items.
type requestPage struct {
	frame
	Request    request
	Diagram    drawing
	Route      route
	Discussion discussion
	// Address is the page's own, and Back that of the list which it belongs to.
	Address string
	Back    option
	// Whole is the request of which this one is a part, if the visitor may read it.
	Whole api.Instance

	// Turn is the item that the visitor can act on here, and Others the rest of those that wait for them.
	Turn   *turn
	Others []api.WorkItem
	// Explanation says why they cannot act on the item that they came for.
	Explanation string
	// Open is the act whose dialog is open.
	Open string

	CanWithdraw, CanRemind, CanAskAgain bool
}

// Dialog describes the frame of an act's dialog.
func (p requestPage) Dialog(act, title string) dialog {
	return dialog{Act: act, Title: title, Subject: p.Title, Page: p.Address, Open: p.Open == act}
}

// InDialog reports whether a dialog is open. A refusal then stands in it, and not on the page.
func (p requestPage) InDialog() bool {
	if p.Open == "withdraw" {
		return p.CanWithdraw
	}
	return p.Turn != nil && p.Turn.Offers(p.Open)
}

// Shows reports whether an item is the visitor's turn here, or among the others.
func (p requestPage) Shows(id string) bool {
	is := func(item api.WorkItem) bool { return item.ID == id }
	return p.Turn != nil && is(p.Turn.Item) || slices.ContainsFunc(p.Others, is)
}

// dialog holds the form of one act. Without script, Page?act=Act is the page with it open.
type dialog struct {
	Act, Title, Subject, Page string
	Open                      bool
}

func (v *visit) showRequest() error { return v.showRequestAt(v.id(), nil, nil) }

// showRequestAt shows a request, with an item that the visitor has come for if there is one. If a decision on that has
// just been refused, its form has the causes.
func (v *visit) showRequestAt(id string, wanted *api.WorkItem, refusal *api.Error) error {
	r, err := v.readWholeRequest(id)
	if wanted != nil && errors.Is(err, api.NotFound) {
		return v.showItemAlone(*wanted)
	}
	if err != nil {
		return err
	}
	p := requestPage{
		frame: frame{template: "request", Title: r.Name}, Request: r, Route: v.routeOf(r), Address: path("requests", id),
		Open: v.text("act"),
	}
	if v.alert != nil || v.changesRows() {
		p.Open = v.text("action")
	}
	p.Diagram, err = v.drawRequest(id, api.Moment{})
	if err != nil {
		return err
	}
	p.Discussion, err = v.readDiscussion(r)
	if err != nil {
		return err
	}
	if r.ParentID != "" {
		p.Whole, _ = v.session.Instance(v.ctx, r.ParentID) // It may not be theirs to read.
	}
	if err := v.offerTurn(&p, wanted, refusal); err != nil {
		return err
	}
	v.offerToStarter(&p)
	return v.show(p)
}

func (v *visit) offerTurn(p *requestPage, wanted *api.WorkItem, refusal *api.Error) (err error) {
	mine := v.itemsOfMine(p.Request)
	p.Back, p.Others = option{"/inbox", v.t("Inbox")}, mine
	if wanted != nil {
		p.Address = path("items", wanted.ID)
	} else if len(mine) > 0 {
		wanted = &mine[0]
	}
	switch {
	case wanted == nil:
		return nil
	case len(wanted.Actions) > 0:
		p.Section = "/inbox"
		p.Others = slices.DeleteFunc(slices.Clone(mine), func(item api.WorkItem) bool { return item.ID == wanted.ID })
		p.Turn, err = v.readTurn(p.Request, *wanted, refusal)
	case v.alert != nil:
		p.Explanation, v.alert = v.explain(*wanted, p.Request.Status), &alert{Headline: v.t("Nothing was recorded.")}
	case p.Request.Cause == nil && wanted.By != v.me.ID:
		p.Explanation = v.explain(*wanted, p.Request.Status)
	}
	return err
}

// itemsOfMine are the open items that wait for the visitor: their own, and then those of people who are away.
func (v *visit) itemsOfMine(r request) (mine []api.WorkItem) {
	const most = 20
	standsIn := v.standsInOn()
	for _, item := range r.WorkItems {
		// The visitor may be among the candidates that an abridged item leaves out.
		mayHold := v.holds(item) || standsIn(item) || item.Abridged && item.Assignee == ""
		if !mayHold || len(mine) == most {
			continue
		}
		whole, err := v.session.WorkItem(v.ctx, item.ID)
		if err == nil && v.holds(whole) && len(whole.Actions) > 0 {
			mine = append(mine, whole)
		}
	}
	slices.SortStableFunc(mine, func(a, b api.WorkItem) int { return strings.Compare(a.OnBehalfOf, b.OnBehalfOf) })
	return mine
}

func (v *visit) offerToStarter(p *requestPage) {
	r := p.Request
	if r.Starter != v.me.ID {
		return
	}
	if p.Turn == nil {
		p.Section, p.Back = "/requests", option{"/requests", v.t("My requests")}
	} else if p.Turn.Item.Amendment {
		return // They send it again or give it up, and have nobody to remind.
	}
	p.CanRemind = r.Remindable && len(r.WaitingFor) > 0
	if r.ParentID == "" {
		_, err := v.session.PreviewStart(v.ctx, api.PreviewStart{DefinitionID: r.DefinitionID, Variables: startingValues(r)})
		p.CanWithdraw, p.CanAskAgain = r.Withdrawable, err == nil
	}
}

func (v *visit) withdraw() error {
	if _, err := v.session.CancelInstance(v.idempotent(), v.id(), v.text("comment")); err != nil {
		v.refuse(err)
		v.form.Set("action", "withdraw")
		return v.showRequest()
	}
	return v.redirect(path("requests", v.id()), phrase("The request is withdrawn."))
}

func (v *visit) remind() error {
	_, err := v.session.RemindInstance(v.idempotent(), v.id())
	if err == nil {
		return v.redirect(path("requests", v.id()), phrase("Those whom it waits for have been reminded."))
	}
	if v.refuse(err).Code == api.TooManyRequests {
		v.alert = &alert{Headline: v.t("A reminder can be sent once an hour."), Calm: true}
	}
	return v.showRequest()
}
