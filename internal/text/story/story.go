// Package story tells the history of an instance or a definition to a person:
// who did what, when, and why it went where it did.
package story

import (
	"cmp"
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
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
}

// Models reads the models of a story from a service. A version that is gone gives nil.
func Models(ctx context.Context, service api.Service) func(versionID string) *model.Model {
	return func(versionID string) *model.Model {
		version, err := service.Version(ctx, versionID)
		if err != nil {
			return nil
		}
		return version.Model
	}
}

// Tell gives a line for each event of one stream, which must begin with its first.
func Tell(history []api.Event, options Options) []Line {
	t := &teller{Options: options, state: instance.New(""), choices: map[string]choice{}}
	t.Zone = cmp.Or(t.Zone, time.UTC)
	lines := make([]Line, len(history))
	for i, event := range history {
		t.event = event
		fact, err := events.Decode(&events.Event{Type: event.Type, Schema: max(event.Schema, 1), Data: event.Data})
		if err == nil {
			lines[i] = t.tell(fact)
			_ = t.state.Apply(fact, event.At, event.Actor) // Only an instance's story needs its state.
		}
		if lines[i].Text == "" {
			lines[i] = t.say("%s recorded %s.", t.actor(), event.Type)
		}
		lines[i].Event = event
	}
	return lines
}

// teller knows what has happened before the event in hand.
type teller struct {
	Options
	event api.Event
	state *instance.State
	// nodes and outgoing are those of the version that the instance is on.
	nodes    map[string]*model.Node
	outgoing map[string][]model.Line
	// choices holds the route chosen at a node that has yet to be left.
	choices map[string]choice
}

type choice struct{ route, by string }

func (t *teller) tell(fact events.Fact) Line {
	chapters := []func(events.Fact) Line{
		t.undoing, t.requests, t.work, t.organisation, t.flow, t.lifecycle, t.waits, t.forms, t.reminders, t.definition,
	}
	for _, chapter := range chapters {
		if line := chapter(fact); line.Text != "" {
			return line
		}
	}
	return Line{}
}

// bind learns the model of the version that the instance runs from now on.
func (t *teller) bind(versionID string) {
	t.nodes, t.outgoing = map[string]*model.Node{}, map[string][]model.Line{}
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
	add(m.Lines)
	for node := range m.AllNodes() {
		t.nodes[node.ID] = node
		add(node.Lines)
	}
}

func (l Line) minor() Line              { l.Minor = true; return l }
func (l Line) with(comment string) Line { l.Comment = comment; return l }
