package instance

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Present is the instance as callers see it. They may change it freely. An [Allowance] bounds its size.
func (s *State) Present(g *graph.Graph, revision int) api.Instance {
	shown := s.summary()
	shown.Revision, shown.Variables, shown.Outputs = revision, values.Clone(s.Values), model.Variables{}
	for _, name := range s.Outputs {
		if value, set := shown.Variables[name]; set {
			shown.Outputs[name] = value
		}
	}
	shown.Cause = s.Cause(g)
	shown.Active, shown.Undoing, shown.RemindedAt = s.active(), s.Undoing(), Optional(s.remindedAt)
	shown.WorkItems, shown.Incidents = make([]api.WorkItem, len(s.Items)), make([]api.Incident, len(s.Incidents))
	var allowance Allowance
	for i := range s.Items {
		shown.WorkItems[i] = allowance.Present(&s.Items[i], &shown, g)
	}
	for i, incident := range s.Incidents {
		shown.Incidents[i] = api.Incident{
			Node: incident.Node, Message: allowance.text(incident.Message), Undo: incident.Stage == events.StageUndo,
		}
	}
	return shown
}

func (s *State) summary() api.Instance {
	shown := api.Instance{
		ID: s.ID, DefinitionID: s.DefinitionID, VersionID: s.VersionID, Version: s.Version,
		Name: s.Name, BusinessKey: s.BusinessKey,
		Starter: s.Starter, RootID: s.RootID(), Status: s.Status(), StartedAt: Optional(s.StartedAt),
		EndedAt: Optional(s.EndedAt), ImportedFrom: s.ImportedFrom,
	}
	if s.Parent != nil {
		shown.ParentID = s.Parent.InstanceID
	}
	return shown
}

// active lists the innermost nodes that wait, each once.
func (s *State) active() []string {
	var nodes []string
	holders := map[events.VisitID]bool{}
	for i := range slices.Backward(s.Visits) {
		if v := &s.Visits[i]; v.Watch == 0 {
			holders[v.Scope] = true
			if !holders[v.Visit] {
				nodes = append(nodes, v.Node)
			}
		}
	}
	slices.Reverse(nodes)
	return values.Union([]string{}, nodes)
}

// Present is the whole item as callers see it, given its instance and that one's model. An answer that holds many
// uses [Allowance.Present].
func (i *Item) Present(of *api.Instance, g *graph.Graph) api.WorkItem {
	return i.present(of, g, &Allowance{unlimited: true})
}

func (i *Item) present(of *api.Instance, g *graph.Graph, a *Allowance) api.WorkItem {
	shown := api.WorkItem{
		ID: PartID(of.ID, i.Number), InstanceID: of.ID, DefinitionID: of.DefinitionID, Starter: of.Starter,
		InstanceName: a.text(of.Name), BusinessKey: a.text(of.BusinessKey),
		Node: i.Node, Name: a.text(cmp.Or(i.Name, i.Node)), Status: i.Status,
		Assignee: i.Assignee, Candidates: a.candidates(i.Candidates),
		DueAt: Optional(i.DueAt), Overdue: i.Overdue, CreatedAt: i.CreatedAt,
		ClosedAt: Optional(i.ClosedAt), By: i.By, Outcome: i.Outcome, Comment: a.text(i.Comment),
		OnBehalfOf: i.OnBehalfOf, Skipped: api.Reason(i.Skipped), Amendment: isStart(g, i.Node),
	}
	node := g.Node(i.Node)
	shown.NoReject = node != nil && node.Task() != nil && node.Task().NoReject
	form, size := g.Form(node)
	if form == nil {
		return shown
	}
	if a.take(&a.forms, formsPerAnswer, size) {
		address := fillIn(form.URL, of, shown.ID)
		if a.take(&a.forms, formsPerAnswer, len(address)-len(form.URL)) {
			shown.Form = &model.Form{
				URL: address, Key: form.Key, Fields: slices.Clone(form.Fields),
				Edit: slices.Clone(form.Edit), Checks: slices.Clone(form.Checks),
			}
			return shown
		}
	}
	a.cuts++
	return shown
}

// maxFilledIn is the most that its placeholders may add to a form's address.
const maxFilledIn = 64 << 10

// fillIn replaces the placeholders in a form's address, unless that would give one that no server takes.
func fillIn(address string, of *api.Instance, itemID string) string {
	if !strings.Contains(address, "{") {
		return address
	}
	pairs := []string{"{instanceId}", of.ID, "{workItemId}", itemID, "{businessKey}", of.BusinessKey}
	added := 0
	for i := 0; i < len(pairs); i += 2 {
		if uses := strings.Count(address, pairs[i]); uses > 0 {
			pairs[i+1] = escape(pairs[i+1])
			added += uses * len(pairs[i+1])
		}
	}
	if added > maxFilledIn {
		return address
	}
	return strings.NewReplacer(pairs...).Replace(address)
}

// escape suits both the path and the query of a URL.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// PresentItem is one item with its handovers and what the caller can do to it.
func (s *State) PresentItem(item *Item, env Env) api.WorkItem {
	of := s.summary()
	shown := item.Present(&of, env.Graph)
	shown.Handovers = slices.Clone(item.Handovers)
	if item.Added != nil {
		shown.Added = new(*item.Added)
	}
	d := &decision{State: s, Env: env}
	allow := func(action string, possible bool) {
		if held, err := d.heldItem(item.Number, action); err == nil && possible {
			shown.Actions, shown.OnBehalfOf = append(shown.Actions, action), cmp.Or(shown.OnBehalfOf, held.OnBehalfOf)
		}
	}
	if item.Status == api.ItemOpen {
		shown.ReturnTo = nodesOf(d.returnTargets(s.allVisits(), item.Visit))
		allow("finish", true)
		allow("claim", item.Assignee == "")
		allow("release", d.releasable(item))
		allow("forward", !d.isAmendment(item) || item.Assignee != s.Starter)
		allow("add-signer", d.takesSigners(item))
		allow("return", len(shown.ReturnTo) > 0)
	}
	return shown
}

// Optional is nil for the zero time.
func Optional(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	set := at
	return &set
}
