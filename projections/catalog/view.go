package catalog

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/packages"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
)

// View reads one tenant's catalog.
type View struct{ projections.Source }

func listDefinitions[T any](
	ctx context.Context, v View, prefix string, part api.Paging, show func(*definitionRow) (*T, error),
) (api.Page[T], error) {
	keyOf := func(id string) string { return definitionKey(v.Tenant, id) }
	return projections.List(ctx, v.Source, projections.Under(prefix), part, projections.Documents(keyOf, show))
}

// Definitions lists the latest or the published version of each definition.
func (v View) Definitions(ctx context.Context, query api.DefinitionQuery) (api.Page[api.Version], error) {
	from := allDefinitions
	switch query.Version {
	case api.Published:
		from = publishedDefinitions
	case "", api.Latest:
	default:
		return api.Page[api.Version]{}, api.InvalidRequest.Errorf("the version is %.40q; a list takes latest or published",
			query.Version)
	}
	return listDefinitions(ctx, v, from.Prefix(v.Tenant), query.Paging, func(row *definitionRow) (*api.Version, error) {
		version := &row.Latest
		if query.Version == api.Published {
			version = row.Published
		}
		if version == nil || !projections.Matches(query.Search, row.ID, version.Name) {
			return nil, nil
		}
		return row.present(version), nil
	})
}

// Startable lists the published versions that are not suspended and that allowed lets through.
func (v View) Startable(
	ctx context.Context, part api.Paging, allowed func(id string, content events.ContentID) (bool, error),
) (api.Page[api.Version], error) {
	return listDefinitions(ctx, v, publishedDefinitions.Prefix(v.Tenant), part,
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
func (v View) Activities(ctx context.Context, part api.Paging) (api.Page[api.Activity], error) {
	return listDefinitions(ctx, v, activities.Prefix(v.Tenant), part, func(row *definitionRow) (*api.Activity, error) {
		if row.Published == nil || !row.Published.Activity {
			return nil, nil
		}
		g, err := v.Graph(ctx, row.Published.Model)
		if err != nil {
			return nil, err
		}
		return &api.Activity{
			DefinitionID: row.ID, Version: row.Published.Number, Name: row.present(row.Published).Name,
			Inputs: append([]model.Field{}, g.Model.Inputs...), Outputs: append([]model.Field{}, g.Model.Outputs...),
		}, nil
	})
}

// Consumers lists the definitions whose latest version pins one.
func (v View) Consumers(ctx context.Context, callee string, part api.Paging) (api.Page[api.Consumer], error) {
	return listDefinitions(ctx, v, latestCallers.Prefix(v.Tenant, callee), part,
		func(row *definitionRow) (*api.Consumer, error) {
			return &api.Consumer{DefinitionID: row.ID, Version: row.Latest.Number}, nil
		})
}

// AllConsumers lists the definitions whose latest or published version calls one. A version that binds late is named
// before one that pins.
func (v View) AllConsumers(ctx context.Context, callee string, part api.Paging) (api.Page[api.Consumer], error) {
	pins := func(call events.Release) bool { return call.DefinitionID == callee }
	return listDefinitions(ctx, v, allCallers.Prefix(v.Tenant, callee), part,
		func(row *definitionRow) (*api.Consumer, error) {
			var pinning *api.Consumer
			for _, version := range row.versions() {
				if slices.Contains(version.LateCalls, callee) {
					return &api.Consumer{DefinitionID: row.ID, Version: version.Number, LateBound: true}, nil
				}
				if pinning == nil && slices.ContainsFunc(version.Calls, pins) {
					pinning = &api.Consumer{DefinitionID: row.ID, Version: version.Number}
				}
			}
			return pinning, nil
		})
}

// PackageConsumers lists the definitions whose latest or published version belongs to a package.
func (v View) PackageConsumers(ctx context.Context, id string, part api.Paging) (api.Page[api.Consumer], error) {
	return listDefinitions(ctx, v, packageMembers.Prefix(v.Tenant, id), part,
		func(row *definitionRow) (*api.Consumer, error) {
			for _, version := range row.versions() {
				if version.Package == id {
					return &api.Consumer{DefinitionID: row.ID, Version: version.Number}, nil
				}
			}
			return nil, nil
		})
}

// Pinning lists the other definitions whose published version pins a version, or with 0 any.
func (v View) Pinning(ctx context.Context, callee events.Release, part api.Paging) (api.Page[string], error) {
	pins := func(call events.Release) bool {
		return call.DefinitionID == callee.DefinitionID && (callee.Version == 0 || call.Version == callee.Version)
	}
	return listDefinitions(ctx, v, publishedCallers.Prefix(v.Tenant, callee.DefinitionID), part,
		func(row *definitionRow) (*string, error) {
			if row.ID == callee.DefinitionID || row.Published == nil || !slices.ContainsFunc(row.Published.Calls, pins) {
				return nil, nil
			}
			return &row.ID, nil
		})
}

// Triggered lists the definitions that a message starts.
func (v View) Triggered(ctx context.Context, message string, part api.Paging) (api.Page[string], error) {
	return listDefinitions(ctx, v, messageTriggers.Prefix(v.Tenant, message), part,
		func(row *definitionRow) (*string, error) { return &row.ID, nil })
}

// Packages lists the packages.
func (v View) Packages(ctx context.Context, part api.Paging) (api.Page[api.Package], error) {
	keyOf := func(id string) string { return packageKey(v.Tenant, id) }
	show := projections.Documents(keyOf, func(row *packageRow) (*api.Package, error) {
		return new(packages.Present(row.ID, &row.PackageSaved)), nil
	})
	return projections.List(ctx, v.Source, projections.Under(allPackages.Prefix(v.Tenant)), part, show)
}

// Tenants lists all that have had a definition, whichever the view is of.
func (v View) Tenants(ctx context.Context, part api.Paging) (api.Page[string], error) {
	show := projections.Suffixes(func(tenant string) string { return tenant })
	return projections.List(ctx, v.Source, projections.Under(allTenants.Prefix()), part, show)
}
