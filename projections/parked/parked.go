// Package parked is the read model of work that is parked now.
package parked

import (
	"context"

	aggregate "github.com/flowledger/flowledger/aggregates/parked"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

// Projection is the read model's rule.
var Projection = projections.Projection{Name: "parked", Version: 1, Project: projections.EachEvent(project)}

const (
	allParked  sorted.List = 'p' // tenant: the position at which it was parked, id
	everParked sorted.List = 'e' // tenant, instance: id
)

func rowKey(tenant, id string) string { return projections.Key("p", tenant, id) }

// countsKey names the counts of a tenant, or with none those of all.
func countsKey(tenant string) string { return projections.Key("c", tenant, "") }

type row struct {
	aggregate.State
	Tenant string
	Order  events.Position
}

func (r *row) Entries(add func(string)) { add(allParked.Entry(sorted.Number(r.Order)+r.ID, r.Tenant)) }

type counts struct{ BySubscriber map[string]int }

func (*counts) Entries(func(string)) {}

func project(tx *projections.Transaction, e *events.Event) error {
	switch e.Fact.(type) {
	case *events.WorkParked, *events.ParkedWorkDone, *events.ParkedWorkDismissed, *events.DataErased:
	default:
		return nil
	}
	tenant, kind, id := e.Stream.Parts()
	if kind != events.KindParked {
		return nil
	}
	found, err := projections.Edit[row](tx, rowKey(tenant, id))
	if err != nil {
		return err
	}
	change := 0
	if found == nil {
		found, change = &row{State: *aggregate.New(id), Tenant: tenant, Order: e.Position}, 1
		tx.Put(rowKey(tenant, id), found)
	}
	if err := found.Apply(e.Fact, e.At, e.Actor); err != nil {
		return err
	}
	if concerns := found.Present().InstanceID; concerns != "" {
		tx.Add(everParked.Entry(id, tenant, concerns))
	}
	if !found.Parked {
		change--
		tx.Put(rowKey(tenant, id), nil)
	}
	if change == 0 {
		return nil
	}
	for _, key := range []string{countsKey(tenant), countsKey("")} {
		tally, err := projections.Edit[counts](tx, key)
		if err != nil {
			return err
		}
		if tally == nil {
			tally = &counts{map[string]int{}}
			tx.Put(key, tally)
		}
		tally.BySubscriber[found.Work.Subscriber] += change
	}
	return nil
}

// View reads one tenant's parked work.
type View struct{ projections.Source }

// List gives the parked work, oldest first.
func (v View) List(ctx context.Context, part api.Paging) (api.Page[api.ParkedWork], error) {
	keyOf := func(suffix string) string { return rowKey(v.Tenant, suffix[sorted.Width:]) }
	show := projections.Documents(keyOf, func(found *row) (*api.ParkedWork, error) { return new(found.Present()), nil })
	return projections.List(ctx, v.Source, projections.Under(allParked.Prefix(v.Tenant)), part, show)
}

// Of gives all work that has ever been parked for an instance. Its errors may quote the instance's values.
func (v View) Of(ctx context.Context, instanceID string) ([]string, error) {
	show := projections.Suffixes(func(id string) string { return id })
	return paging.All(func(part api.Paging) (api.Page[string], error) {
		return projections.List(ctx, v.Source, projections.Under(everParked.Prefix(v.Tenant, instanceID)), part, show)
	})
}

// Counts says how much each subscriber has parked. A view of no tenant counts that of all.
func (v View) Counts(ctx context.Context) (map[string]int, error) {
	return projections.Read(ctx, v.Source, func(r projections.Reader) (map[string]int, error) {
		found, err := projections.Get[counts](r, countsKey(v.Tenant))
		if err != nil || found[0] == nil {
			return nil, err
		}
		return found[0].BySubscriber, nil
	})
}
