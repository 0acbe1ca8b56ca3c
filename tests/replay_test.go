package tests

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/projections/catalog"
	"github.com/flowledger/flowledger/projections/work"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
)

// answers is what the read models say.
type answers struct {
	Definitions []api.Version
	Instances   []api.Instance
	Items       []api.WorkItem
	Inbox       []api.WorkItem
	Events      []api.Event
}

func (n node) answers() answers {
	ctx, all := n.t.Context(), api.Paging{Limit: 1000}
	return answers{
		must(n.Definitions(ctx, api.DefinitionQuery{Paging: all})).Items, n.list(api.InstanceQuery{}),
		must(n.WorkItems(ctx, api.WorkItemQuery{Paging: all})).Items,
		must(n.As("", "ana").Inbox(ctx, api.InboxQuery{Paging: all})).Items, n.feed(api.EventQuery{}),
	}
}

func TestViewsThatAreRebuiltOrLostComeBackTheSameAndRepeatNoEffect(t *testing.T) {
	config := engine.Config{Data: t.TempDir()}
	n := open(t, config)
	n.deployDiamond()
	n.deploy("leaf", activity(task("b")))
	n.begin("left")
	must(n.Finish(t.Context(), n.childOf(n.childOf(n.begin("top").ID).ID).WorkItems[0].ID, api.Finish{}))
	ok(t, n.Settle(t.Context()))
	before := n.answers()

	equal(t, must(n.Rebuild(t.Context())).Events, len(before.Events))
	equal(t, n.answers(), before)
	ok(t, n.Close())
	ok(t, os.RemoveAll(filepath.Join(config.Data, "views")))
	n = open(t, config)
	ok(t, n.Settle(t.Context()))
	equal(t, n.answers(), before)
}

func TestViewsThatAreEmptiedJustAfterAStartAreNoticed(t *testing.T) {
	c := newCluster(t, 1)
	c.nodes[0].deploy("d", chain(task("a")))
	c.nodes[0].begin("d")
	must(c.nodes[0].Rebuild(t.Context()))
	ok(t, c.nodes[0].Close())
	for _, projection := range []projections.Projection{catalog.Projection, work.Projection} {
		projector := projections.NewProjector(projection, projections.Config{Log: c.log, Views: c.views, Logger: quiet})
		at := must(projector.Resume(t.Context()))
		ok(t, c.views.Clear(t.Context(), projection.Space()))
		if projector.Handle(t.Context(), feed.Batch{After: at, Through: at}) == nil {
			t.Errorf("%s goes on from %d with nothing before it", projector.Progress().Name, at)
		}
	}
}

func TestARepeatWritesNothingEvenAfterARestart(t *testing.T) {
	config := engine.Config{Data: t.TempDir()}
	n, once := open(t, config), api.WithIdempotencyKey(t.Context(), "k")
	n.deploy("d", chain(task("a"), task("b")))
	start := api.StartInstance{DefinitionID: "d", Variables: model.Variables{"big": 1<<63 - 1}}
	run := must(n.StartInstance(once, start))
	finished := must(n.As("", "ana").Finish(once, run.WorkItems[0].ID, api.Finish{}))
	must(n.Retract(t.Context(), "d"))
	ok(t, n.Close())

	n = open(t, config)
	equal(t, must(n.StartInstance(once, start)), finished)
	equal(t, must(n.As("", "ana").Finish(once, run.WorkItems[0].ID, api.Finish{})), finished)
	refused(t, failure(n.As("", "ana").Finish(once, run.WorkItems[0].ID, api.Finish{Outcome: model.Reject})),
		api.InvalidRequest)
}

func TestAnInstanceCanBeReadAsItWas(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	n.deploy("d", chain(task("a"), task("b")))
	then := n.begin("d")
	must(n.Finish(ctx, then.WorkItems[0].ID, api.Finish{Variables: model.Variables{"n": 2}}))
	equal(t, must(n.InstanceAt(ctx, then.ID, api.Moment{Revision: &then.Revision})), then)
	equal(t, must(n.InstanceAt(ctx, then.ID, api.Moment{At: *then.StartedAt})), then)
	refused(t, failure(n.InstanceAt(ctx, then.ID, api.Moment{At: then.StartedAt.Add(-1)})), api.NotFound)
}

func TestTheFeedPagesAndFiltersAsTheWholeLogWould(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	other := node{n.Engine, n.Admin("other"), t}
	other.deploy("d", chain())
	n.deploy("d", chain(task("a")))
	for i := range 9 {
		other.begin("d")
		must(n.As("", "ana").Finish(ctx, n.begin("d").WorkItems[0].ID, api.Finish{}))
		if i%3 == 0 {
			n.feed(api.EventQuery{})
		}
	}
	all := n.feed(api.EventQuery{})
	from, to := all[20], all[50]
	for name, test := range map[string]struct {
		query api.EventQuery
		keeps func(i int, e api.Event) bool
	}{
		"after": {api.EventQuery{After: from.Position}, func(i int, _ api.Event) bool { return i > 20 }},
		"type":  {api.EventQuery{Type: "NodeLeft"}, func(_ int, e api.Event) bool { return e.Type == "NodeLeft" }},
		"both":  {api.EventQuery{Actor: "ana", Type: "NodePassed"}, func(_ int, e api.Event) bool { return e.Actor == "ana" && e.Type == "NodePassed" }},
		"time":  {api.EventQuery{From: from.At, To: to.At}, func(_ int, e api.Event) bool { return !e.At.Before(from.At) && !e.At.After(to.At) }},
	} {
		var want []api.Event
		for i, e := range all {
			if test.keeps(i, e) {
				want = append(want, e)
			}
		}
		got := must(paging.All(func(part api.Paging) (api.Page[api.Event], error) {
			test.query.Paging = api.Paging{Limit: 4, Cursor: part.Cursor}
			return n.Events(ctx, test.query)
		}))
		t.Run(name, func(t *testing.T) { equal(t, got, want) })
	}
}

func TestFollowingGoesFromThePastIntoThePresent(t *testing.T) {
	n, enough := open(t, engine.Config{}), errors.New("enough")
	n.deploy("d", chain())
	n.begin("d")
	var followed []api.Event
	err := n.FollowEvents(t.Context(), api.EventQuery{Type: "InstanceStarted"}, func(e api.Event) error {
		followed = append(followed, e)
		if len(followed) == 3 {
			return enough
		}
		n.begin("d")
		return nil
	})
	if !errors.Is(err, enough) {
		t.Fatal(err)
	}
	equal(t, followed, n.feed(api.EventQuery{Type: "InstanceStarted"}))
}

func TestAWatermillSubscriberGoesOnAfterItsLastAck(t *testing.T) {
	n := open(t, engine.Config{})
	n.deploy("d", chain())
	all := n.feed(api.EventQuery{})
	var got []api.Event
	for _, acks := range [][]bool{{true, false, true}, slices.Repeat([]bool{true}, len(all)-2)} {
		subscriber := n.Subscriber("")
		messages := must(subscriber.Subscribe(context.Background(), "mail"))
		for _, ack := range acks {
			if msg := <-messages; ack {
				got = append(got, api.Event{})
				ok(t, json.Unmarshal(msg.Payload, &got[len(got)-1]))
				msg.Ack()
			} else {
				msg.Nack()
			}
		}
		ok(t, subscriber.Close())
	}
	equal(t, got, all)
}

func TestWhatIfUsesTheDirectoryAsItWas(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	n.deploy("d",
		chain(model.Node{ID: "a", Type: model.Task, Mode: model.All, Candidate: model.Rules{{GroupIDs: []string{"hr"}}}}))
	must(n.PutUser(ctx, "ana", api.PutUser{Groups: []string{"hr"}}))
	run := n.begin("d")
	must(n.PutUser(ctx, "bo", api.PutUser{Groups: []string{"hr"}}))
	equal(t, must(n.WhatIf(ctx, "d", api.WhatIf{})), api.WhatIfReport{Checked: 1})

	file := draftOf("d", chain(task("a", "cy")), false).File
	diverged := must(n.WhatIf(ctx, "d", api.WhatIf{File: &file})).Diverged
	equal(t, []string{diverged[0].InstanceID, diverged[0].Was[0].UserIDs[0], diverged[0].Now[0].UserIDs[0]},
		[]string{run.ID, "ana", "cy"})
}
