package messages

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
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
	// remembered means that whom it is for is put on record, or taken from there, and to is whom it was for.
	remembered bool
	to         events.Addressees

	mu        sync.Mutex
	delivered []string
	// started holds the new instances by their definition.
	started map[string]string
	refusal error
}

func (s *sending) send(ctx context.Context) error {
	s.started = map[string]string{}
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
	to, err := s.address(ctx)
	if err == nil && s.remembered {
		to, err = s.remember(ctx, to)
	}
	if err != nil {
		return err
	}
	s.to = to
	var group errgroup.Group
	group.SetLimit(executor.AtOnce)
	for _, id := range to.Instances {
		group.Go(func() error { return s.keepingRefusal(ctx, id, s.deliverIfRunning) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if s.BusinessKey != "" && (len(s.delivered)+len(s.started) > 0 || s.refusal != nil) {
		return nil
	}
	for _, id := range to.Definitions {
		if err := s.keepingRefusal(ctx, id, s.trigger); err != nil {
			return err
		}
	}
	return nil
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
	switch {
	case result.RepeatedFirst:
		s.started[result.State.DefinitionID] = id
	case result.TookEffect():
		s.delivered = append(s.delivered, id)
	}
	return nil
}
