package engine

import (
	"context"
	"errors"
	"sync"

	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
)

// Subscriber offers a tenant's events to a program, by the subscription that the engine's own subscribers use.
func (e *Engine) Subscriber(tenant string) message.Subscriber {
	life, end := context.WithCancel(e.store.Life)
	return &programSubscriber{engine: e, tenant: tenant, life: life, end: end}
}

type programSubscriber struct {
	engine *Engine
	// tenant is as the program wrote it, which is how its checkpoints are named.
	tenant  string
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup
}

func (s *programSubscriber) Subscribe(ctx context.Context, topic string) (<-chan *message.Message, error) {
	if s.life.Err() != nil {
		return nil, errors.New("flowledger: the subscriber or its engine is closed")
	}
	caller := s.engine.authenticator.Root(s.tenant)
	if caller.Refusal != nil {
		return nil, caller.Refusal
	}
	progress := feed.NewProgress(feed.Subscriber, "program/"+s.tenant+"/"+topic, 0)
	progress.Tenant = caller.Tenant
	subscription := s.engine.store.Feed.Subscribe(feed.Terms{
		Progress: progress, Window: 1,
		Wants: func(_ context.Context, e *events.Event) bool { return e.Stream.Tenant() == caller.Tenant },
	})
	messages := make(chan *message.Message)
	s.running.Add(1)
	s.engine.running.Go(func() {
		defer s.running.Done()
		defer close(messages)
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.life, cancel)()
		subscription.Run(ctx, messages)
	})
	return messages, nil
}

func (s *programSubscriber) Close() error {
	s.end()
	s.running.Wait()
	return nil
}
