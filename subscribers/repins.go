package subscribers

import (
	"context"

	"github.com/flowledger/flowledger/events"
)

// repins updates the consumers of a published activity.
func repins(fact events.Fact) effect {
	published, ok := fact.(*events.Published)
	if !ok || !published.Cascades {
		return nil
	}
	return func(ctx context.Context, c cause) error {
		release := events.Release{DefinitionID: c.aggregateID, Version: published.Version}
		return c.areas.Definitions(c.system).Cascade(ctx, release)
	}
}
