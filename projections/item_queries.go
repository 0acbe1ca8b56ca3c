package projections

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

var itemStatuses = []api.ItemStatus{api.ItemOpen, api.ItemFinished, api.ItemCancelled, api.ItemExpired}

// Inbox lists a person's items.
func (t Tenant) Inbox(
	ctx context.Context, caller instance.Caller, query api.InboxQuery,
) (api.Page[api.WorkItem], error) {
	from, belongs := span{reverse: true}, func(*itemRow) bool { return true }
	switch query.View {
	case "", api.InboxOpen:
		from = span{prefixes: t.prefixesOf(caller, userInbox, groupInbox)}
		belongs = func(item *itemRow) bool {
			return item.Status == api.ItemOpen && !item.Hidden && caller.Holds(&item.Item)
		}
	case api.InboxDone:
		from.prefixes = []string{userDone.prefix(t.name, caller.ID)}
	case api.InboxCC:
		from.prefixes = t.prefixesOf(caller, userCopies, groupCopies)
	default:
		return api.Page[api.WorkItem]{}, api.InvalidRequest.Errorf(
			"there is no view %.40q; the views are open, done and cc", query.View)
	}
	return read(ctx, t.work, t.at, func(r reader) (api.Page[api.WorkItem], error) {
		return t.items(r, from, query.Paging,
			func(item *itemRow) bool { return fits(query.DefinitionID, item.DefinitionID) && belongs(item) })
	})
}

// WorkItems lists everyone's items, oldest first.
func (t Tenant) WorkItems(ctx context.Context, query api.WorkItemQuery) (api.Page[api.WorkItem], error) {
	if query.Status != "" && !slices.Contains(itemStatuses, query.Status) {
		return api.Page[api.WorkItem]{}, api.InvalidRequest.Errorf("there is no status %.40q; the statuses are %v",
			query.Status, itemStatuses)
	}
	return read(ctx, t.work, t.at, func(r reader) (api.Page[api.WorkItem], error) {
		from, err := t.itemSpan(r, query)
		if err != nil {
			return api.Page[api.WorkItem]{}, err
		}
		return t.items(r, from, query.Paging, func(item *itemRow) bool {
			return fits(query.DefinitionID, item.DefinitionID) && fits(query.Status, item.Status) &&
				(query.Overdue == nil || *query.Overdue == item.Overdue)
		})
	})
}

func (t Tenant) itemSpan(r reader, query api.WorkItemQuery) (from span, err error) {
	switch {
	case query.InstanceID != "":
		// An instance's items are numbered, so they need no index.
		rows, err := get[instanceRow](r, instanceKey(t.name, query.InstanceID))
		for n := events.ItemNumber(1); err == nil && rows[0] != nil && n <= rows[0].Items; n++ {
			from.extra = append(from.extra, ordinal(n)+instance.PartID(query.InstanceID, n))
		}
		return from, err
	case query.Overdue != nil && *query.Overdue:
		from.prefixes = []string{itemsOverdue.prefix(t.name)}
	case query.Status != "" && (query.Status != api.ItemFinished || query.DefinitionID == ""):
		from.prefixes = []string{itemsByStatus.prefix(t.name, string(query.Status))}
	case query.DefinitionID != "":
		from.prefixes = []string{itemsByDefinition.prefix(t.name, query.DefinitionID)}
	default:
		for _, status := range itemStatuses {
			from.prefixes = append(from.prefixes, itemsByStatus.prefix(t.name, string(status)))
		}
	}
	return from, nil
}

// items reads a page of items, each with what it shows of its instance.
func (t Tenant) items(
	r reader, from span, paging api.Paging, belongs func(*itemRow) bool,
) (api.Page[api.WorkItem], error) {
	return page(r, from, paging, func(tails []string) ([]*api.WorkItem, error) {
		keys := make([]string, len(tails))
		for i, tail := range tails {
			keys[i] = itemKey(t.name, tail[ordinalBytes:])
		}
		rows, err := get[itemRow](r, keys...)
		if err != nil {
			return nil, err
		}
		var kept []int
		keys = keys[:0]
		for i, row := range rows {
			if row != nil && belongs(row) {
				kept, keys = append(kept, i), append(keys, instanceKey(t.name, row.InstanceID))
			}
		}
		owners, err := get[instanceRow](r, keys...)
		items := make([]*api.WorkItem, len(tails))
		for i, owner := range owners {
			if owner == nil {
				continue
			}
			g, err := t.Graphs(r.ctx, t.name, owner.Model)
			if err != nil {
				return nil, err
			}
			items[kept[i]] = new(rows[kept[i]].Present(owner.present(), g))
		}
		return items, err
	})
}
