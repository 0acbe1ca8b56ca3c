package operations

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// Rebuild makes the read models anew.
func (h Handler) Rebuild(ctx context.Context) (api.RebuildReport, error) {
	if err := h.Caller.RequireRoot("rebuild the read models"); err != nil {
		return api.RebuildReport{}, err
	}
	if err := h.Store.Feed.Await(ctx, h.Store.Seen()); err != nil {
		return api.RebuildReport{}, err
	}
	count, err := h.Views.Rebuilder.Rebuild(ctx, h.Store.Feed, h.Views.Projectors)
	return api.RebuildReport{Events: count}, err
}
