package engine

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/base/signal"
	"github.com/flowledger/flowledger/projections"
)

// Subscriber offers a tenant's events to Watermill: in order, one at a time, at
// least once. A message's UUID is the event's id, its payload an [api.Event] as
// JSON, and its metadata hold "type", "stream" and "position".
//
// The topic is a name of your choice. Each starts at the beginning of the log,
// and goes on after the last acknowledged event when it is subscribed to again,
// also after a restart. Subscribe to a name on one node only.
func (e *Engine) Subscriber(tenant string) message.Subscriber {
	life, end := context.WithCancel(e.life)
	return &eventSubscriber{engine: e, tenant: tenant, life: life, end: end}
}

type eventSubscriber struct {
	engine  *Engine
	tenant  string
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup
}

func (s *eventSubscriber) Subscribe(ctx context.Context, topic string) (<-chan *message.Message, error) {
	if s.life.Err() != nil {
		return nil, errors.New("flowledger: the subscriber or its engine is closed")
	}
	service, log, name := s.engine.Admin(s.tenant), s.engine.core.Log, "program/"+s.tenant+"/"+topic
	if _, err := service.Me(ctx); err != nil {
		return nil, err
	}
	after, err := log.Checkpoint(ctx, name)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	unlink := context.AfterFunc(s.life, cancel)
	messages := make(chan *message.Message)
	s.running.Add(1)
	s.engine.running.Go(func() {
		defer s.running.Done()
		defer close(messages)
		defer unlink()
		defer cancel()
		var backoff signal.Backoff
		for again := true; again; again = backoff.Wait(ctx, time.Second) {
			// Whatever fails, a nack included, is tried again from the last acknowledged event.
			_ = service.FollowEvents(ctx, api.EventQuery{After: projections.FormatPosition(after)}, func(event api.Event) error {
				if err := deliver(ctx, messages, event); err != nil {
					return err
				}
				backoff.Reset()
				after, _ = projections.ParsePosition(event.Position)
				return log.SaveCheckpoint(context.WithoutCancel(ctx), name, after)
			})
		}
	})
	return messages, nil
}

func deliver(ctx context.Context, messages chan<- *message.Message, event api.Event) error {
	payload, err := json.Marshal(event)
	if err != nil {
		return err
	}
	msg := message.NewMessage(event.ID, payload)
	msg.Metadata = message.Metadata{"type": event.Type, "stream": event.Stream, "position": event.Position}
	msg.SetContext(ctx)
	select {
	case messages <- msg:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-msg.Acked():
	case <-msg.Nacked():
	case <-ctx.Done():
	}
	// An ack counts even if the subscription has ended since.
	select {
	case <-msg.Acked():
		return nil
	default:
		return errors.New("the event was not acknowledged")
	}
}

func (s *eventSubscriber) Close() error {
	s.end()
	s.running.Wait()
	return nil
}
