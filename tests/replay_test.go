package tests_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/catalog"
	"github.com/flowledger/flowledger/projections/work"
)

// answers is what the read models say.
type answers struct {
	Definitions []api.Version
	Instances   []api.Instance
	Items       []api.WorkItem
	Inbox       []api.WorkItem
	Events      []api.Event
}

func answersOf(n Node) answers {
	ctx, all := n.T.Context(), api.Paging{Limit: 1000}
	return answers{
		Must(n.Definitions(ctx, api.DefinitionQuery{Paging: all})).Items, n.List(api.InstanceQuery{}),
		Must(n.WorkItems(ctx, api.WorkItemQuery{Paging: all})).Items,
		Must(n.As("", "ana").Inbox(ctx, api.InboxQuery{Paging: all})).Items, n.Feed(api.EventQuery{}),
	}
}

func TestViewsThatAreRebuiltOrLostComeBackTheSameAndRepeatNoEffect(t *testing.T) {
	config := engine.Config{Data: t.TempDir()}
	n := Open(t, config)
	deployDiamond(n)
	n.Deploy("leaf", Activity(Task("b")))
	n.Begin("left")
	Must(n.Finish(t.Context(), childOf(n, childOf(n, n.Begin("top").ID).ID).WorkItems[0].ID, api.Finish{}))
	OK(t, n.Settle(t.Context()))
	before := answersOf(n)

	Equal(t, Must(n.Rebuild(t.Context())).Events, len(before.Events))
	Equal(t, answersOf(n), before)
	OK(t, n.Close())
	OK(t, os.RemoveAll(filepath.Join(config.Data, "views")))
	n = Open(t, config)
	OK(t, n.Settle(t.Context()))
	Equal(t, answersOf(n), before)
}

func TestViewsThatAreEmptiedJustAfterAStartAreNoticed(t *testing.T) {
	c := NewCluster(t, 1)
	c.Nodes[0].Deploy("d", Chain(Task("a")))
	c.Nodes[0].Begin("d")
	Must(c.Nodes[0].Rebuild(t.Context()))
	OK(t, c.Nodes[0].Close())
	for _, projection := range []projections.Projection{catalog.Projection, work.Projection} {
		projector := projections.NewProjector(projection, projections.Config{Log: c.Log, Views: c.Views, Logger: Quiet})
		at := Must(projector.Resume(t.Context()))
		OK(t, c.Views.Clear(t.Context(), projection.Space()))
		if projector.Handle(t.Context(), feed.Batch{After: at, Through: at}) == nil {
			t.Errorf("%s goes on from %d with nothing before it", projector.Progress().Name, at)
		}
	}
}

func TestARepeatWritesNothingEvenAfterARestart(t *testing.T) {
	config := engine.Config{Data: t.TempDir()}
	n, once := Open(t, config), api.WithIdempotencyKey(t.Context(), "k")
	n.Deploy("d", Chain(Task("a"), Task("b")))
	start := api.StartInstance{DefinitionID: "d", Variables: model.Variables{"big": 1<<63 - 1}}
	run := Must(n.StartInstance(once, start))
	finished := Must(n.As("", "ana").Finish(once, run.WorkItems[0].ID, api.Finish{}))
	Must(n.Retract(t.Context(), "d"))
	OK(t, n.Close())

	n = Open(t, config)
	Equal(t, Must(n.StartInstance(once, start)), Must(n.Instance(t.Context(), run.ID)))
	Equal(t, Must(n.Instance(t.Context(), run.ID)).Revision, finished.Revision)
	Equal(t, Must(n.As("", "ana").Finish(once, run.WorkItems[0].ID, api.Finish{})), finished)
	Refused(t, Failure(n.As("", "ana").Finish(once, run.WorkItems[0].ID, api.Finish{Outcome: model.Reject})),
		api.InvalidRequest)
}

func TestAnInstanceCanBeReadAsItWas(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("d", Chain(Task("a"), Task("b")))
	then := n.Begin("d")
	Must(n.Finish(ctx, then.WorkItems[0].ID, api.Finish{Variables: model.Variables{"n": 2}}))
	Equal(t, Must(n.InstanceAt(ctx, then.ID, api.Moment{Revision: &then.Revision})), then)
	Equal(t, Must(n.InstanceAt(ctx, then.ID, api.Moment{At: *then.StartedAt})), then)
	Refused(t, Failure(n.InstanceAt(ctx, then.ID, api.Moment{At: then.StartedAt.Add(-1)})), api.NotFound)
}

func TestTheFeedPagesAndFiltersAsTheWholeLogWould(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	other := n.In("other")
	other.Deploy("d", Chain())
	n.Deploy("d", Chain(Task("a")))
	for i := range 9 {
		other.Begin("d")
		Must(n.As("", "ana").Finish(ctx, n.Begin("d").WorkItems[0].ID, api.Finish{}))
		if i%3 == 0 {
			n.Feed(api.EventQuery{})
		}
	}
	all := n.Feed(api.EventQuery{})
	from, to := all[20], all[50]
	for name, test := range map[string]struct {
		query api.EventQuery
		keeps func(i int, e api.Event) bool
	}{
		"after": {api.EventQuery{After: from.Position}, func(i int, _ api.Event) bool { return i > 20 }},
		"type":  {api.EventQuery{Type: "NodeLeft"}, func(_ int, e api.Event) bool { return e.Type == "NodeLeft" }},
		"both": {api.EventQuery{Actor: "ana", Type: "NodePassed"}, func(_ int, e api.Event) bool {
			return e.Actor == "ana" && e.Type == "NodePassed"
		}},
		"time": {api.EventQuery{From: from.At, To: to.At}, func(_ int, e api.Event) bool {
			return !e.At.Before(from.At) && !e.At.After(to.At)
		}},
	} {
		var want []api.Event
		for i, e := range all {
			if test.keeps(i, e) {
				want = append(want, e)
			}
		}
		got := Must(paging.All(func(part api.Paging) (api.Page[api.Event], error) {
			test.query.Paging = api.Paging{Limit: 4, Cursor: part.Cursor}
			return n.Events(ctx, test.query)
		}))
		t.Run(name, func(t *testing.T) { Equal(t, got, want) })
	}
}

func TestFollowingGoesFromThePastIntoThePresent(t *testing.T) {
	n, enough := Open(t, engine.Config{}), errors.New("enough")
	n.Deploy("d", Chain())
	n.Begin("d")
	var followed []api.Event
	err := n.FollowEvents(t.Context(), api.EventQuery{Type: "InstanceStarted"}, func(e api.Event) error {
		followed = append(followed, e)
		if len(followed) == 3 {
			return enough
		}
		n.Begin("d")
		return nil
	})
	if !errors.Is(err, enough) {
		t.Fatal(err)
	}
	Equal(t, followed, n.Feed(api.EventQuery{Type: "InstanceStarted"}))
}

func TestAWatermillSubscriberGoesOnAfterItsLastAck(t *testing.T) {
	n := Open(t, engine.Config{})
	n.Deploy("d", Chain())
	all := n.Feed(api.EventQuery{})
	var got []api.Event
	for _, acks := range [][]bool{{true, false, true}, slices.Repeat([]bool{true}, len(all)-2)} {
		subscriber := n.Subscriber("")
		messages := Must(subscriber.Subscribe(context.Background(), "mail"))
		for _, ack := range acks {
			if msg := <-messages; ack {
				got = append(got, api.Event{})
				OK(t, json.Unmarshal(msg.Payload, &got[len(got)-1]))
				msg.Ack()
			} else {
				msg.Nack()
			}
		}
		OK(t, subscriber.Close())
	}
	Equal(t, got, all)
}

func TestWhatIfUsesTheDirectoryAsItWas(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("d",
		Chain(model.Node{ID: "a", Type: model.Task, Mode: model.All, Candidate: model.Rules{{GroupIDs: []string{"hr"}}}}))
	Must(n.PutUser(ctx, "ana", api.PutUser{Groups: []string{"hr"}}))
	run := n.Begin("d")
	Must(n.PutUser(ctx, "bo", api.PutUser{Groups: []string{"hr"}}))
	Equal(t, Must(n.WhatIf(ctx, "d", api.WhatIf{})), api.WhatIfReport{Checked: 1})

	file := DraftOf("d", Chain(Task("a", "cy")), false).File
	diverged := Must(n.WhatIf(ctx, "d", api.WhatIf{File: &file})).Diverged
	Equal(t, []string{diverged[0].InstanceID, diverged[0].Was[0].UserIDs[0], diverged[0].Now[0].UserIDs[0]},
		[]string{run.ID, "ana", "cy"})
}

func TestACommandOnAStreamThatTheLogHasLostIsRefusedAndNotTriedForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCluster(t, 1)
		n := c.Nodes[0]
		n.Deploy("leave", Chain(Task("first"), Task("second")))
		run := n.Begin("leave")
		c.Inject(func(call string) Fault { return map[string]Fault{"append": Lies}[call] })
		Must(n.Finish(t.Context(), run.WorkItems[0].ID, api.Finish{}))
		c.Heal()

		_, err := n.CancelInstance(t.Context(), run.ID, "")
		Contains(t, RefusalOf(t, err, api.Unavailable).Detail, "the log has lost events")
		c.Restart(0)
		Equal(t, Must(c.Nodes[0].CancelInstance(t.Context(), run.ID, "")).Status, api.StatusCancelled)
	})
}
