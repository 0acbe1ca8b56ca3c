package index

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
)

type itemPage = api.Page[api.WorkItem]

// Inbox lists the caller's items: open ones oldest first, other views newest first.
func (v View) Inbox(ctx context.Context, query api.InboxQuery) (itemPage, error) {
	return read(ctx, v, func(s session) (itemPage, error) {
		q, own, newestFirst := s.selectItems(), itemOrd, true
		switch query.View {
		case "", api.InboxOpen:
			q.requireOpenToCaller()
			newestFirst = false
		case api.InboxDone:
			q.lead, own = build("{links} l"), "l.place"
			q.require(build("l.who = ? AND l.kind = 3 AND l.kind > 0 AND t.ord = l.item", s.me()))
		case api.InboxCC:
			q.requireLink(itemOrd, build("x.who IN (?) AND x.kind = 2 AND x.kind > 0", s.mine()))
		case api.InboxWithdrawn:
			q.requireLink(itemOrd, build("x.who IN (?) AND x.kind = 4 AND x.kind > 0", s.mine()))
			q.require(build("i.starter <> ?", s.me()))
		default:
			return itemPage{}, api.InvalidRequest.Errorf(
				"there is no view %.40q; the views are open, done, cc and withdrawn", query.View)
		}
		if err := q.search(query.Search, query.DefinitionID, query.Starter); err != nil {
			return itemPage{}, err
		}
		by, err := q.orderOf(query.Sort, query.DefinitionID, own, newestFirst)
		if err != nil {
			return itemPage{}, err
		}
		return list(q, by, query.Paging, query.Total, func(rows []found) ([]api.WorkItem, error) {
			return s.showItems(ctx, rows, cmp.Or(query.View, api.InboxOpen))
		})
	})
}

func (q *selection) requireOpenToCaller() {
	q.requireLink(itemOrd, build("? AND x.kind = 1 AND x.kind > 0 AND ?", q.reaches(always), isNotBarred(q.me())))
	q.require(build("t.tenant = ? AND t.status = 'open' AND t.status <> 'finished'", string(q.tenant)))
	q.require(build("i.status <> 'suspended'"))
}

// InboxCounts counts the caller's open items.
func (v View) InboxCounts(ctx context.Context) (api.InboxCounts, error) {
	return read(ctx, v, func(s session) (api.InboxCounts, error) {
		counts, q := api.InboxCounts{ByDefinition: map[string]int{}}, s.selectItems()
		q.requireOpenToCaller()
		q.walksFar = true
		if err := q.narrow(); err != nil {
			return counts, err
		}
		var name string
		var open, overdue int
		statement := build(
			"SELECT i.definition, count(*), CAST(sum(t.overdue) AS BIGINT) FROM ? WHERE ? GROUP BY i.definition",
			q.tables(false), q.conditions())
		err := s.query(statement, []any{&name, &open, &overdue}, func() error {
			counts.Open, counts.Overdue, counts.ByDefinition[idOf(name)] = counts.Open+open, counts.Overdue+overdue, open
			return nil
		})
		return counts, err
	})
}

// WorkItems lists everyone's items, oldest first. It is for a caller who reads all.
func (v View) WorkItems(ctx context.Context, query api.WorkItemQuery) (itemPage, error) {
	if err := checkStatus(query.Status, itemStatuses); err != nil {
		return itemPage{}, err
	}
	return read(ctx, v, func(s session) (itemPage, error) {
		q := s.itemsOf(query)
		if err := q.search(query.Search, query.DefinitionID, query.Starter); err != nil {
			return itemPage{}, err
		}
		by, err := q.orderOf(query.Sort, query.DefinitionID, itemOrd, false)
		if err != nil {
			return itemPage{}, err
		}
		return list(q, by, query.Paging, query.Total, func(rows []found) ([]api.WorkItem, error) {
			return s.showItems(ctx, rows, "")
		})
	})
}

func (s session) itemsOf(query api.WorkItemQuery) *selection {
	q, tenant := s.selectItems(), string(s.tenant)
	if query.InstanceID != "" {
		q.requireIndexed(build("i.tenant = ? AND i.id = ?", tenant, query.InstanceID))
	}
	if query.Assignee != "" {
		q.requireLink(itemOrd, s.heldBy(query.Assignee))
	}
	if query.Stranded {
		q.requireStranded()
	}
	switch {
	case query.Overdue == nil:
	case *query.Overdue:
		q.requireOfItem(build("t.tenant = ? AND t.overdue = 1", tenant))
	default:
		q.require(build("t.overdue = 0"))
	}
	switch query.Status {
	case "":
	case api.ItemFinished:
		q.require(build("t.status = 'finished'"))
	default:
		q.requireOfItem(build("t.tenant = ? AND t.status = ? AND t.status <> 'finished'", tenant, string(query.Status)))
	}
	return q
}

// showItems lacks only the starters' names. The view is empty for a list that is no inbox.
func (s session) showItems(ctx context.Context, rows []found, view api.InboxView) ([]api.WorkItem, error) {
	owners, err := s.cards(rows, false)
	if err != nil {
		return nil, err
	}
	stored, err := s.storedItems(rows)
	if err != nil {
		return nil, err
	}
	shown := make([]api.WorkItem, len(rows))
	var allowance instance.Allowance
	for i, row := range rows {
		owner, item := owners[row.instance].present(), stored[row.item]
		g, err := s.Source.Graph(ctx, owners[row.instance].Model)
		if err != nil {
			return nil, err
		}
		shown[i] = allowance.Present(item, &owner, g)
		shown[i].DefinitionName, shown[i].Summary = owner.DefinitionName, owner.Summary
		shown[i].InstanceStatus, shown[i].InstanceCause = owner.Status, owner.Cause
		switch view {
		case api.InboxOpen:
			shown[i].OnBehalfOf = s.Caller.ActsFor(owner.DefinitionID, item)
		case api.InboxCC:
			shown[i].TaskOutcome = owners[row.instance].Copied[item.Visit]
		}
	}
	return shown, nil
}

func (s session) storedItems(rows []found) (map[int64]*instance.Item, error) {
	ords := make([]int64, len(rows))
	for i, row := range rows {
		ords[i] = row.item
	}
	stored := make(map[int64]*instance.Item, len(rows))
	var ord int64
	var data []byte
	return stored, s.query(build("SELECT ord, item FROM {items} WHERE ord IN (?)", ords), []any{&ord, &data},
		func() error {
			stored[ord] = &instance.Item{}
			return json.Unmarshal(data, stored[ord])
		})
}
