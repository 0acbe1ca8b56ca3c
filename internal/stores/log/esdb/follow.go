package esdb

import (
	"context"
	"fmt"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// readAhead is how many appends a subscription takes in while its handler works.
const readAhead = 64

// Follow implements [events.Log]. It returns when the subscription drops: the client never makes a new one.
func (l *Log) Follow(ctx context.Context, after events.Position, handle func([]events.Event) error) error {
	// The server would take a position past its end, and skip events in silence.
	if head, err := l.Head(ctx); err != nil {
		return err
	} else if after > head {
		return fmt.Errorf("cannot follow from position %d: the log ends at %d", after, head)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(l.open, func() { cancel(record.ErrClosed) })()

	appends := make(chan []events.Event, readAhead)
	subscribe := func(ctx context.Context, client *esdb.Client) error {
		return l.subscribe(ctx, client, l.resumeFrom(after), appends)
	}
	started := l.clients.start(func() {
		dropped := l.clients.lend(ctx, subscribe)
		cancel(named(dropped))
	})
	if !started {
		return record.ErrClosed
	}
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case batch := <-appends:
			for range len(appends) {
				batch = append(batch, <-appends...)
			}
			if err := handle(l.withheld.erase(batch)); err != nil {
				return err
			}
		}
	}
	return context.Cause(ctx)
}

// subscribe sends on whole appends, until it fails.
func (l *Log) subscribe(
	ctx context.Context, client *esdb.Client, after events.Position, appends chan<- []events.Event,
) error {
	subscription, err := client.SubscribeToAll(ctx, esdb.SubscribeToAllOptions{
		From:            at(after),
		Filter:          &esdb.SubscriptionFilter{Type: esdb.StreamFilterType, Prefixes: []string{l.names.eventStreams()}},
		MaxSearchWindow: maxPage,
	})
	if err != nil {
		return err
	}
	defer subscription.Close()
	var open []events.Event
	for {
		frame := subscription.Recv()
		if frame.SubscriptionDropped != nil {
			return fmt.Errorf("the subscription dropped: %w", frame.SubscriptionDropped.Error)
		}
		if frame.EventAppeared == nil || !l.names.owns(frame.EventAppeared.OriginalEvent()) {
			continue
		}
		e, err := l.names.decode(frame.EventAppeared.OriginalEvent())
		if err != nil {
			return err
		}
		open = append(open, e)
		if e.Last {
			select {
			case appends <- open:
				open = nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
}
