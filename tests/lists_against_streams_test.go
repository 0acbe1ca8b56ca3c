package tests_test

import (
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

// checkListsAgainstStreams holds one node's lists to what another reads from each instance's own events.
func checkListsAgainstStreams(lists, streams Node, people []string, found *findings) {
	ctx, all := lists.T.Context(), api.Paging{Limit: 1000}
	describe := func(item api.WorkItem) string { return fmt.Sprint(item.ID, item.Node, item.Assignee, item.Candidates) }
	differ := func(what string, listed []api.WorkItem, want []string) {
		got := slices.Sorted(slices.Values(Pluck(listed, describe)))
		slices.Sort(want)
		if !slices.Equal(got, want) {
			found.add("views differ from the log on %s: %v, not %v", what, got, want)
		}
	}
	var open []api.WorkItem
	done, byStatus := map[string][]string{}, map[api.Status]int{}
	for _, listed := range lists.List(api.InstanceQuery{}) {
		run := Must(streams.Instance(ctx, listed.ID))
		if run.Status != listed.Status || run.Revision != listed.Revision || run.Version != listed.Version ||
			!slices.Equal(run.Undoing, listed.Undoing) {
			found.add("views differ from the log on %s", run.ID)
		}
		open = append(open, run.WorkItems...)
		byStatus[run.Status]++
		for _, visit := range Must(streams.Trail(ctx, run.ID, all)).Items {
			for _, item := range visit.WorkItems {
				if item.Status == api.ItemFinished {
					for _, person := range values.Union(nil, []string{item.By, item.OnBehalfOf}) {
						done[person] = append(done[person], describe(item))
					}
				}
			}
		}
	}
	for status, count := range byStatus {
		query := api.InstanceQuery{Status: status, Search: api.Search{Total: true}, Paging: api.Paging{Limit: 1}}
		if total := *Must(lists.Instances(ctx, query)).Total; total != count {
			found.add("views differ from the log on how many are %s: %d, not %d", status, total, count)
		}
	}
	differ("open items", Must(lists.WorkItems(ctx, api.WorkItemQuery{Status: api.ItemOpen, Paging: all})).Items,
		Pluck(open, describe))
	for _, person := range people {
		theirs := slices.DeleteFunc(slices.Clone(open), func(item api.WorkItem) bool {
			seen, _ := streams.As("", person).WorkItem(ctx, item.ID) // A stranger to it is refused.
			return !slices.Contains(seen.Actions, "finish")
		})
		inbox := Must(lists.As("", person).Inbox(ctx, api.InboxQuery{Paging: all}))
		differ(person+"'s inbox", inbox.Items, Pluck(theirs, describe))
		if counts := Must(lists.As("", person).InboxCounts(ctx)); counts.Open != len(theirs) {
			found.add("views differ from the log on %s's count: %d, not %d", person, counts.Open, len(theirs))
		}
		decided := Must(lists.As("", person).Inbox(ctx, api.InboxQuery{View: api.InboxDone, Paging: all}))
		differ("what "+person+" has done", decided.Items, done[person])
	}
}
