package subscribers

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/events"
)

// runs takes on a run that had more to do than one command may. Each append is a message of its own, so a long run
// shares the node with others.
func runs(fact events.Fact) effect {
	if _, paused := fact.(*events.RunPaused); !paused {
		return nil
	}
	return func(ctx context.Context, c cause) error {
		return c.areas.Executor(c.system).ExecuteIfExists(ctx, c.aggregateID, instance.Continue{})
	}
}
