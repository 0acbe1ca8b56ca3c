package health

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// Parked lists the tenant's parked work.
func (h Handler) Parked(ctx context.Context, part api.Paging) (api.Page[api.ParkedWork], error) {
	if err := h.Caller.Require(api.RoleAuditor, "list parked work"); err != nil {
		return api.Page[api.ParkedWork]{}, err
	}
	return h.Views.For(h.Caller).Parked().List(ctx, part)
}

// CountParked says how much each subscriber has parked. It reports false rather than wait long for read models that are
// away or behind, since health and metrics are needed most just then.
func CountParked(ctx context.Context, views readmodels.Tenant) (map[string]int, bool) {
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	counts, err := views.Parked().Counts(ctx)
	return counts, err == nil
}
