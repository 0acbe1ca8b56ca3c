package commands

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/projections"
)

// FireTimer fires a timer or deadline if it is still there and due.
func (e *Engine) FireTimer(ctx context.Context, timer projections.Waiter) error {
	return e.System(timer.Tenant, "").tell(ctx, timer.InstanceID, instance.FireTimer{Visit: timer.Visit})
}
