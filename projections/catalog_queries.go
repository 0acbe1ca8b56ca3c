package projections

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func listDefinitions[T any](
	ctx context.Context, t Tenant, prefix string, paging api.Paging, show func(*definitionRow) (*T, error),
) (api.Page[T], error) {
	return read(ctx, t.catalog, t.at, func(r reader) (api.Page[T], error) {
		return list(r, span{prefixes: []string{prefix}}, paging,
			func(id string) string { return definitionKey(t.name, id) }, show)
	})
}

func (d *definitionRow) present(v *versionRow) *api.Version {
	shown := definition.Present(d.ID, v.Version, v.Number == d.Latest.Number,
		d.Published != nil && v.Number == d.Published.Number, d.Suspended)
	return &shown
}

// Definitions lists the latest or the published version of each definition.
func (t Tenant) Definitions(ctx context.Context, query api.DefinitionQuery) (api.Page[api.Version], error) {
	from := allDefinitions
	switch query.Version {
	case api.Published:
		from = publishedDefinitions
	case "", api.Latest:
	default:
		return api.Page[api.Version]{}, api.InvalidRequest.Errorf("the version is %.40q; a list takes latest or published",
			query.Version)
	}
	return listDefinitions(ctx, t, from.prefix(t.name), query.Paging, func(row *definitionRow) (*api.Version, error) {
		version := &row.Latest
		if query.Version == api.Published {
			version = row.Published
		}
		if version == nil || !matches(query.Search, row.ID, version.Name) {
			return nil, nil
		}
		return row.present(version), nil
	})
}

func matches(search string, texts ...string) bool {
	search = strings.ToLower(search)
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), search) })
}

// Startable lists the published versions that are not suspended and that allowed lets through.
func (t Tenant) Startable(
	ctx context.Context, paging api.Paging, allowed func(id string, content events.ContentID) (bool, error),
) (api.Page[api.Version], error) {
	return listDefinitions(ctx, t, publishedDefinitions.prefix(t.name), paging,
		func(row *definitionRow) (*api.Version, error) {
			if row.Published == nil || row.Suspended {
				return nil, nil
			}
			if ok, err := allowed(row.ID, row.Published.Model); !ok {
				return nil, err
			}
			return row.present(row.Published), nil
		})
}

// Activities lists the registry.
func (t Tenant) Activities(ctx context.Context, paging api.Paging) (api.Page[api.Activity], error) {
	return listDefinitions(ctx, t, activities.prefix(t.name), paging, func(row *definitionRow) (*api.Activity, error) {
		if row.Published == nil || !row.Published.Activity {
			return nil, nil
		}
		g, err := t.Graphs(ctx, t.name, row.Published.Model)
		if err != nil {
			return nil, err
		}
		return &api.Activity{
			DefinitionID: row.ID, Version: row.Published.Number, Name: row.present(row.Published).Name,
			Inputs: append([]model.Field{}, g.Model.Inputs...), Outputs: append([]model.Field{}, g.Model.Outputs...),
		}, nil
	})
}

// Consumers lists the definitions whose latest version calls one.
func (t Tenant) Consumers(ctx context.Context, callee string, paging api.Paging) (api.Page[api.Consumer], error) {
	return listDefinitions(ctx, t, latestCallers.prefix(t.name, callee), paging,
		func(row *definitionRow) (*api.Consumer, error) {
			return &api.Consumer{DefinitionID: row.ID, Version: row.Latest.Number}, nil
		})
}

// Pinning lists the other definitions whose published version pins a version, or with 0 any.
func (t Tenant) Pinning(ctx context.Context, callee events.Release, paging api.Paging) (api.Page[string], error) {
	pins := func(call events.Release) bool {
		return call.DefinitionID == callee.DefinitionID && (callee.Version == 0 || call.Version == callee.Version)
	}
	return listDefinitions(ctx, t, publishedCallers.prefix(t.name, callee.DefinitionID), paging,
		func(row *definitionRow) (*string, error) {
			if row.ID == callee.DefinitionID || row.Published == nil || !slices.ContainsFunc(row.Published.Calls, pins) {
				return nil, nil
			}
			return &row.ID, nil
		})
}

// Triggered lists the definitions that a message starts.
func (t Tenant) Triggered(ctx context.Context, message string, paging api.Paging) (api.Page[string], error) {
	return listDefinitions(ctx, t, messageTriggers.prefix(t.name, message), paging,
		func(row *definitionRow) (*string, error) { return &row.ID, nil })
}

// Packages lists the packages.
func (t Tenant) Packages(ctx context.Context, paging api.Paging) (api.Page[api.Package], error) {
	return read(ctx, t.catalog, t.at, func(r reader) (api.Page[api.Package], error) {
		keyOf := func(id string) string { return packageKey(t.name, id) }
		return list(r, span{prefixes: []string{allPackages.prefix(t.name)}}, paging, keyOf,
			func(row *packageRow) (*api.Package, error) {
				return &api.Package{
					ID: row.ID, Name: row.Name, Start: row.Start, Data: row.Data,
					Participants: row.Participants,
				}, nil
			})
	})
}

// Tick is the next time of a timed trigger.
type Tick struct {
	Tenant, DefinitionID string
	events.Trigger
}

// Ticks lists the timed triggers of all tenants, soonest first. Those of one definition that are due together come
// as one item.
func (m *ReadModels) Ticks(ctx context.Context, at events.Position, paging api.Paging) (api.Page[Due[[]Tick]], error) {
	return read(ctx, m.catalog, at, func(r reader) (api.Page[Due[[]Tick]], error) {
		return page(r, span{prefixes: []string{timedTriggers.prefix()}}, paging,
			func(tails []string) ([]*Due[[]Tick], error) {
				keys := make([]string, len(tails))
				for i, tail := range tails {
					keys[i] = tail[ordinalBytes:]
				}
				rows, err := get[definitionRow](r, keys...)
				found := make([]*Due[[]Tick], len(rows))
				for i, row := range rows {
					if row != nil {
						found[i] = row.ticksAt(momentAt(tails[i]))
					}
				}
				return found, err
			})
	})
}

func (d *definitionRow) ticksAt(due time.Time) *Due[[]Tick] {
	found := &Due[[]Tick]{At: due}
	for _, t := range d.Ticks {
		if !t.Due.IsZero() && moment(t.Due) == moment(due) {
			found.What = append(found.What, Tick{d.Tenant, d.ID, events.Trigger{Trigger: t.Trigger, Due: t.Due}})
		}
	}
	return found
}
