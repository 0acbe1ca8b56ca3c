package calls

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
)

// PassReminder brings a reminder to the children that an instance waited for.
func (h Handler) PassReminder(ctx context.Context, asked *events.ReminderAsked) error {
	var group errgroup.Group
	group.SetLimit(executor.AtOnce)
	for _, id := range asked.Children {
		group.Go(func() error {
			return h.Executor.ExecuteIfExists(ctx, id, instance.PassReminder{By: asked.By, At: asked.At})
		})
	}
	return group.Wait()
}
