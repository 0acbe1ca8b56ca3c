package messages

import (
	"context"
	"encoding/json"
	"time"

	"github.com/flowledger/flowledger/aggregates/delivery"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// sendOnce sends a message that has an idempotency key and is for no one instance. Each receiver remembers the key,
// but those who begin to wait later cannot, so the answer is recorded, and a repeat is given that.
func (s *sending) sendOnce(ctx context.Context) (api.Delivery, error) {
	id := instance.DerivedID(instance.ByKey, s.Caller.ID, s.idempotency.Key)
	var answer api.Delivery
	decide := func(*delivery.State, time.Time) ([]events.Fact, *delivery.State, error) {
		var err error
		answer, err = s.sendAndAnswer(ctx)
		if err != nil {
			return nil, nil, err
		}
		if !s.wrote && len(answer.Delivered)+len(answer.Started) > 0 {
			return nil, nil, nil // All had heard it, so it is a repeat, and a repeat writes nothing.
		}
		data, err := json.Marshal(events.Receivers{Delivered: answer.Delivered, Started: answer.Started})
		if err != nil {
			return nil, nil, err
		}
		receivers := repository.File{Data: data}
		if err := s.Store.SaveFiles(ctx, s.Caller, receivers); err != nil {
			return nil, nil, err
		}
		return []events.Fact{&events.MessageDelivered{Name: s.Name, Receivers: receivers.ID()}}, nil, nil
	}
	// Deciding delivers, so it must not be tried on a cached state that lacks another node's record.
	if _, err := s.Store.Deliveries.Read(ctx, s.Caller, id); err != nil {
		return api.Delivery{}, err
	}
	change := repository.Change[*delivery.State]{ID: id, Idempotency: s.idempotency, Decide: decide}
	result, err := s.Store.Deliveries.Execute(ctx, s.Caller, change)
	if err != nil || !result.Repeated {
		return answer, err
	}
	data, err := s.Store.ReadFile(ctx, s.Caller.Tenant, result.State.Delivered.Receivers)
	if err != nil {
		return api.Delivery{}, err
	}
	var receivers events.Receivers
	err = json.Unmarshal(data, &receivers)
	return api.Delivery{Delivered: receivers.Delivered, Started: receivers.Started}, err
}
