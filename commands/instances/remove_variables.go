package instances

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/model"
)

// RemoveVariables takes variables out, and gives those that remain.
func (h Handler) RemoveVariables(ctx context.Context, id string, names []string) (model.Variables, error) {
	if err := h.Caller.Require(api.RoleAdmin, "remove variables"); err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, api.InvalidRequest.Errorf("no variable is named; give the names of those to remove")
	}
	shown, err := h.Executor.ExecuteAndAnswer(ctx, id, instance.Patch{Remove: names},
		request.RemoveVariables{Names: names})
	return shown.Variables, err
}
