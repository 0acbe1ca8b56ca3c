package instance

import (
	"cmp"
	"maps"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// migrate renames what is live, and the past with it so that returns still find their way.
func (s *State) migrate(f *events.InstanceMigrated) {
	s.Binding, s.Values = f.Binding, merged(f.Defaults, s.Values)
	node := func(id string) string { return cmp.Or(f.Nodes[id], id) }
	if len(f.Nodes) > 0 {
		s.past = slices.Clone(s.past)
		for i := range s.past {
			s.past[i].Node = node(s.past[i].Node)
		}
		if s.undo != nil {
			s.undo = s.undo.renamed(node)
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
	s.choices = api.Choices{
		Executors: rekeyed(s.choices.Executors, node), Deadlines: rekeyed(s.choices.Deadlines, node),
		Counts: rekeyed(s.choices.Counts, node),
	}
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
