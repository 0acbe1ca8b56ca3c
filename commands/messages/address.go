package messages

import (
	"context"
	"encoding/json"
	"time"

	"github.com/flowledger/flowledger/aggregates/addressees"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// address finds whom the message is for. They are fixed before the first delivery, so that an instance which waits
// again does not get it twice.
func (s *sending) address(ctx context.Context) (events.Addressees, error) {
	var to events.Addressees
	views, err := s.Views.Current(ctx, s.Caller)
	if err != nil {
		return to, err
	}
	if s.BusinessKey != "" {
		to.Instances, err = s.withKey(ctx, views)
	} else {
		to.Instances, err = paging.All(func(part api.Paging) (api.Page[string], error) {
			return views.Work().Awaiting(ctx, s.Name, part)
		})
	}
	if err != nil {
		return to, err
	}
	to.Definitions, err = paging.All(func(part api.Paging) (api.Page[string], error) {
		return views.Catalog().Triggered(ctx, s.Name, part)
	})
	return to, err
}

// withKey finds the unfinished instances that have the business key. If there is none, one that has ended may hold
// the receipt for a try under 0.1.0, which kept no record of whom a message was for. The index is asked for those only
// if it can answer at once.
func (s *sending) withKey(ctx context.Context, views readmodels.Tenant) ([]string, error) {
	ids, err := paging.All(func(part api.Paging) (api.Page[string], error) {
		return views.Work().WithKey(ctx, s.BusinessKey, part)
	})
	past := s.Views.At(s.Caller.Tenant, 0).Index(instance.Caller{Admin: true})
	if err != nil || len(ids) > 0 || s.idempotency.Key == "" || !past.Source.Projector.Progress().CaughtUp() {
		return ids, err
	}
	ended, _ := past.Instances(ctx, api.InstanceQuery{BusinessKey: s.BusinessKey})
	for _, found := range ended.Items {
		ids = append(ids, found.ID)
	}
	return ids, nil
}

// remember records whom a message with an idempotency key is for, unless an earlier try has, and gives those on
// record. Each receiver remembers the key too, but one that begins to wait later cannot.
func (s *sending) remember(ctx context.Context, now events.Addressees) (events.Addressees, error) {
	record := func(*addressees.State, time.Time) ([]events.Fact, *addressees.State, error) {
		data, err := json.Marshal(now)
		if err != nil {
			return nil, nil, err
		}
		file := repository.File{Data: data}
		addressed := &events.MessageAddressed{Name: s.Name, Addressees: file.ID()}
		return []events.Fact{addressed}, nil, s.Store.SaveFiles(ctx, s.Caller, file)
	}
	id := instance.DerivedID(instance.ByKey, s.Caller.ID, s.idempotency.Key)
	// A cached state that lacks another node's record would cost a file that nothing names.
	if _, err := s.Store.Addressees.Read(ctx, s.Caller, id); err != nil {
		return now, err
	}
	change := repository.Change[*addressees.State]{ID: id, Idempotency: s.idempotency, Decide: record}
	result, err := s.Store.Addressees.Execute(ctx, s.Caller, change)
	if err != nil || !result.Repeated {
		return now, err
	}
	var first events.Addressees
	if result.State.Addressed == nil {
		return first, nil
	}
	data, err := s.Store.ReadFile(ctx, s.Caller.Tenant, result.State.Addressed.Addressees)
	if err != nil {
		return first, err
	}
	if err := json.Unmarshal(data, &first); err != nil || s.BusinessKey == "" {
		return first, err
	}
	// An instance that the first try started or reached by a trigger must be found, or another would be started.
	triggered, err := s.triggeredByKey(ctx, first.Definitions)
	if err != nil {
		return first, err
	}
	heard, err := s.haveHeard(ctx, triggered)
	first.Instances = values.Union(first.Instances, heard)
	return first, err
}

// haveHeard gives those of some instances that hold the receipt for the message.
func (s *sending) haveHeard(ctx context.Context, ids []string) (heard []string, err error) {
	for _, id := range ids {
		found, err := s.Store.Instances.Read(ctx, s.Caller, id)
		if err != nil {
			return nil, err
		}
		if repeats, _, _ := found.Repeats(s.Caller.ID, s.idempotency); repeats {
			heard = append(heard, id)
		}
	}
	return heard, nil
}
