package messages

import (
	"context"
	"errors"
	"sort"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/model"
)

// trigger starts an instance of a definition that the message triggers.
func (s *sending) trigger(ctx context.Context, definitionID string) error {
	switch {
	case s.started[definitionID] != "":
		return nil
	case s.BusinessKey != "":
		return s.triggerWithKey(ctx, definitionID)
	case s.idempotency.Key != "":
		return s.start(ctx, definitionID, instance.DerivedID(instance.ByKey, s.Caller.ID, s.idempotency.Key, definitionID))
	}
	return s.start(ctx, definitionID, repository.NewID())
}

// triggerWithKey numbers the instances that a business key starts. Two nodes that
// find no instance for it therefore try the same id, and the loser delivers to it.
func (s *sending) triggerWithKey(ctx context.Context, definitionID string) error {
	idAt := s.series(definitionID)
	first, err := s.firstUnused(ctx, idAt)
	if err != nil {
		return err
	}
	for n := first; ; n++ {
		if n > 0 {
			before := len(s.delivered)
			err := s.deliverIfRunning(ctx, idAt(n-1))
			if err != nil || len(s.delivered) > before || s.started[definitionID] != "" {
				return err
			}
		}
		if err := s.start(ctx, definitionID, idAt(n)); !errors.Is(err, api.AlreadyExists) {
			return err
		}
	}
}

func (s *sending) series(definitionID string) func(int) string {
	return func(n int) string {
		return instance.DerivedID(instance.ByKey, "business", definitionID, s.BusinessKey, strconv.Itoa(n))
	}
}

// triggeredByKey gives every instance of some definitions that the business key has started.
func (s *sending) triggeredByKey(ctx context.Context, definitionIDs []string) (ids []string, err error) {
	for _, definitionID := range definitionIDs {
		idAt := s.series(definitionID)
		used, err := s.firstUnused(ctx, idAt)
		if err != nil {
			return nil, err
		}
		for n := range used {
			ids = append(ids, idAt(n))
		}
	}
	return ids, nil
}

// firstUnused finds, in few reads, how many of a series of instance ids have been taken, in their order.
func (s *sending) firstUnused(ctx context.Context, idAt func(int) string) (int, error) {
	var failure error
	unused := func(n int) bool {
		found, err := s.Store.ReadStream(ctx, events.KindInstance.Stream(s.Caller.Tenant, idAt(n)), 0, 1)
		if err != nil {
			failure = err
		}
		return len(found) == 0
	}
	bound := 0
	for !unused(bound) {
		bound = 2*bound + 1
	}
	n := sort.Search(bound, unused)
	return n, failure
}

func (s *sending) start(ctx context.Context, definitionID, id string) error {
	result, err := s.Executor.StartTriggered(ctx, executor.TriggeredStart{
		ID: id, Idempotency: s.idempotency,
		Origin: events.Origin{
			DefinitionID: definitionID, BusinessKey: s.BusinessKey, Starter: s.starter, Variables: s.Variables,
		},
		Matches: func(trigger model.Trigger) bool { return trigger.Message == s.Name },
	})
	if result.TookEffect() {
		s.started[definitionID] = id
	}
	return err
}
