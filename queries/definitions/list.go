package definitions

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// Definitions lists one version of each definition.
func (h Handler) Definitions(ctx context.Context, query api.DefinitionQuery) (api.Page[api.Version], error) {
	if err := h.requireReader(); err != nil {
		return api.Page[api.Version]{}, err
	}
	return h.Views.For(h.Caller).Catalog().Definitions(ctx, query)
}

// Activities lists the registry.
func (h Handler) Activities(ctx context.Context, part api.Paging) (api.Page[api.Activity], error) {
	if err := h.requireReader(); err != nil {
		return api.Page[api.Activity]{}, err
	}
	return h.Views.For(h.Caller).Catalog().Activities(ctx, part)
}
