package visibility

import (
	"context"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
)

// Events gives events as the caller may see them. An admin sees all, also those of a deleted instance; anyone else
// sees an instance's only while they may read it.
func (g Gate) Events(ctx context.Context, found []events.Event) ([]api.Event, error) {
	shown := make([]api.Event, len(found))
	var checked events.Stream
	for i := range found {
		e := &found[i]
		if _, kind, id := e.Stream.Parts(); kind == events.KindInstance && !g.Caller.Admin && e.Stream != checked {
			if _, err := g.Read(ctx, id); err != nil {
				return nil, err
			}
			checked = e.Stream
		}
		event, err := feed.Present(e)
		if err != nil {
			return nil, err
		}
		shown[i] = event
		g.Caller.Seen.Raise(e.Position)
	}
	return shown, nil
}
