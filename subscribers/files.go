package subscribers

import (
	"context"

	"github.com/flowledger/flowledger/events"
)

// files deletes the bytes of a file that has been removed.
func files(fact events.Fact) effect {
	if _, removed := fact.(*events.FileRemoved); !removed {
		return nil
	}
	return func(ctx context.Context, c cause) error {
		return c.areas.Files(c.system).DeleteBytes(ctx, c.aggregateID)
	}
}
