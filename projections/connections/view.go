package connections

import (
	"context"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/projections"
)

// View reads one tenant's connections.
type View struct{ projections.Source }

// All lists them by id.
func (v View) All(ctx context.Context, part api.Paging) (api.Page[api.Connection], error) {
	keyOf := func(id string) string { return connectionKey(v.Tenant, id) }
	show := projections.Documents(keyOf, func(row *connectionRow) (*api.Connection, error) { return &row.Connection, nil })
	return projections.List(ctx, v.Source, projections.Under(allConnections.Prefix(v.Tenant)), part, show)
}

// Calls gives a connection's recent calls, newest first.
func (v View) Calls(ctx context.Context, id string) ([]api.ConnectionCall, error) {
	return projections.Read(ctx, v.Source, func(r projections.Reader) ([]api.ConnectionCall, error) {
		rows, err := projections.Get[useRow](r, useKey(v.Tenant, id))
		if err != nil || rows[0] == nil {
			return nil, err
		}
		slices.Reverse(rows[0].Calls)
		return rows[0].Calls, nil
	})
}

// Uses lists those of all tenants, whichever the view is of.
func (v View) Uses(ctx context.Context, part api.Paging) (api.Page[Use], error) {
	show := projections.Suffixes(func(suffix string) Use {
		tenant, id, _ := strings.Cut(suffix, "/")
		return Use{tenant, id}
	})
	return projections.List(ctx, v.Source, projections.Under(allUses.Prefix()), part, show)
}
