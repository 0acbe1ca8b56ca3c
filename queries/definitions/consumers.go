package definitions

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// Consumers lists the definitions whose latest version calls this one.
func (h Handler) Consumers(ctx context.Context, id string, part api.Paging) (api.Page[api.Consumer], error) {
	if _, _, err := h.selectVersion(ctx, id, api.Latest); err != nil {
		return api.Page[api.Consumer]{}, err
	}
	return h.Views.For(h.Caller).Catalog().Consumers(ctx, id, part)
}
