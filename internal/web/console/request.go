package console

import (
	"cmp"
	"errors"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// request is an instance as those who take part in it see it.
type request struct {
	api.Instance
	Kind  string
	Data  []datum
	Steps []step
	model *model.Model
}

type step struct {
	api.Visit
	Tone string
	// Starter is set for the step at which the request was made.
	Starter string
	// Edits are what its people changed, by the id of their item.
	Edits map[string][]edit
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

// LastReturn is the item that last sent the request back, if that came with a reason.
func (r request) LastReturn() *api.WorkItem {
	var last *api.WorkItem
	for _, s := range r.Steps {
		for i, item := range s.WorkItems {
			if item.Outcome == returned {
				last = &s.WorkItems[i]
			}
		}
	}
	if last == nil || last.Comment == "" {
		return nil
	}
	return last
}

// routeOf is the steps still to come. A page does without them if they cannot be worked out.
func (v *visit) routeOf(r request) route {
	if r.ID == "" || hasEnded(r.Status) {
		return route{}
	}
	ahead, err := v.session.PreviewInstance(v.ctx, r.ID)
	return route{ahead, err == nil}
}

func (v *visit) readRequest(id string) (r request, err error) {
	r.Instance, err = v.session.Instance(v.ctx, id)
	if err != nil {
		return r, err
	}
	r.model, err = v.modelOf(r.Instance)
	if err != nil {
		return r, err
	}
	trail, err := readAll(
		func(paging api.Paging) (api.Page[api.Visit], error) { return v.session.Trail(v.ctx, id, paging) },
	)
	r.Kind, r.Data = cmp.Or(r.model.Name, r.DefinitionID), v.dataOf(r)
	for i, visit := range trail.Items {
		s := step{Visit: visit, Tone: toneOf(visit, r.Incidents), Edits: map[string][]edit{}}
		for _, item := range visit.WorkItems {
			s.Edits[item.ID] = v.editsOf(r, item.Changes)
		}
		if i == 0 {
			s.Starter = r.Starter
		}
		if i == 0 || len(visit.WorkItems) > 0 || s.Tone == "bad" || !slices.Contains(unremarkable, visit.Type) {
			r.Steps = append(r.Steps, s)
		}
	}
	return r, err
}

// unremarkable are the nodes that mean nothing to someone who follows a request.
var unremarkable = []model.NodeType{model.Start, model.Gateway, model.Set, model.Log, model.Scope}

func toneOf(visit api.Visit, incidents []api.Incident) string {
	stopsIt := func(incident api.Incident) bool { return incident.Node == visit.Node && !incident.Undo }
	switch {
	case visit.LeftAt == nil && slices.ContainsFunc(incidents, stopsIt), visit.Outcome == model.Reject:
		return "bad"
	case visit.LeftAt == nil:
		return "active"
	case visit.Outcome == returned || visit.Outcome == model.Timeout:
		return "warn"
	case visit.Outcome == "cancelled" || visit.UndoneAt != nil:
		return "plain"
	}
	return "good"
}

// modelOf is empty for the moment in which an instance outlives its version.
func (v *visit) modelOf(instance api.Instance) (*model.Model, error) {
	version, err := v.session.Version(v.ctx, instance.VersionID)
	if errors.Is(err, api.NotFound) {
		return &model.Model{}, nil
	}
	return version.Model, err
}

type requestPage struct {
	frame
	Request request
	Diagram drawing
	// Mine are the items that wait for the visitor.
	Mine        []api.WorkItem
	CanWithdraw bool
	CanRemind   bool
	Route       route
	Discussion  discussion
}

func (v *visit) showRequest() error {
	r, err := v.readRequest(v.id())
	if err != nil {
		return err
	}
	svg, err := v.session.InstanceDiagram(v.ctx, r.ID, api.Moment{})
	if err != nil {
		return err
	}
	p := requestPage{frame: frame{template: "request", Title: r.Name}, Request: r, Diagram: drawing(svg)}
	if r.Starter == v.me.ID {
		p.Section, p.CanWithdraw = "/requests", r.Withdrawable && r.ParentID == ""
		p.CanRemind = r.Remindable && len(r.WaitingFor) > 0
	}
	p.Route = v.routeOf(r)
	p.Discussion, err = v.readDiscussion(r)
	if err != nil {
		return err
	}
	standsIn := v.standsInOn()
	for _, item := range r.WorkItems {
		// The visitor may be among the candidates that an abridged item leaves out.
		mayHold := v.holds(item) || standsIn(item) || item.Abridged && item.Assignee == ""
		if !mayHold {
			continue
		}
		whole, err := v.session.WorkItem(v.ctx, item.ID)
		if err == nil && v.holds(whole) && len(whole.Actions) > 0 {
			p.Mine = append(p.Mine, whole)
		}
	}
	return v.show(p)
}

func (v *visit) withdraw() error {
	if _, err := v.session.CancelInstance(v.idempotent(), v.id(), v.text("comment")); err != nil {
		v.refuse(err)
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
