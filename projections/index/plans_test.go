package index_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/stores"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/index"
)

// explainedIndex keeps the outermost steps of SQLite's plan for each page.
type explainedIndex struct {
	index.Store
	steps []string
}

func (e *explainedIndex) Read(
	ctx context.Context, space projections.Space, read func(string, index.Query) error,
) error {
	return e.Store.Read(ctx, space, func(checkpoint string, query index.Query) error {
		return read(checkpoint, func(statement index.SQL, into []any, each func() error) error {
			if err := e.explain(query, statement); err != nil {
				return err
			}
			return query(statement, into, each)
		})
	})
}

func (e *explainedIndex) explain(query index.Query, statement index.SQL) error {
	if !strings.HasPrefix(statement.Text, "SELECT i.ord,") {
		return nil
	}
	var parent int
	var step string
	statement.Text = "EXPLAIN QUERY PLAN " + statement.Text
	return query(statement, []any{new(int), &parent, new(int), &step}, func() error {
		if parent == 0 {
			e.steps = append(e.steps, step)
		}
		return nil
	})
}

// SQLite's statistics are fixed, so its plans for two requests are those for a million.
func TestAPageOfALargeListIsWalkedAndNeverSorted(t *testing.T) {
	index.WalkAlways(t)
	ctx := t.Context()
	explained := &explainedIndex{Store: Must(stores.OpenIndex(ctx, stores.Memory, "", Quiet))}
	c := NewCluster(t, 0)
	n := NodeOf(t, Must(engine.Start(engine.Config{IndexStore: explained, Logger: Quiet}, c.Log, c.Views)))
	deploy(n, `
id: d
inputs: [{name: cost, type: decimal}]
nodes: [{id: s, type: start}, {id: a, type: task, candidate: {userIds: [mia]}}, {id: e, type: end}]
lines: [{from: s, to: a}, {from: a, to: e}]`)
	for range 2 {
		Must(n.As("", "lin").StartInstance(ctx, api.StartInstance{DefinitionID: "d"}))
	}
	check := func(query string, err error) {
		t.Helper()
		OK(t, err)
		plan := strings.Join(explained.steps, "; ")
		if plan == "" || strings.Contains(plan, "TEMP B-TREE FOR ORDER BY") {
			t.Errorf("%s is planned as %q", query, plan)
		}
		explained.steps = nil
	}
	check("an inbox", Failure(n.As("", "mia").Inbox(ctx, api.InboxQuery{})))
	check("an inbox of groups", Failure(n.As("", "mia", "hr", "it").Inbox(ctx, api.InboxQuery{})))
	check("open items", Failure(n.WorkItems(ctx, api.WorkItemQuery{Status: api.ItemOpen})))
	check("running instances", Failure(n.Instances(ctx, api.InstanceQuery{Status: api.StatusRunning})))
	check("one's own requests", Failure(n.As("", "lin").Instances(ctx, api.InstanceQuery{Starter: "lin"})))
	check("all that one reads", Failure(n.As("", "mia").Instances(ctx, api.InstanceQuery{})))
	for _, filter := range []api.Search{{}, {Words: "d"}, {From: "2000-01-01", To: "2999-01-01"}} {
		for _, definition := range []string{"", "d"} {
			for _, filter.Sort = range []string{"", "-startedAt", "var.cost"} {
				query := api.InstanceQuery{Search: filter, DefinitionID: definition}
				check(fmt.Sprintf("instances of %q by %+v", definition, filter), Failure(n.Instances(ctx, query)))
			}
			for _, filter.Sort = range []string{"", "-createdAt", "dueAt"} {
				query := api.WorkItemQuery{Search: filter, DefinitionID: definition}
				check(fmt.Sprintf("items of %q by %+v", definition, filter), Failure(n.WorkItems(ctx, query)))
			}
		}
	}
}
