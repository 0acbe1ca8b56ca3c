package takeover

import (
	"context"
	"errors"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/cli/takeover/activiti"
)

// compare counts, person by person, the open tasks there and those of the same instances here.
func (t *takeover) compare(ctx context.Context) error {
	if t.DryRun {
		return nil
	}
	here, err := t.countHere(ctx)
	if err != nil {
		return err
	}
	for holder := range here {
		if _, known := t.there[holder]; !known {
			t.there[holder] = 0
		}
	}
	for holder, there := range t.there {
		t.report.Inboxes = append(t.report.Inboxes, Inbox{holder.ID, holder.IsGroup, there, here[holder]})
		if holder.IsGroup || holder.ID == "" {
			continue
		}
		_, err := patiently(ctx, func() (api.User, error) { return t.server.User(ctx, holder.ID) })
		if errors.Is(err, api.NotFound) {
			addFinding(&t.report.Notes, "someone who has tasks has no account here yet", holder.ID)
		}
	}
	return nil
}

func (t *takeover) countHere(ctx context.Context) (map[activiti.Holder]int, error) {
	here, query := map[activiti.Holder]int{}, api.WorkItemQuery{Status: api.ItemOpen, Paging: api.Paging{Limit: 1000}}
	for count := 0; count == 0 || query.Cursor != ""; count += query.Limit {
		t.Progress("Comparing open tasks: %d", count)
		page, err := patiently(ctx, func() (api.Page[api.WorkItem], error) { return t.server.WorkItems(ctx, query) })
		if err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			holders, err := t.holdersOf(ctx, item)
			if err != nil {
				return nil, err
			}
			for _, holder := range holders {
				here[holder]++
			}
		}
		query.Cursor = page.Next
	}
	return here, nil
}

// holdersOf gives nobody for an item of an instance that the other engine does not run.
func (t *takeover) holdersOf(ctx context.Context, item api.WorkItem) ([]activiti.Holder, error) {
	isShared, err := t.snapshot.WasRunning(item.InstanceID)
	if err != nil || !isShared {
		return nil, err
	}
	if id := item.ID; item.Abridged {
		item, err = patiently(ctx, func() (api.WorkItem, error) { return t.server.WorkItem(ctx, id) })
	}
	return activiti.HoldersOf(item.Assignee, item.Candidates), err
}
