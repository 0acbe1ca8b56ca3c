package subscribers

import (
	"context"

	"github.com/flowledger/flowledger/events"
)

// unreadable fails at each event that cannot be decoded, which parks it. The projectors and the other subscribers
// pass over such an event, and this is what tells an admin of it.
func unreadable(fact events.Fact) effect {
	if _, is := fact.(*events.Unreadable); !is {
		return nil
	}
	return func(ctx context.Context, c cause) error {
		return c.areas.Store.Replay(ctx, events.Stream(c.Stream), c.Revision, func(*events.Event) error { return nil })
	}
}
