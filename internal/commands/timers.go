package commands

import (
	"context"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/aggregates/instance"
	"github.com/flowledger/flowledger/internal/events"
	"github.com/flowledger/flowledger/internal/projections"
	"github.com/flowledger/flowledger/model"
)

// FireTimer fires a timer or deadline if it is still there and due.
func (e *Engine) FireTimer(ctx context.Context, timer projections.Waiter) error {
	return e.System(timer.Tenant, "").tell(ctx, timer.InstanceID, instance.FireTimer{Visit: timer.Visit})
}

// FireTick starts the one instance of a timed trigger's due time. Its id comes from the trigger and the time, not the version.
func (e *Engine) FireTick(ctx context.Context, tick projections.Tick) error {
	id := instance.DerivedID(instance.ByTick, tick.DefinitionID, projections.TriggerKey(tick.Trigger.Trigger), strconv.FormatInt(tick.Due.UnixMicro(), 10))
	origin := events.Origin{DefinitionID: tick.DefinitionID, Starter: instance.SystemActor}
	_, err := e.System(tick.Tenant, "").startTriggered(ctx, change[*instance.State]{id: id}, origin, func(trigger model.Trigger) bool { return trigger == tick.Trigger.Trigger }, tick.Due)
	return except(err, api.AlreadyExists)
}
