package work

import (
	"context"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
)

// View reads one tenant's instances and work items. It applies the rule of who may read what to whole lists.
type View struct{ projections.Source }

var (
	unfinished  = []api.Status{api.StatusPending, api.StatusRunning, api.StatusSuspended, api.StatusFaulted}
	allStatuses = slices.Concat(unfinished, []api.Status{api.StatusCompleted, api.StatusRejected, api.StatusCancelled})
)

// Instances lists the instances that a caller may read, newest first.
func (v View) Instances(
	ctx context.Context, caller instance.Caller, query api.InstanceQuery,
) (api.Page[api.Instance], error) {
	if query.Status != "" && !slices.Contains(allStatuses, query.Status) {
		return api.Page[api.Instance]{}, api.InvalidRequest.Errorf("there is no status %.40q; the statuses are %v",
			query.Status, allStatuses)
	}
	return projections.Read(ctx, v.Source, func(r projections.Reader) (api.Page[api.Instance], error) {
		if caller.Admin || query.Starter == caller.ID {
			from := projections.Span{Prefixes: v.narrowest(query), Reverse: true}
			if query.RootID != "" {
				// A root is of its own family, and most have no other member, so the index leaves them out.
				roots, err := projections.Get[instanceRow](r, instanceKey(v.Tenant, query.RootID))
				if err != nil {
					return api.Page[api.Instance]{}, err
				} else if root := roots[0]; root != nil {
					from.Extra = []string{sorted.Number(root.Order) + root.ID}
				}
			}
			return v.instancesFrom(r, from, query)
		}
		readable := v.prefixesOf(caller, userReads, groupReads)
		readable = append(append(readable, v.prefixesOf(caller, userMay, groupMay)...), byStarter.Prefix(v.Tenant, caller.ID))
		return v.instancesFrom(r, projections.Span{Prefixes: readable, Reverse: true, Trim: instanceSuffix}, query)
	})
}

// EachInstance visits all instances that a query matches, for the engine's own use.
func (v View) EachInstance(ctx context.Context, query api.InstanceQuery, visit func(api.Instance) error) error {
	return paging.Each(func(part api.Paging) (api.Page[api.Instance], error) {
		query.Paging = part
		return v.Instances(ctx, instance.Caller{Admin: true}, query)
	}, visit)
}

// instanceSuffix reduces the entry for an open item to that of its instance.
func instanceSuffix(suffix string) string {
	id, _, _ := strings.Cut(suffix[sorted.Width:], "\x00")
	return suffix[:sorted.Width+len(id)]
}

func (v View) prefixesOf(caller instance.Caller, users, groups sorted.List) []string {
	prefixes := []string{users.Prefix(v.Tenant, caller.ID)}
	for _, group := range caller.Groups {
		prefixes = append(prefixes, groups.Prefix(v.Tenant, group))
	}
	return prefixes
}

// narrowest picks the index that is likely to hold the fewest instances besides those asked for.
func (v View) narrowest(query api.InstanceQuery) (prefixes []string) {
	switch {
	case query.ParentID != "":
		return []string{byParent.Prefix(v.Tenant, query.ParentID)}
	case query.RootID != "":
		return []string{byRoot.Prefix(v.Tenant, query.RootID)}
	case query.BusinessKey != "":
		return []string{byKey.Prefix(v.Tenant, query.BusinessKey)}
	case query.Starter != "":
		return []string{byStarter.Prefix(v.Tenant, query.Starter)}
	case query.Status != "" && (query.Status != api.StatusCompleted || query.DefinitionID+query.VersionID == ""):
		return []string{byStatus.Prefix(v.Tenant, string(query.Status))}
	case query.DefinitionID != "":
		return []string{byDefinition.Prefix(v.Tenant, query.DefinitionID)}
	case query.VersionID != "":
		return []string{byDefinition.Prefix(v.Tenant, definition.DefinitionOf(query.VersionID))}
	}
	for _, status := range allStatuses {
		prefixes = append(prefixes, byStatus.Prefix(v.Tenant, string(status)))
	}
	return prefixes
}

func (v View) instancesFrom(
	r projections.Reader, from projections.Span, query api.InstanceQuery,
) (api.Page[api.Instance], error) {
	keyOf := func(suffix string) string { return instanceKey(v.Tenant, suffix[sorted.Width:]) }
	show := projections.Documents(keyOf, func(row *instanceRow) (*api.Instance, error) {
		if shown := row.present(); selects(query, shown) {
			return shown, nil
		}
		return nil, nil
	})
	return projections.Page(r, from, query.Paging, show)
}

func selects(query api.InstanceQuery, i *api.Instance) bool {
	fits := projections.Fits[string]
	return fits(query.DefinitionID, i.DefinitionID) && fits(query.VersionID, i.VersionID) &&
		projections.Fits(query.Status, i.Status) && fits(query.BusinessKey, i.BusinessKey) &&
		fits(query.Starter, i.Starter) && fits(query.ParentID, i.ParentID) && fits(query.RootID, i.RootID)
}
