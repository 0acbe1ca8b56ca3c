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

// Present is the instance as callers see it. They may change it freely.
func (s *State) Present(g *graph.Graph, revision int) api.Instance {
	shown := s.summary()
	shown.Revision, shown.Variables, shown.Outputs = revision, values.Clone(s.Values), model.Variables{}
	for _, name := range s.Outputs {
		if value, set := shown.Variables[name]; set {
			shown.Outputs[name] = value
		}
	}
	shown.Active = s.active()
	shown.WorkItems, shown.Incidents = make([]api.WorkItem, len(s.Items)), make([]api.Incident, len(s.Incidents))
	for i := range s.Items {
		shown.WorkItems[i] = s.Items[i].Present(&shown, g)
	}
	for i, incident := range s.Incidents {
		shown.Incidents[i] = api.Incident{Node: incident.Node, Message: incident.Message}
	}
	return shown
}

func (s *State) summary() api.Instance {
	shown := api.Instance{
		ID: s.ID, DefinitionID: s.DefinitionID, VersionID: s.VersionID, Version: s.Version,
		Name: s.Name, BusinessKey: s.BusinessKey,
		Starter: s.Starter, RootID: s.ID, Status: s.Status(), StartedAt: Optional(s.StartedAt),
		EndedAt: Optional(s.EndedAt),
	}
	if s.Parent != nil {
		shown.ParentID, shown.RootID = s.Parent.InstanceID, s.Parent.RootID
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
	return Union([]string{}, nodes)
}

// Present is the item as callers see it, given its instance and that one's model.
func (i *Item) Present(of *api.Instance, g *graph.Graph) api.WorkItem {
	shown := api.WorkItem{
		ID:         PartID(of.ID, i.Number),
		InstanceID: of.ID, InstanceName: of.Name, Starter: of.Starter, BusinessKey: of.BusinessKey,
		DefinitionID: of.DefinitionID, Node: i.Node, Name: cmp.Or(i.Name, i.Node), Status: i.Status,
		Assignee: i.Assignee,
		Candidates: api.People{
			UserIDs: append([]string{}, i.Candidates.UserIDs...), GroupIDs: append([]string{}, i.Candidates.GroupIDs...),
		},
		DueAt: Optional(i.DueAt), Overdue: i.Overdue, CreatedAt: i.CreatedAt,
		ClosedAt: Optional(i.ClosedAt), By: i.By, Outcome: i.Outcome, Comment: i.Comment,
	}
	if form := formOf(g, g.Node(i.Node)); form != nil {
		shown.Form = &model.Form{URL: form.URL, Fields: slices.Clone(form.Fields)}
		if strings.Contains(form.URL, "{") {
			shown.Form.URL = strings.NewReplacer("{instanceId}", escape(of.ID), "{workItemId}", escape(shown.ID),
				"{businessKey}", escape(of.BusinessKey)).Replace(form.URL)
		}
	}
	return shown
}

// escape suits both the path and the query of a URL.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// PresentItem is one item with its handovers and what the caller can do to it.
func (s *State) PresentItem(item *Item, env Env) api.WorkItem {
	of := s.summary()
	shown := item.Present(&of, env.Graph)
	shown.Handovers = slices.Clone(item.Handovers)
	d := &decision{State: s, Env: env}
	allow := func(action string, possible bool) {
		if _, err := d.heldItem(item.Number, action); err == nil && possible {
			shown.Actions = append(shown.Actions, action)
		}
	}
	if item.Status == api.ItemOpen {
		shown.ReturnTo = nodesOf(d.returnTargets(s.allVisits(), item.Visit))
		allow("finish", true)
		allow("claim", item.Assignee == "")
		allow("release", s.releasable(item))
		allow("forward", true)
		allow("add-signer", d.takesSigners(item))
		allow("return", len(shown.ReturnTo) > 0)
	}
	return shown
}

// Trail lists the visits, oldest first. It leaves out watchers that never fired, and the whole of a node whose runs
// it shows.
func (s *State) Trail(g *graph.Graph) []api.Visit {
	of, items := s.summary(), map[events.VisitID][]api.WorkItem{}
	all := slices.Concat(s.closed, s.Items)
	slices.SortFunc(all, func(a, b Item) int { return cmp.Compare(a.Number, b.Number) })
	for _, item := range all {
		shown := item.Present(&of, g)
		shown.Handovers = slices.Clone(item.Handovers)
		items[item.Visit] = append(items[item.Visit], shown)
	}
	trail := []api.Visit{}
	for _, v := range s.allVisits() {
		if v.Watch > 0 || v.each != nil && v.each.started > 0 {
			continue
		}
		shown := api.Visit{
			Node: v.Node, Name: v.Node, EnteredAt: v.EnteredAt, LeftAt: Optional(v.LeftAt),
			WorkItems: append([]api.WorkItem{}, items[v.Visit]...),
		}
		if node := g.Node(v.Node); node != nil {
			shown.Name, shown.Type = cmp.Or(node.Name, node.ID), node.Type
		}
		if shown.LeftAt != nil {
			shown.Outcome = v.Outcome
		}
		if slices.ContainsFunc(shown.WorkItems, func(item api.WorkItem) bool { return item.Outcome == returned }) {
			shown.Outcome = returned
		}
		trail = append(trail, shown)
	}
	return trail
}

// Path is where an instance has been and is, for a diagram.
type Path struct{ Visited, Active, Faulted, Lines []string }

// Path gives the nodes and lines that tokens have reached.
func (s *State) Path() Path {
	var nodes, lines []string
	for _, v := range s.allVisits() {
		if v.Watch == 0 {
			nodes = append(nodes, v.Node)
		}
		for _, exit := range v.exits {
			lines = append(lines, exit.Line)
		}
	}
	path := Path{Visited: Union(nil, nodes), Lines: Union(nil, lines), Active: s.active()}
	for _, incident := range s.Incidents {
		path.Faulted = append(path.Faulted, incident.Node)
	}
	return path
}

// Optional is nil for the zero time.
func Optional(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	set := at
	return &set
}
