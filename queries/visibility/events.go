package visibility

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
)

// Events gives events as the caller may see them. An admin sees all, also those of a deleted instance; anyone else
// sees an instance's only while they may read it, and without the values that are hidden from them.
func (g Gate) Events(ctx context.Context, found []events.Event) ([]api.Event, error) {
	shown := make([]api.Event, len(found))
	var checked events.Stream
	var sight instance.Sight
	for i := range found {
		e := &found[i]
		_, kind, id := e.Stream.Parts()
		guarded := kind == events.KindInstance && !g.Caller.ReadsAll()
		if guarded && e.Stream != checked {
			view, err := g.Read(ctx, id)
			if err != nil {
				return nil, err
			}
			checked, sight = e.Stream, view.sight()
		}
		event, err := feed.Present(e)
		if err == nil && guarded && !sight.SeesAllFacts() {
			err = withhold(&event, e, sight)
		}
		if err != nil {
			return nil, err
		}
		shown[i] = event
		g.Caller.Seen.Raise(e.Position)
	}
	return shown, nil
}

// withhold takes out of an event's data what is hidden from the caller.
func withhold(shown *api.Event, e *events.Event, sight instance.Sight) error {
	fact, unreadable := events.Decode(e)
	if unreadable != nil {
		return nil // It is shown without its data.
	}
	visible := sight.Fact(fact)
	if visible == fact {
		return nil
	}
	data, err := events.Encode(visible)
	if err != nil {
		return err
	}
	shown.Data, shown.Schema = data[0], events.SchemaOf(e.Type)
	return nil
}
