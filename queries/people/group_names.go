package people

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// GroupsToAsk is Groups for designers, who name them in rules.
func (h Handler) GroupsToAsk(ctx context.Context, part api.Paging) (api.Page[api.Group], error) {
	if err := h.Caller.Require(api.RoleDesigner, "list groups"); err != nil {
		return api.Page[api.Group]{}, err
	}
	return h.groups(ctx, part)
}
