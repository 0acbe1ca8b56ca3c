package instance

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/aggregates/graph"
	"github.com/flowledger/flowledger/internal/events"
	"github.com/flowledger/flowledger/model"
)

// Migrate moves an instance to another version. What waits goes on waiting as
// it was; nothing that is finished runs again.
type Migrate struct {
	To    events.Binding
	Graph *graph.Graph `json:"-"`
	// Nodes maps old ids to new ones. Others keep their id.
	Nodes map[string]string
}

func (c Migrate) decide(d *decision) error {
	if d.Ended() {
		return d.wrongState("migrate")
	}
	if c.To.Version == d.Version && len(c.Nodes) == 0 {
		return nil
	}
	for _, old := range slices.Sorted(maps.Keys(c.Nodes)) {
		if d.Graph.Node(old) == nil && c.To.Version != d.Version {
			return api.InvalidRequest.Errorf("nodes names %q, which version %d does not have", old, d.Version)
		}
	}
	plan := migration{Migrate: c, decision: d, unmapped: map[string]string{}}
	migrated, dropped := plan.make()
	if len(plan.unmapped) > 0 {
		return plan.refusal()
	}
	if err := d.admit(migrated.Defaults); err != nil {
		return err
	}
	d.cancel(dropped)
	old := d.Env.Graph
	d.record(migrated)
	d.Env.Graph = c.Graph
	plan.armNewWatchers(old)
	return nil
}

type migration struct {
	Migrate
	decision *decision
	// unmapped says why each old node has no place.
	unmapped map[string]string
}

func (m *migration) rename(node string) string { return cmp.Or(m.Nodes[node], node) }

// make gives the fact, and the watchers that the new version no longer has.
func (m *migration) make() (*events.InstanceMigrated, selection) {
	d := m.decision
	migrated := &events.InstanceMigrated{DefinitionID: d.DefinitionID, Binding: m.To}
	if len(m.Nodes) > 0 {
		migrated.Nodes = m.Nodes
	}
	var dropped selection
	for i := range d.Visits {
		v := &d.Visits[i]
		old := d.Graph.Node(v.Node)
		fault := m.fault(old, true)
		if node := m.Graph.Node(m.rename(v.Node)); fault == "" && v.Watch > 0 && !m.watchesAlike(old, node) {
			fault = "it watches something else"
		}
		if fault != "" && v.Watch > 0 && m.Nodes[v.Node] == "" {
			dropped.visits = append(dropped.visits, v.Visit)
		} else if fault != "" {
			m.unmapped[v.Node] = fault
		}
	}
	for _, token := range d.Tokens {
		if line := m.mapLine(token); line != nil && line.ID != token.Line {
			migrated.Lines = merged(migrated.Lines, map[string]string{token.Line: line.ID})
		}
	}
	for i := range d.Items {
		if node := m.Graph.Node(m.rename(d.Items[i].Node)); node != nil && node.Name != d.Items[i].Name {
			migrated.Names = merged(migrated.Names, map[string]string{node.ID: node.Name})
		}
	}
	for name, value := range merged(m.Graph.Model.Variables, fields{list: m.Graph.Model.Inputs}.defaults(nil)) {
		if _, set := d.Values[name]; !set {
			migrated.Defaults = merged(migrated.Defaults, model.Variables{name: value})
		}
	}
	return migrated, dropped
}

// fault says why an old node has no place in the new version, or is empty.
func (m *migration) fault(old *graph.Node, visited bool) string {
	node := m.Graph.Node(m.rename(old.ID))
	switch {
	case node == nil:
		return fmt.Sprintf("there is no node %q", m.rename(old.ID))
	case (old.Parent == nil) != (node.Parent == nil) || old.Parent != nil && m.rename(old.Parent.ID) != node.Parent.ID:
		return fmt.Sprintf("%q lies in another scope", node.ID)
	case visited && node.Type != old.Type:
		return fmt.Sprintf("it is of type %s, and %q of type %s", old.Type, node.ID, node.Type)
	case visited && (node.Each == nil) != (old.Each == nil):
		return fmt.Sprintf("only one of it and %q repeats", node.ID)
	}
	return ""
}

func (m *migration) watchesAlike(old, node *graph.Node) bool {
	return old.Listens == node.Listens && old.Message == node.Message && (old.Host == nil || m.rename(old.Host.ID) == node.AttachedTo)
}

// mapLine finds the line on which a parked token waits in the new version: the one from the same source, else the one with the same id.
func (m *migration) mapLine(token Token) *graph.Line {
	old := m.decision.Graph.Line(token.Line)
	if fault := m.fault(old.To, false); fault != "" {
		m.unmapped[token.To] = fault
		return nil
	}
	var sameSource, sameID *graph.Line
	for _, line := range m.Graph.Node(m.rename(token.To)).In {
		if line.ID == old.ID {
			sameID = line
		}
		if line.From.ID == m.rename(old.From.ID) && (sameSource == nil || line.ID == old.ID) {
			sameSource = line
		}
	}
	if sameSource == nil && sameID == nil {
		m.unmapped[token.To] = fmt.Sprintf("a token waits there on the line from %q, which is gone", old.From.ID)
	}
	return cmp.Or(sameSource, sameID)
}

func (m *migration) refusal() error {
	nodes := slices.Sorted(maps.Keys(m.unmapped))
	reasons := make([]string, len(nodes))
	for i, node := range nodes {
		reasons[i] = fmt.Sprintf("%q (%s)", node, m.unmapped[node])
	}
	refusal := api.UnmappedNodes.Errorf("version %d has no place for %s; map each in nodes", m.To.Version, strings.Join(reasons, ", "))
	refusal.Nodes = nodes
	return refusal
}

// armNewWatchers starts the attached and listening nodes that only the new version has.
func (m *migration) armNewWatchers(old *graph.Graph) {
	d := m.decision
	known := map[string]bool{}
	for _, node := range old.Nodes {
		if twin := m.Graph.Node(m.rename(node.ID)); twin != nil && node.Watches() && twin.Type == node.Type && m.watchesAlike(node, twin) {
			known[twin.ID] = true
		}
	}
	added := func(watchers []*graph.Node) []*graph.Node {
		return slices.DeleteFunc(slices.Clone(watchers), func(node *graph.Node) bool { return known[node.ID] })
	}
	for _, id := range d.selectVisits(func(v *Visit) bool { return v.Watch == 0 }).visits {
		if v := d.Visit(id); v != nil && !v.Run {
			d.arm(added(d.node(id).Attached), v.Scope, id)
		}
		if v := d.Visit(id); v != nil && v.each == nil && d.node(id).Body != nil {
			d.arm(added(d.node(id).Body.Listeners), id, 0)
		}
	}
	if d.Phase == api.StatusRunning {
		d.arm(added(m.Graph.Top.Listeners), 0, 0)
	}
}

// migrate renames what is live, and the past with it so that returns still find their way.
func (s *State) migrate(f *events.InstanceMigrated) {
	s.Binding, s.Values = f.Binding, merged(f.Defaults, s.Values)
	node := func(id string) string { return cmp.Or(f.Nodes[id], id) }
	if len(f.Nodes) > 0 {
		s.past = slices.Clone(s.past)
		for i := range s.past {
			s.past[i].Node = node(s.past[i].Node)
		}
	}
	for i := range s.Visits {
		s.Visits[i].Node = node(s.Visits[i].Node)
	}
	for i := range s.Tokens {
		token := &s.Tokens[i]
		token.To, token.Line = node(token.To), cmp.Or(f.Lines[token.Line], token.Line)
	}
	for i := range s.Items {
		s.Items[i].Migrate(f)
	}
	s.dropIncidents(func(incident *events.IncidentRaised) bool { return incident.Stage == events.StageJoin })
	for i, incident := range s.Incidents {
		moved := *incident
		moved.Node = node(moved.Node)
		s.Incidents[i] = &moved
	}
	s.choices = api.Choices{Executors: rekeyed(s.choices.Executors, node), Deadlines: rekeyed(s.choices.Deadlines, node), Counts: rekeyed(s.choices.Counts, node)}
}

// Migrate moves an open item to its node in the new version.
func (i *Item) Migrate(f *events.InstanceMigrated) {
	i.Node = cmp.Or(f.Nodes[i.Node], i.Node)
	if name, renamed := f.Names[i.Node]; renamed {
		i.Name = name
	}
}

func rekeyed[V any](old map[string]V, key func(string) string) (renamed map[string]V) {
	for _, name := range slices.Sorted(maps.Keys(old)) {
		renamed = merged(renamed, map[string]V{key(name): old[name]})
	}
	return renamed
}
