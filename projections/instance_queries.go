package projections

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

var (
	unfinished  = []api.Status{api.StatusPending, api.StatusRunning, api.StatusSuspended, api.StatusFaulted}
	allStatuses = slices.Concat(unfinished, []api.Status{api.StatusCompleted, api.StatusRejected, api.StatusCancelled})
)

// Instances lists the instances that a caller may read, newest first.
func (t Tenant) Instances(
	ctx context.Context, caller instance.Caller, query api.InstanceQuery,
) (api.Page[api.Instance], error) {
	if query.Status != "" && !slices.Contains(allStatuses, query.Status) {
		return api.Page[api.Instance]{}, api.InvalidRequest.Errorf("there is no status %.40q; the statuses are %v",
			query.Status, allStatuses)
	}
	return read(ctx, t.work, t.at, func(r reader) (api.Page[api.Instance], error) {
		if caller.Admin || query.Starter == caller.ID {
			from := span{prefixes: t.narrowest(query), reverse: true}
			if query.RootID != "" {
				// A root is of its own family, and most have no other member, so the index leaves them out.
				roots, err := get[instanceRow](r, instanceKey(t.name, query.RootID))
				if err != nil {
					return api.Page[api.Instance]{}, err
				} else if root := roots[0]; root != nil {
					from.extra = []string{ordinal(root.Order) + root.ID}
				}
			}
			return t.instancesFrom(r, from, query)
		}
		readable := t.prefixesOf(caller, userReads, groupReads)
		readable = append(append(readable, t.prefixesOf(caller, userMay, groupMay)...), byStarter.prefix(t.name, caller.ID))
		return t.instancesFrom(r, span{prefixes: readable, reverse: true, stem: instanceTail}, query)
	})
}

// instanceTail reduces the entry for an open item to that of its instance.
func instanceTail(tail string) string {
	id, _, _ := strings.Cut(tail[ordinalBytes:], "\x00")
	return tail[:ordinalBytes+len(id)]
}

func (t Tenant) prefixesOf(caller instance.Caller, users, groups index) []string {
	prefixes := []string{users.prefix(t.name, caller.ID)}
	for _, group := range caller.Groups {
		prefixes = append(prefixes, groups.prefix(t.name, group))
	}
	return prefixes
}

// narrowest picks the index that is likely to hold the fewest instances besides those asked for.
func (t Tenant) narrowest(query api.InstanceQuery) (prefixes []string) {
	switch {
	case query.ParentID != "":
		return []string{byParent.prefix(t.name, query.ParentID)}
	case query.RootID != "":
		return []string{byRoot.prefix(t.name, query.RootID)}
	case query.BusinessKey != "":
		return []string{byKey.prefix(t.name, query.BusinessKey)}
	case query.Starter != "":
		return []string{byStarter.prefix(t.name, query.Starter)}
	case query.Status != "" && (query.Status != api.StatusCompleted || query.DefinitionID+query.VersionID == ""):
		return []string{byStatus.prefix(t.name, string(query.Status))}
	case query.DefinitionID != "":
		return []string{byDefinition.prefix(t.name, query.DefinitionID)}
	case query.VersionID != "":
		return []string{byDefinition.prefix(t.name, definition.DefinitionOf(query.VersionID))}
	}
	for _, status := range allStatuses {
		prefixes = append(prefixes, byStatus.prefix(t.name, string(status)))
	}
	return prefixes
}

func (t Tenant) instancesFrom(r reader, s span, query api.InstanceQuery) (api.Page[api.Instance], error) {
	keyOf := func(tail string) string { return instanceKey(t.name, tail[ordinalBytes:]) }
	return list(r, s, query.Paging, keyOf, func(row *instanceRow) (*api.Instance, error) {
		shown := row.present()
		if fits(query.DefinitionID, shown.DefinitionID) && fits(query.VersionID, shown.VersionID) && fits(query.Status, shown.Status) &&
			fits(query.BusinessKey, shown.BusinessKey) &&
			fits(query.Starter, shown.Starter) &&
			fits(query.ParentID, shown.ParentID) &&
			fits(query.RootID, shown.RootID) {
			return shown, nil
		}
		return nil, nil
	})
}

func fits[T ~string](wanted, value T) bool { return wanted == "" || wanted == value }

// Awaiting lists the instances that wait for a message now, oldest first.
func (t Tenant) Awaiting(ctx context.Context, message string, paging api.Paging) (api.Page[string], error) {
	return read(ctx, t.work, t.at, func(r reader) (api.Page[string], error) {
		return page(r, span{prefixes: []string{awaiting.prefix(t.name, message)}}, paging,
			each(func(tail string) string { return tail[ordinalBytes:] }))
	})
}

// each shows tails that say all there is to say.
func each[T any](show func(tail string) T) func([]string) ([]*T, error) {
	return func(tails []string) ([]*T, error) {
		items := make([]*T, len(tails))
		for i, tail := range tails {
			items[i] = new(show(tail))
		}
		return items, nil
	}
}

// Due is something and its time.
type Due[T any] struct {
	At   time.Time
	What T
}

// Waiter is a visit of an instance.
type Waiter struct {
	Tenant, InstanceID string
	Visit              events.VisitID
}

func waiterAt(tenant, partID string) Waiter {
	id, visit, _ := instance.SplitPartID[events.VisitID](partID)
	return Waiter{tenant, id, visit}
}

// Timers lists the timers and deadlines of all tenants, soonest first.
func (m *ReadModels) Timers(ctx context.Context, at events.Position, paging api.Paging) (api.Page[Due[Waiter]], error) {
	return read(ctx, m.work, at, func(r reader) (api.Page[Due[Waiter]], error) {
		return page(r, span{prefixes: []string{timers.prefix()}}, paging, each(func(tail string) Due[Waiter] {
			tenant, partID, _ := strings.Cut(tail[ordinalBytes:], "/")
			return Due[Waiter]{momentAt(tail), waiterAt(tenant, partID)}
		}))
	})
}

// Jobs lists the jobs of a type by when they are free to be leased.
func (t Tenant) Jobs(ctx context.Context, jobType string, paging api.Paging) (api.Page[Due[Waiter]], error) {
	return read(ctx, t.work, t.at, func(r reader) (api.Page[Due[Waiter]], error) {
		return page(r, span{prefixes: []string{jobs.prefix(t.name, jobType)}}, paging, each(func(tail string) Due[Waiter] {
			return Due[Waiter]{momentAt(tail), waiterAt(t.name, tail[ordinalBytes:])}
		}))
	})
}
