package instance

import (
	"maps"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Provenance is what travels with values from one instance to another, so that they stay hidden and their files can
// still be opened.
type Provenance struct {
	// Hidden holds the restricted variables and columns, and says of each whether the starter sees it.
	Hidden map[string]bool
	Files  []events.FieldFile
	// discreetChild is set if the values are taken from that child's report, and this holds restricted ones.
	discreetChild string
}

// passing is one variable on its way to another instance.
type passing struct {
	name string
	from graph.Derivation
	// bare is set for a number or a boolean, which cannot hold a column that its expression does not name.
	bare bool
	// value is what is passed, or all that it was made from.
	value any
}

// provenance leaves out the restrictions that name a node, which is the call that the values go through.
func (s *State) provenance(g *graph.Graph, all []passing, through string) Provenance {
	found := Provenance{Hidden: map[string]bool{}}
	for restricted, nodes := range s.Restrictions(g) {
		if slices.Contains(nodes, through) {
			continue
		}
		starterSees := slices.Contains(nodes, g.Top.Start.ID) || s.Parent == nil && slices.Contains(nodes, graph.Filler)
		field, column := graph.SplitColumn(restricted)
		for _, p := range all {
			name := p.name
			if column != "" && p.from.AsIs {
				name = graph.Column(name, column)
			}
			if p.from.Reads(field) && (column == "" || !p.bare || p.from.Mentions(column)) {
				sofar, known := found.Hidden[name]
				found.Hidden[name] = starterSees && (sofar || !known)
			}
		}
	}
	for _, p := range all {
		found.Files = append(found.Files, s.filesIn(p)...)
	}
	return found
}

// filesIn gives the files that go with a value. One that its field no longer holds stays behind.
func (s *State) filesIn(p passing) (files []events.FieldFile) {
	texts := map[string]bool{}
	gatherTexts(p.value, texts)
	for _, file := range s.files {
		if texts[file.ID] && p.from.Reads(file.Field) {
			file.Field = p.name
			files = append(files, file)
		}
	}
	return files
}

func gatherTexts(value any, into map[string]bool) {
	switch value := value.(type) {
	case string:
		into[value] = true
	case []any:
		for _, element := range value {
			gatherTexts(element, into)
		}
	case map[string]any:
		for _, member := range value {
			gatherTexts(member, into)
		}
	}
}

func (s *State) hasProvenance(g *graph.Graph) bool {
	return len(s.files) > 0 || len(s.Restrictions(g)) > 0
}

// ChildProvenance is what goes with the variables that a waiting call gives to its child.
func (s *State) ChildProvenance(g *graph.Graph, called *events.ChildCalled) Provenance {
	if !s.hasProvenance(g) {
		return Provenance{}
	}
	// A migration may have renamed the call since.
	node := g.Node(s.Visit(called.Visit).Node)
	var all []passing
	for _, name := range slices.Sorted(maps.Keys(called.Variables)) {
		p := passing{name: name, from: g.LocalDerivation(node, name), value: called.Variables[name]}
		if source, given := node.Spec.(*graph.Call).Inputs[name]; given {
			p.from = g.Derivation(node, source)
		}
		switch called.Variables[name].(type) {
		case int, float64, bool:
			p.bare = true
		}
		all = append(all, p)
	}
	return s.provenance(g, all, node.ID)
}

// reportProvenance is what goes with the variables that a call takes from its child.
func (d *decision) reportProvenance(v *Visit, child *State, g *graph.Graph) Provenance {
	if g == nil || !child.hasProvenance(g) {
		return Provenance{}
	}
	call, returned := d.node(v.Visit).Spec.(*graph.Call), d.shared(child.Values)
	if call.ReturnVariables {
		returned = child.Values
	}
	var all []passing
	for _, name := range slices.Sorted(maps.Keys(returned)) {
		if !values.Equal(returned[name], d.Values[name]) {
			all = append(all, passing{name: name, from: graph.Copy(name), value: returned[name]})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(call.Outputs)) {
		from := d.Graph.Derivation(nil, call.Outputs[name])
		if from.Reads(childOutputs) {
			named := slices.DeleteFunc(slices.Clone(child.Outputs), func(output string) bool { return !from.Mentions(output) })
			if len(named) == 0 {
				named = child.Outputs
			}
			from.Names, from.AsIs = append(from.Names, named...), false
		}
		all = append(all, passing{name: name, from: from, value: map[string]any(child.Values)})
	}
	if child.Phase == api.StatusRejected {
		all = nil
	}
	found := child.provenance(g, all, "")
	if len(child.Restrictions(g)) > 0 {
		found.discreetChild = child.ID
	}
	return found
}

// adopt takes on what came with values. Those that the model restricts itself keep to its own audience.
func (d *decision) adopt(p Provenance) error {
	if len(p.Hidden) > 0 || p.discreetChild != "" {
		audiences := make(map[string][]string, len(p.Hidden))
		for name, starterSees := range p.Hidden {
			audiences[name] = nil
			if starterSees {
				audiences[name] = []string{d.Graph.Top.Start.ID}
			}
		}
		d.conceal(audiences, p.discreetChild)
	}
	return d.recordFiles(p.Files)
}

// keepRestrictions carries those of the version before over a migration, where the new one has none of its own.
func (d *decision) keepRestrictions(before map[string][]string, rename func(node string) string) {
	audiences := make(map[string][]string, len(before))
	for name, nodes := range before {
		audiences[name] = nil
		for _, node := range nodes {
			audiences[name] = append(audiences[name], rename(node))
		}
	}
	d.conceal(audiences, "")
}

func (d *decision) conceal(audiences map[string][]string, discreetChild string) {
	maps.DeleteFunc(audiences, func(name string, _ []string) bool {
		_, restricted := d.Graph.Audience(name)
		return restricted
	})
	if len(audiences) == 0 && discreetChild == "" {
		return
	}
	d.Graph.AdmitFillers(audiences)
	for name, nodes := range audiences {
		d.payload += len(name) + listBytes(nodes)
	}
	d.record(&events.VariablesConcealed{Audiences: audiences, ChildID: discreetChild})
}
