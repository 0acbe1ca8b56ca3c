// Package subscribers does what follows from events and from the clock, a file for each subscriber. They are Watermill
// handlers that send ordinary commands, at least once and in no fixed order. Each command looks at the state before it
// acts, so every node runs every subscriber, with no lease.
//
// It is part of the engine's insides: the promise to programs does not cover it.
package subscribers

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/message/router/middleware"

	"github.com/flowledger/flowledger/commands"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
)

// Someone waits for a child or a message, and nobody for the rest.
const brisk, calm = 2 * time.Millisecond, 50 * time.Millisecond

// callsName is that of a subscriber which every release has had.
const callsName = "calls"

// list gives the subscribers to events. A name is that of a checkpoint, and stands in parked work, so it never changes.
func list(areas *commands.Areas) []subscriber {
	return []subscriber{
		{name: callsName, pace: brisk, rule: calls},
		{name: "deletes", pace: calm, rule: deletes, skip: newLiveVersions(areas.Store).skip},
		{name: "files", pace: calm, rule: files, isNewer: true},
		{name: "repins", pace: calm, rule: repins},
		{name: "runs", pace: brisk, rule: runs, isNewer: true},
		{name: "unreadable", pace: calm, rule: unreadable, isNewer: true},
	}
}

// All is every subscriber of a node.
type All struct {
	areas         *commands.Areas
	subscribers   []subscriber
	subscriptions []*feed.Subscription
	scheduler     *scheduler
	eraser        *eraser
	sweeper       *sweeper
	// followers run the two of them, which take whole batches and are no handlers.
	followers []func(context.Context)
}

// AddTo makes the subscribers handlers of a router. Ready says why the node's stores cannot be used, or gives nil.
func AddTo(
	ctx context.Context, router *message.Router, areas *commands.Areas, ready func(context.Context) error,
) (*All, error) {
	all := &All{areas: areas, subscribers: list(areas), scheduler: newScheduler(areas.Store, areas.Views)}
	pipeline := &pipeline{router: router, areas: areas, outage: outage{ready: ready}}
	if err := pipeline.add(timersName, feed.NewSource(all.scheduler.run), all.fire); err != nil {
		return nil, err
	}
	for _, s := range all.subscribers {
		begin, err := all.beginOf(ctx, s)
		if err != nil {
			return nil, err
		}
		subscription := areas.Store.Feed.Subscribe(feed.Terms{
			Progress: feed.NewProgress(feed.Subscriber, s.name, s.pace), Wants: s.wants,
			Window: window, Backlog: backlog, Begin: begin, Grace: feed.Grace,
		})
		all.subscriptions = append(all.subscriptions, subscription)
		handle := func(msg *message.Message) error { return s.handle(areas, msg) }
		if err := pipeline.add(s.name, feed.NewSource(subscription.Run), handle); err != nil {
			return nil, err
		}
	}
	return all, all.addErasing(ctx)
}

func (a *All) addErasing(ctx context.Context) error {
	begin, err := a.beginOf(ctx, subscriber{name: erasuresName, isNewer: true})
	// Whoever waits for an erasure cuts the pace short.
	a.eraser = &eraser{
		areas:    a.areas,
		begin:    begin,
		progress: feed.NewProgress(feed.Subscriber, erasuresName, time.Second),
	}
	a.sweeper = &sweeper{areas: a.areas, progress: feed.NewProgress(feed.Subscriber, retentionName, 5*calm)}
	a.areas.AwaitErasures = a.eraser.progress.Await
	a.followers = append(a.followers, a.areas.Store.Feed.Watch(a.eraser), a.areas.Store.Feed.Watch(a.sweeper))
	return err
}

// Run works beside the router until the context ends.
func (a *All) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, follow := range a.followers {
		running.Go(func() { follow(ctx) })
	}
	running.Wait()
	a.sweeper.disarm()
}

// Erased counts the instances whose erasure this node has carried out.
func (a *All) Erased() uint64 { return a.eraser.erased.Load() }

// beginOf is where a subscriber begins if it has no checkpoint. One that is newer than the first release begins where
// the release before it stopped, so that it does not act on years of history; on a new or restored log that is the
// beginning. The place is saved at once, since the others' checkpoints then move on.
func (a *All) beginOf(ctx context.Context, s subscriber) (events.Position, error) {
	if !s.isNewer {
		return 0, nil
	}
	// It is saved plus one, which tells the beginning from nothing.
	log, name := a.areas.Store.Log, s.name+"/begin"
	saved, err := log.Checkpoint(ctx, name)
	if err != nil {
		return 0, err
	}
	if saved > 0 {
		return saved - 1, nil
	}
	stopped, err := log.Checkpoint(ctx, callsName)
	if err != nil {
		return 0, err
	}
	return stopped, log.SaveCheckpoint(ctx, name, stopped+1)
}

// Redo tries parked work once more, now, through the handler that failed at it.
func (a *All) Redo(ctx context.Context, tenant string, work events.Work, vouched bool) error {
	msg, handle, err := a.messageOf(ctx, tenant, work)
	if err != nil {
		return err
	}
	msg.Metadata.Set(redoKey, "true")
	msg.Metadata.Set(vouchedKey, strconv.FormatBool(vouched))
	msg.SetContext(ctx)
	_, err = middleware.Recoverer(func(msg *message.Message) ([]*message.Message, error) { return nil, handle(msg) })(msg)
	return err
}

func (a *All) messageOf(
	ctx context.Context, tenant string, work events.Work,
) (*message.Message, message.NoPublishHandlerFunc, error) {
	if work.Due != nil {
		msg, err := dueMessage(tenant, *work.Due)
		return msg, a.fire, err
	}
	i := slices.IndexFunc(a.subscribers, func(s subscriber) bool { return s.name == work.Subscriber })
	if i < 0 {
		return nil, nil, fmt.Errorf("this release has no subscriber %q", work.Subscriber)
	}
	found, err := a.areas.Store.ReadStream(ctx, work.Event.Stream, work.Event.Revision, 1)
	if err != nil {
		return nil, nil, err
	}
	if len(found) == 0 {
		return nil, nil, fmt.Errorf("stream %q has no event %d", work.Event.Stream, work.Event.Revision)
	}
	msg, err := feed.NewMessage(&found[0])
	return msg, func(msg *message.Message) error { return a.subscribers[i].handle(a.areas, msg) }, err
}

// Settle returns once nothing more follows from the log and the clock as they are.
func (a *All) Settle(ctx context.Context) error {
	for settled := events.Position(math.MaxUint64); ; {
		head, err := a.areas.Store.Log.Head(ctx)
		if err != nil || head == settled {
			return err
		}
		for _, subscription := range a.subscriptions {
			if err := subscription.Settle(ctx, head); err != nil {
				return err
			}
		}
		if err := a.scheduler.settle(ctx, head); err != nil {
			return err
		}
		if err := a.sweeper.settle(ctx, head); err != nil {
			return err
		}
		if err := a.eraser.progress.Await(ctx, head); err != nil {
			return err
		}
		settled = head
	}
}
