package definitions

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// Consumers lists the definitions whose latest version pins this one.
func (h Handler) Consumers(ctx context.Context, id string, part api.Paging) (api.Page[api.Consumer], error) {
	if _, _, err := h.selectVersion(ctx, id, api.Latest); err != nil {
		return api.Page[api.Consumer]{}, err
	}
	return h.Views.For(h.Caller).Catalog().Consumers(ctx, id, part)
}

// AllConsumers lists the definitions whose latest or published version calls this one, pinned or late-bound.
func (h Handler) AllConsumers(ctx context.Context, id string, part api.Paging) (api.Page[api.Consumer], error) {
	if _, _, err := h.selectVersion(ctx, id, api.Latest); err != nil {
		return api.Page[api.Consumer]{}, err
	}
	return h.Views.For(h.Caller).Catalog().AllConsumers(ctx, id, part)
}
