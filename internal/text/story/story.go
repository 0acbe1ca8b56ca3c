// Package story tells the history of an instance, a definition or a tenant to a person:
// who did what, when, and why it went where it did.
package story

import (
	"cmp"
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/text/retell"
	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/model"
)

// Options are all optional.
type Options struct {
	Language translate.Language
	// Model gives a version's model, or nil. Without it the story uses nodes'
	// ids for their names, and cannot say why a line was taken.
	Model func(versionID string) *model.Model
	// Name gives a user's name, or nothing to use the id.
	Name func(userID string) string
	// NameOf gives the name of a workflow or a department, and of what else a message of the engine mentions.
	NameOf func(kind retell.Kind, id string) string
	// Zone is that of the times inside sentences. The default is UTC.
	Zone *time.Location
}

// Line is one event, told. Its Text and Comment hold users' own text, unescaped.
type Line struct {
	Event api.Event
	// Text is a whole sentence.
	Text string
	// Comment is what the person wrote with it.
	Comment string
	// Minor marks the engine's bookkeeping, which a reader can do without.
	Minor bool
	// Verdict is set if the line tells of a person's decision.
	Verdict Verdict
	// isDeed marks what someone asked for, among the events that came with it.
	isDeed bool
}

// Verdict is how a person decided.
type Verdict string

// The verdicts.
const (
	Approved Verdict = "approved"
	Rejected Verdict = "rejected"
	Returned Verdict = "returned"
)

// Models reads the models of a story from a service. A version that is gone gives nil.
func Models(ctx context.Context, service api.Service) func(versionID string) *model.Model {
	known := map[string]*model.Model{}
	return func(versionID string) *model.Model {
		if _, asked := known[versionID]; !asked {
			version, _ := service.Version(ctx, versionID)
			known[versionID] = version.Model
		}
		return known[versionID]
	}
}

// Tell gives a line for each event of one stream, which must begin with its first.
func Tell(history []api.Event, options Options) []Line {
	t, lines := newTeller(options), make([]Line, len(history))
	for i, event := range history {
		fact := t.take(event)
		lines[i] = t.tell(fact)
		t.learn(fact)
	}
	return lines
}

// teller knows what has happened in one stream before the event in hand.
type teller struct {
	Options
	event api.Event
	// told is the revision that comes next. After a gap, the state stays as it was before it.
	told   int
	hasGap bool
	// isImported means that the event in hand tells of what happened in another engine.
	isImported bool
	// alone is set while a sentence is told that must stand alone.
	alone *mentions

	state *instance.State
	// workflow, nodes, outgoing and fields are those of the version that the instance is on.
	workflow string
	nodes    map[string]*model.Node
	outgoing map[string][]model.Line
	fields   map[string]model.Field
	// choices holds the route chosen at a node that has yet to be left.
	choices map[string]choice

	// name, user and token are what was last saved in a stream of another kind.
	name  string
	user  *events.UserSaved
	token *events.TokenIssued
}

type choice struct{ route, by string }

func newTeller(options Options) *teller {
	options.Zone = cmp.Or(options.Zone, time.UTC)
	return &teller{Options: options, state: instance.New(""), choices: map[string]choice{}}
}

// take makes an event the one in hand, and gives its fact: nil if it cannot be read.
func (t *teller) take(event api.Event) events.Fact {
	t.event, t.told, t.isImported = event, event.Revision+1, false
	if event.Erased {
		return &events.Erased{Type: event.Type}
	}
	fact, err := events.Decode(&events.Event{Type: event.Type, Schema: max(event.Schema, 1), Data: event.Data})
	if err != nil {
		return nil
	}
	t.backdate(fact)
	switch f := fact.(type) {
	case *events.InstanceCreated:
		t.bind(f.VersionID)
	case *events.InstanceStarted:
		if f.Origin != nil {
			t.bind(f.VersionID)
		}
	case *events.InstanceMigrated:
		t.bind(f.VersionID)
	case *events.DraftSaved:
		t.name = f.Name
	case *events.PackageSaved:
		t.name = f.Name
	case *events.CalendarSaved:
		t.name = f.Name
	case *events.DepartmentSaved:
		t.name = f.Name
	case *events.GroupSaved:
		t.name = f.Name
	}
	return fact
}

// tell changes nothing that the teller knows, so an event can be told twice.
func (t *teller) tell(fact events.Fact) Line {
	chapters := []func(events.Fact) Line{
		t.undoing, t.requests, t.work, t.organisation, t.flow, t.lifecycle, t.waits, t.forms, t.reminders, t.definition,
		t.users, t.tokens, t.directory, t.settings, t.upkeep, t.erasure, t.placing,
	}
	var line Line
	for i := 0; i < len(chapters) && line.Text == ""; i++ {
		line = chapters[i](fact)
	}
	if line.Text == "" {
		line = t.say("%s recorded %s.", t.actor(), t.event.Type)
	}
	if t.isImported {
		line.Text = t.words("%s (In %s)", line.Text, t.state.ImportedFrom)
	}
	line.Event = t.event
	return line
}

// learn moves past the event in hand.
func (t *teller) learn(fact events.Fact) {
	switch f := fact.(type) {
	case nil:
		return
	case *events.UserSaved:
		t.user = f
	case *events.TokenIssued:
		t.token = f
	case *events.ChoicesMade:
		if f.Route != "" {
			t.choices[f.Node] = choice{route: f.Route, by: t.event.Actor}
		}
	case *events.NodeLeft:
		delete(t.choices, f.Node)
	case *events.NodePassed:
		delete(t.choices, f.Node)
	}
	if !t.hasGap {
		_ = t.state.Apply(fact, t.event.At, t.event.Actor) // Only an instance's story needs its state.
	}
}

// id is that of the stream's subject.
func (t *teller) id() string {
	_, _, id := events.Stream(t.event.Stream).Parts()
	return id
}

// bind learns the model of the version that the instance runs from now on.
func (t *teller) bind(versionID string) {
	t.nodes, t.outgoing = map[string]*model.Node{}, map[string][]model.Line{}
	t.workflow, t.fields = "", map[string]model.Field{}
	if t.Model == nil {
		return
	}
	m := t.Model(versionID)
	if m == nil {
		return
	}
	add := func(lines []model.Line) {
		for _, line := range lines {
			line.ID = cmp.Or(line.ID, line.From+"-"+line.To)
			t.outgoing[line.From] = append(t.outgoing[line.From], line)
		}
	}
	declare := func(fields []model.Field) {
		for _, field := range fields {
			t.fields[field.Name] = field
		}
	}
	t.workflow = m.Name
	add(m.Lines)
	for node := range m.AllNodes() {
		t.nodes[node.ID] = node
		add(node.Lines)
		if node.Form != nil {
			declare(node.Form.Fields)
		}
	}
	declare(m.Inputs)
}

func (l Line) minor() Line              { l.Minor = true; return l }
func (l Line) deed() Line               { l.isDeed = true; return l }
func (l Line) as(verdict Verdict) Line  { l.Verdict = verdict; return l.deed() }
func (l Line) with(comment string) Line { l.Comment = comment; return l }
