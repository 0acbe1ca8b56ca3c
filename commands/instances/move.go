package instances

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/input"
)

// MoveInstance takes an instance from some nodes to others.
func (h Handler) MoveInstance(ctx context.Context, id string, move api.Move) (api.Instance, error) {
	if err := h.Caller.Require(api.RoleAdmin, "move instances"); err != nil {
		return api.Instance{}, err
	}
	if err := input.CheckComment(move.Reason); err != nil {
		return api.Instance{}, err
	}
	move.From, move.To = slices.Clone(move.From), slices.Clone(move.To)
	return h.Executor.ExecuteAndAnswer(ctx, id, instance.Move(move), request.Move(move))
}
