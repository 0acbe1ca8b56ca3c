// Package journal is the read model that says where in the log a tenant's events are. An entry for each
// event would cost as much as the log itself, so there is one for each stretch
// of a batch: its last position, the position before its first, its earliest and its latest time.
package journal

import (
	"iter"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

const (
	tenantStretches sorted.List = 'n' // tenant
	typeStretches   sorted.List = 't' // tenant, type
	actorStretches  sorted.List = 'a' // tenant, actor
	viaStretches    sorted.List = 'v' // tenant, who acted for the actor
)

type stretch struct {
	after, last      events.Position
	earliest, latest time.Time
}

func (s *stretch) suffix() string {
	return sorted.Number(s.last) + sorted.Number(s.after) + sorted.Time(s.earliest) + sorted.Time(s.latest)
}

func stretchAt(suffix string) stretch {
	return stretch{
		last:  sorted.PositionAt(suffix),
		after: sorted.PositionAt(suffix[sorted.Width:]), earliest: sorted.TimeAt(suffix[2*sorted.Width:]),
		latest: sorted.TimeAt(suffix[3*sorted.Width:]),
	}
}

// stretches holds one tenant's, by type, by actor or by who acted for them.
type stretches map[string]*stretch

func (all stretches) extend(name string, after events.Position, e *events.Event) {
	s := all[name]
	if s == nil {
		s = &stretch{after: after, earliest: e.At, latest: e.At}
		all[name] = s
	}
	s.last = e.Position
	if e.At.Before(s.earliest) {
		s.earliest = e.At
	} else if e.At.After(s.latest) {
		s.latest = e.At
	}
}

// Projection is the read model's rule.
var Projection = projections.Projection{Name: "journal", Version: 2, Project: project}

func project(tx *projections.Transaction, after events.Position, batch iter.Seq[*events.Event]) error {
	type facets struct{ types, actors, vias stretches }
	tenants, byTenant := stretches{}, map[string]facets{}
	var tenant string
	var of facets
	// All events of an append have one stream, actor and time.
	appendAfter := after
	for e := range batch {
		if appendAfter == after {
			tenant = e.Stream.Tenant()
			of = byTenant[tenant]
			if of.types == nil {
				of = facets{stretches{}, stretches{}, stretches{}}
				byTenant[tenant] = of
			}
		}
		of.types.extend(e.Type, after, e)
		after = e.Position
		if e.Last {
			tenants.extend(tenant, appendAfter, e)
			of.actors.extend(e.Actor, appendAfter, e)
			if e.Via != "" {
				of.vias.extend(e.Via, appendAfter, e)
			}
			appendAfter = after
		}
	}
	for tenant, s := range tenants {
		tx.Add(tenantStretches.Entry(s.suffix(), tenant))
		for name, s := range byTenant[tenant].types {
			tx.Add(typeStretches.Entry(s.suffix(), tenant, name))
		}
		for name, s := range byTenant[tenant].actors {
			tx.Add(actorStretches.Entry(s.suffix(), tenant, name))
		}
		for name, s := range byTenant[tenant].vias {
			tx.Add(viaStretches.Entry(s.suffix(), tenant, name))
		}
	}
	return nil
}
