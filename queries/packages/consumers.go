package packages

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// PackageConsumers lists the definitions whose latest or published version belongs to a package.
func (h Handler) PackageConsumers(ctx context.Context, id string, part api.Paging) (api.Page[api.Consumer], error) {
	if _, err := h.read(ctx, id); err != nil {
		return api.Page[api.Consumer]{}, err
	}
	return h.Views.For(h.Caller).Catalog().PackageConsumers(ctx, id, part)
}
