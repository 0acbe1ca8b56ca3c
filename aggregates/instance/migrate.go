package instance

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Migrate moves an instance to another version. What waits goes on waiting as it
// was, a message node for the name that it has now; nothing that is finished runs again. Only a task
// that Nodes maps to one with other people changes hands.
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
	if err := plan.checkInputs(merged(migrated.Defaults, d.Values)); err != nil {
		return err
	}
	if err := d.admit(migrated.Defaults); err != nil {
		return err
	}
	d.cancel(dropped)
	old, before := d.Graph, slices.Clone(d.Visits)
	d.record(migrated)
	d.Graph = c.Graph
	d.keepRestrictions(d.Restrictions(old), plan.rename)
	if !d.Graph.Inputs().Plain() {
		d.recomputeAll()
	}
	if err := plan.reassignTasks(old, before); err != nil {
		return err
	}
	plan.startNewReminders(old, before)
	d.inOrderSent(0, func() {
		plan.armNewWatchers(old, before)
		renamed := d.selectVisits(func(v *Visit) bool {
			name := c.Graph.Node(v.Node).Awaits()
			return v.Awaits != "" && name != "" && v.Awaits != name
		})
		for _, id := range renamed.visits {
			if d.Visit(id) != nil {
				d.begin(id)
			}
		}
	})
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
	for name, value := range merged(m.Graph.Model.Variables, m.Graph.Inputs().Defaults(nil)) {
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
	return old.Listens == node.Listens && old.Awaits() == node.Awaits() &&
		(old.Host == nil || node.Host != nil && m.rename(old.Host.ID) == node.Host.ID)
}

// mapLine finds the line on which a parked token waits in the new version.
func (m *migration) mapLine(token Token) *graph.Line {
	old := m.decision.Graph.Line(token.Line)
	if fault := m.fault(old.To, false); fault != "" {
		m.unmapped[token.To] = fault
		return nil
	}
	line := lineInto(m.Graph.Node(m.rename(token.To)), m.rename(old.From.ID), old.ID)
	if line == nil {
		m.unmapped[token.To] = fmt.Sprintf("a token waits there on the line from %q, which is gone", old.From.ID)
	}
	return line
}

// lineInto finds a line of another version among those into a node: the one from the same source, else the one with
// the same id.
func lineInto(node *graph.Node, source, id string) *graph.Line {
	if node == nil {
		return nil
	}
	var sameSource, sameID *graph.Line
	for _, line := range node.In {
		if line.ID == id {
			sameID = line
		}
		if line.From.ID == source && (sameSource == nil || line.ID == id) {
			sameSource = line
		}
	}
	return cmp.Or(sameSource, sameID)
}

func (m *migration) refusal() error {
	nodes := slices.Sorted(maps.Keys(m.unmapped))
	reasons := make([]string, len(nodes))
	for i, node := range nodes {
		reasons[i] = fmt.Sprintf("%q (%s)", node, m.unmapped[node])
	}
	refusal := api.UnmappedNodes.Errorf("version %d has no place for %s; map each in nodes", m.To.Version,
		strings.Join(reasons, ", "))
	refusal.Nodes = nodes
	return refusal
}

// armNewWatchers starts the attached and listening nodes that a visit did not have in the old version.
func (m *migration) armNewWatchers(old *graph.Graph, before []Visit) {
	d := m.decision
	added := func(watchers, had []*graph.Node) []*graph.Node {
		return slices.DeleteFunc(slices.Clone(watchers), func(node *graph.Node) bool {
			return slices.ContainsFunc(had, func(twin *graph.Node) bool {
				return m.rename(twin.ID) == node.ID && twin.Type == node.Type && m.watchesAlike(twin, node)
			})
		})
	}
	for _, v := range before {
		id, was := v.Visit, old.Node(v.Node)
		if v.Watch == 0 && !v.Run && d.Visit(id) != nil {
			d.arm(added(d.node(id).Attached, was.Attached), v.Scope, id)
		}
		if v.each == nil && was.Body != nil && d.Visit(id) != nil {
			d.arm(added(d.node(id).Body.Listeners, was.Body.Listeners), id, 0)
		}
	}
	if d.Phase == api.StatusRunning {
		d.arm(added(m.Graph.Top.Listeners, old.Top.Listeners), 0, 0)
	}
}
