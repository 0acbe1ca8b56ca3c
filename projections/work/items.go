package work

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

var itemStatuses = []api.ItemStatus{api.ItemOpen, api.ItemFinished, api.ItemCancelled, api.ItemExpired}

// Inbox lists a person's items.
func (v View) Inbox(
	ctx context.Context, caller instance.Caller, query api.InboxQuery,
) (api.Page[api.WorkItem], error) {
	from, belongs := projections.Span{Reverse: true}, func(*itemRow) bool { return true }
	switch query.View {
	case "", api.InboxOpen:
		from = projections.Span{Prefixes: v.prefixesOf(caller, userInbox, groupInbox)}
		belongs = func(item *itemRow) bool {
			return item.Status == api.ItemOpen && !item.Hidden && caller.Holds(&item.Item)
		}
	case api.InboxDone:
		from.Prefixes = []string{userDone.Prefix(v.Tenant, caller.ID)}
	case api.InboxCC:
		from.Prefixes = v.prefixesOf(caller, userCopies, groupCopies)
	default:
		return api.Page[api.WorkItem]{}, api.InvalidRequest.Errorf(
			"there is no view %.40q; the views are open, done and cc", query.View)
	}
	return projections.Read(ctx, v.Source, func(r projections.Reader) (api.Page[api.WorkItem], error) {
		return v.items(ctx, r, from, query.Paging,
			func(item *itemRow) bool {
				return projections.Fits(query.DefinitionID, item.DefinitionID) && belongs(item)
			})
	})
}

// WorkItems lists everyone's items, oldest first.
func (v View) WorkItems(ctx context.Context, query api.WorkItemQuery) (api.Page[api.WorkItem], error) {
	if query.Status != "" && !slices.Contains(itemStatuses, query.Status) {
		return api.Page[api.WorkItem]{}, api.InvalidRequest.Errorf("there is no status %.40q; the statuses are %v",
			query.Status, itemStatuses)
	}
	return projections.Read(ctx, v.Source, func(r projections.Reader) (api.Page[api.WorkItem], error) {
		from, err := v.itemSpan(r, query)
		if err != nil {
			return api.Page[api.WorkItem]{}, err
		}
		return v.items(ctx, r, from, query.Paging, func(item *itemRow) bool {
			return projections.Fits(query.DefinitionID, item.DefinitionID) && projections.Fits(query.Status, item.Status) &&
				(query.Overdue == nil || *query.Overdue == item.Overdue)
		})
	})
}

func (v View) itemSpan(r projections.Reader, query api.WorkItemQuery) (from projections.Span, err error) {
	switch {
	case query.InstanceID != "":
		// An instance's items are numbered, so they need no index.
		rows, err := projections.Get[instanceRow](r, instanceKey(v.Tenant, query.InstanceID))
		for n := events.ItemNumber(1); err == nil && rows[0] != nil && n <= rows[0].Items; n++ {
			from.Extra = append(from.Extra, sorted.Number(n)+instance.PartID(query.InstanceID, n))
		}
		return from, err
	case query.Overdue != nil && *query.Overdue:
		from.Prefixes = []string{itemsOverdue.Prefix(v.Tenant)}
	case query.Status != "" && (query.Status != api.ItemFinished || query.DefinitionID == ""):
		from.Prefixes = []string{itemsByStatus.Prefix(v.Tenant, string(query.Status))}
	case query.DefinitionID != "":
		from.Prefixes = []string{itemsByDefinition.Prefix(v.Tenant, query.DefinitionID)}
	default:
		for _, status := range itemStatuses {
			from.Prefixes = append(from.Prefixes, itemsByStatus.Prefix(v.Tenant, string(status)))
		}
	}
	return from, nil
}

// items reads a page of items, each with what it shows of its instance.
func (v View) items(
	ctx context.Context, r projections.Reader, from projections.Span, part api.Paging, belongs func(*itemRow) bool,
) (api.Page[api.WorkItem], error) {
	var allowance instance.Allowance
	return projections.Page(r, from, part, func(r projections.Reader, suffixes []string) ([]*api.WorkItem, error) {
		keys := make([]string, len(suffixes))
		for i, suffix := range suffixes {
			keys[i] = itemKey(v.Tenant, suffix[sorted.Width:])
		}
		rows, err := projections.Get[itemRow](r, keys...)
		if err != nil {
			return nil, err
		}
		var kept []int
		keys = keys[:0]
		for i, row := range rows {
			if row != nil && belongs(row) {
				kept, keys = append(kept, i), append(keys, instanceKey(v.Tenant, row.InstanceID))
			}
		}
		owners, err := projections.Get[instanceRow](r, keys...)
		items := make([]*api.WorkItem, len(suffixes))
		for i, owner := range owners {
			if owner == nil {
				continue
			}
			g, err := v.Graph(ctx, owner.Model)
			if err != nil {
				return nil, err
			}
			items[kept[i]] = new(allowance.Present(&rows[kept[i]].Item, owner.present(), g))
		}
		return items, err
	})
}
