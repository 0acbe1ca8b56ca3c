// Package keeping is the read model that lists legal holds and retentions. Whether an instance may be erased is decided
// from the log.
package keeping

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/hold"
	"github.com/flowledger/flowledger/aggregates/retention"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

// Projection is the read model's rule.
var Projection = projections.Projection{Name: "keeping", Version: 1, Project: projections.EachEvent(project)}

const (
	allHolds      sorted.List = 'h' // tenant: the instance's id
	allRetentions sorted.List = 'r' // tenant, "/", the definition's id
)

func holdKey(tenant, id string) string      { return projections.Key("h", tenant, id) }
func retentionKey(tenant, id string) string { return projections.Key("r", tenant, id) }

type holdRow struct {
	Tenant string
	api.Hold
}

func (r *holdRow) Entries(add func(string)) { add(allHolds.Entry(r.InstanceID, r.Tenant)) }

// Retention is that of a definition whose instances are not kept for good.
type Retention struct {
	Tenant string
	retention.State
}

// Entries implements the views' document.
func (r *Retention) Entries(add func(string)) { add(allRetentions.Entry(r.Tenant + "/" + r.ID)) }

func project(tx *projections.Transaction, e *events.Event) error {
	switch f := e.Fact.(type) {
	case *events.HoldPlaced:
		tenant, _, id := e.Stream.Parts()
		placed := hold.State{ID: id, Placed: f, By: e.Actor, Since: e.At}
		return projections.Replace(tx, holdKey(tenant, id), &holdRow{tenant, placed.Present()})
	case *events.HoldLifted, *events.DataErased:
		if tenant, kind, id := e.Stream.Parts(); kind == events.KindHold {
			return projections.Delete[holdRow](tx, holdKey(tenant, id))
		}
	case *events.RetentionSet:
		tenant, _, id := e.Stream.Parts()
		if f.After == "" {
			return projections.Delete[Retention](tx, retentionKey(tenant, id))
		}
		return projections.Replace(tx, retentionKey(tenant, id), &Retention{tenant, retention.State{ID: id, After: f.After}})
	}
	return nil
}

// View reads one tenant's holds.
type View struct{ projections.Source }

// Holds lists them by their instances' ids.
func (v View) Holds(ctx context.Context, part api.Paging) (api.Page[api.Hold], error) {
	keyOf := func(id string) string { return holdKey(v.Tenant, id) }
	show := projections.Documents(keyOf, func(row *holdRow) (*api.Hold, error) { return &row.Hold, nil })
	return projections.List(ctx, v.Source, projections.Under(allHolds.Prefix(v.Tenant)), part, show)
}

// HeldRoots gives the top-level instances that holds keep.
func (v View) HeldRoots(ctx context.Context) (map[string]bool, error) {
	roots := map[string]bool{}
	list := func(part api.Paging) (api.Page[api.Hold], error) { return v.Holds(ctx, part) }
	return roots, paging.Each(list, func(held api.Hold) error {
		roots[held.RootID] = true
		return nil
	})
}

// Retentions gives those of all tenants, whichever the view is of.
func (v View) Retentions(ctx context.Context) ([]Retention, error) {
	keyOf := func(suffix string) string { return "r" + suffix }
	show := projections.Documents(keyOf, func(row *Retention) (*Retention, error) { return row, nil })
	return paging.All(func(part api.Paging) (api.Page[Retention], error) {
		return projections.List(ctx, v.Source, projections.Under(allRetentions.Prefix()), part, show)
	})
}
