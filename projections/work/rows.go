package work

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

// An instance's suffix is the position of its first event, then its id.
const (
	byKey        sorted.List = 'k' // tenant, business key: instance's suffix
	byDefinition sorted.List = 'd' // tenant, definition: version, instance's id
	timers       sorted.List = 't' // tenant: time, visit's id
	jobs         sorted.List = 'j' // tenant, type: time, visit's id
	awaiting     sorted.List = 'm' // tenant, message: instance's suffix
)

func instanceKey(tenant, id string) string { return projections.Key("i", tenant, id) }

type instanceRow struct {
	Tenant       string          `json:"t"`
	ID           string          `json:"id"`
	Order        events.Position `json:"o"`
	DefinitionID string          `json:"d"`
	Version      int             `json:"v"`
	BusinessKey  string          `json:"key,omitempty"`
	Suspended    bool            `json:"suspended,omitempty"`
	Waits        []wait          `json:"waits,omitempty"`
	// Undoing keeps the row of an instance that has Ended, for its waits alone.
	Undoing bool `json:"undoing,omitempty"`
	Ended   bool `json:"ended,omitempty"`
}

func (i *instanceRow) Entries(add func(string)) {
	suffix := sorted.Number(i.Order) + i.ID
	if !i.Ended {
		add(byDefinition.Entry(sorted.Number(i.Version)+i.ID, i.Tenant, i.DefinitionID))
	}
	if !i.Ended && i.BusinessKey != "" {
		add(byKey.Entry(suffix, i.Tenant, i.BusinessKey))
	}
	for _, w := range i.Waits {
		switch {
		case w.In == awaiting:
			add(awaiting.Entry(suffix, i.Tenant, w.Name))
		case i.Suspended:
		case w.In == jobs:
			add(jobs.Entry(sorted.Time(w.At)+instance.PartID(i.ID, w.Visit), i.Tenant, w.Name))
		case w.In == timers && !w.Parked:
			add(timers.Entry(sorted.Time(w.At)+instance.PartID(i.ID, w.Visit), i.Tenant))
		}
	}
}

// View reads what is live in one tenant.
type View struct{ projections.Source }

func idAfterNumber(suffix string) string { return suffix[sorted.Width:] }

// WithKey lists the unfinished instances that have a business key, oldest first.
func (v View) WithKey(ctx context.Context, key string, part api.Paging) (api.Page[string], error) {
	return projections.List(ctx, v.Source, projections.Under(byKey.Prefix(v.Tenant, key)), part,
		projections.Suffixes(idAfterNumber))
}

// Unfinished is an instance, and the version that it runs.
type Unfinished struct {
	ID      string
	Version int
}

// OfDefinition lists a definition's unfinished instances.
func (v View) OfDefinition(ctx context.Context, definitionID string, part api.Paging) (api.Page[Unfinished], error) {
	show := projections.Suffixes(func(suffix string) Unfinished {
		return Unfinished{idAfterNumber(suffix), int(sorted.PositionAt(suffix))}
	})
	return projections.List(ctx, v.Source, projections.Under(byDefinition.Prefix(v.Tenant, definitionID)), part, show)
}
