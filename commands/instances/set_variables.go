package instances

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/model"
)

// SetVariables replaces the variables given, and gives them all.
func (h Handler) SetVariables(ctx context.Context, id string, variables model.Variables) (model.Variables, error) {
	if err := h.Caller.Require(api.RoleAdmin, "set variables"); err != nil {
		return nil, err
	}
	variables, err := values.Normalize(variables)
	if err != nil {
		return nil, err
	}
	patch := instance.Patch{Variables: variables}
	shown, err := h.Executor.ExecuteAndAnswer(ctx, id, patch, request.SetVariables{Variables: variables})
	return shown.Variables, err
}
