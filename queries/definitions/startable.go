package definitions

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Startable lists the published versions that the caller may start now.
func (h Handler) Startable(ctx context.Context, part api.Paging) (api.Page[api.Version], error) {
	if err := h.Caller.Require(api.RoleUser, "start requests"); err != nil {
		return api.Page[api.Version]{}, err
	}
	mayStart := func(id string, content events.ContentID) (bool, error) {
		g, err := h.Store.Graph(ctx, h.Caller.Tenant, content)
		if err != nil {
			return false, err
		}
		create := instance.Create{Origin: events.Origin{DefinitionID: id, Starter: h.Caller.ID}}
		err = h.Environment.PrepareStart(ctx, g, &create)
		if repository.HasCode(err, api.Forbidden, api.NotStartable) {
			return false, nil
		}
		return err == nil, err
	}
	return h.Views.For(h.Caller).Catalog().Startable(ctx, part, mayStart)
}
