// Package timers holds what happens when a time comes. Subscribers send these commands.
package timers

import (
	"context"
	"errors"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections/catalog"
)

// Handler acts as the system in one tenant.
type Handler struct{ Executor executor.Executor }

// Fire fires a timer or deadline if it is still there and due, or starts the one instance of a timed trigger's time.
func (h Handler) Fire(ctx context.Context, due events.Due) error {
	if due.Trigger == nil {
		return h.Executor.ExecuteIfExists(ctx, due.InstanceID, instance.FireTimer{Visit: due.Visit})
	}
	// The id comes from the trigger and the time, not the version.
	trigger, at := due.Trigger.Trigger, strconv.FormatInt(due.At.UnixMicro(), 10)
	_, err := h.Executor.StartTriggered(ctx, executor.TriggeredStart{
		ID:      instance.DerivedID(instance.ByTick, due.DefinitionID, catalog.TriggerKey(trigger), at),
		Origin:  events.Origin{DefinitionID: due.DefinitionID, Starter: instance.SystemActor},
		Matches: func(published model.Trigger) bool { return published == trigger },
		Due:     due.At,
	})
	if errors.Is(err, api.AlreadyExists) {
		return nil
	}
	return err
}
