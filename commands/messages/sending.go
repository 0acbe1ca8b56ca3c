package messages

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// sending is one message on its way. An instance that refuses it does not keep it from the others.
type sending struct {
	Handler
	api.Message
	idempotency repository.Idempotency
	// starter is that of the instances which it starts.
	starter string
	// guardedFrom, if set, is the request of a send node whose message may not change what people entered in others.
	guardedFrom string

	mu        sync.Mutex
	delivered []string
	// started holds the new instances by their definition.
	started map[string]string
	// wrote means that it has reached someone who had not heard it before.
	wrote   bool
	refusal error
}

func (s *sending) send(ctx context.Context) error {
	s.delivered, s.started, s.refusal = nil, map[string]string{}, nil
	if s.InstanceID != "" {
		return s.deliver(ctx, s.InstanceID)
	}
	if s.BusinessKey != "" {
		// The second of two messages with a new key finds what the first has started.
		name := s.Caller.Tenant + "/key/" + s.BusinessKey
		if err := s.Locks.Lock(ctx, name); err != nil {
			return err
		}
		defer s.Locks.Unlock(name)
	}
	views, err := s.Views.Current(ctx, s.Caller)
	if err != nil {
		return err
	}
	receivers, err := s.receivers(ctx, views)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(executor.AtOnce)
	for _, id := range receivers {
		group.Go(func() error { return s.keepingRefusal(ctx, id, s.deliverIfRunning) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if s.BusinessKey != "" && (len(s.delivered) > 0 || s.refusal != nil) {
		return nil
	}
	triggered := func(part api.Paging) (api.Page[string], error) { return views.Catalog().Triggered(ctx, s.Name, part) }
	return paging.Each(triggered, func(id string) error { return s.keepingRefusal(ctx, id, s.trigger) })
}

// receivers are fixed before the first delivery, so that an instance which waits again does not get the message twice.
func (s *sending) receivers(ctx context.Context, views readmodels.Tenant) ([]string, error) {
	if s.BusinessKey == "" {
		return paging.All(func(part api.Paging) (api.Page[string], error) { return views.Work().Awaiting(ctx, s.Name, part) })
	}
	var ids []string
	err := views.Work().EachInstance(ctx, api.InstanceQuery{BusinessKey: s.BusinessKey}, func(found api.Instance) error {
		// One that has ended may hold the receipt for an earlier try.
		if found.EndedAt == nil || s.idempotency.Key != "" {
			ids = append(ids, found.ID)
		}
		return nil
	})
	return ids, err
}

// keepingRefusal acts on one receiver. It keeps a refusal for the answer, and passes on a failure.
func (s *sending) keepingRefusal(ctx context.Context, id string, act func(context.Context, string) error) error {
	err := act(ctx, id)
	if !repository.IsRefusal(err) {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusal = err
	return nil
}

func (s *sending) deliverIfRunning(ctx context.Context, id string) error {
	err := s.deliver(ctx, id)
	if repository.HasCode(err, api.NotFound, api.WrongState) {
		return nil
	}
	return err
}

func (s *sending) deliver(ctx context.Context, id string) error {
	plain := instance.Deliver{Name: s.Name, Variables: s.Variables, Broadcast: s.InstanceID == "" && s.BusinessKey == ""}
	var command instance.Command = plain
	if s.guardedFrom != "" {
		command = instance.DeliverGuarded{Deliver: plain, SenderRootID: s.guardedFrom}
	}
	result, err := s.Executor.ExecuteWithKey(ctx, id, command, s.idempotency)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wrote = s.wrote || len(result.Facts) > 0
	switch {
	case result.RepeatedFirst:
		s.started[result.State.DefinitionID] = id
	case result.TookEffect():
		s.delivered = append(s.delivered, id)
	}
	return nil
}
