package repository

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
)

// Decide gives facts, and the state after them if it has that at hand. It may be called again after a conflict.
type Decide[S any] func(state S, now time.Time) ([]events.Fact, S, error)

// Change is one command on one aggregate.
type Change[S any] struct {
	ID string
	// IsNew spares reading a stream whose id has just been made up.
	IsNew       bool
	Idempotency Idempotency
	Decide      Decide[S]
}

// Result is an aggregate after a command. After a refusal it is the aggregate that refused.
type Result[S Aggregate[S]] struct {
	*Snapshot[S]
	// Facts are what the command wrote, and LastID is the id of the last of them.
	Facts  []events.Fact
	LastID uuid.UUID
	// Repeated means that the command had been carried out before, and RepeatedFirst that it was the aggregate's first.
	Repeated, RepeatedFirst bool
}

// TookEffect reports whether the command wrote something, now or when it was first sent.
func (r Result[S]) TookEffect() bool { return len(r.Facts) > 0 || r.Repeated }

// Record is Execute for a rule that needs nothing but the state.
func (r *Repository[S]) Record(
	ctx context.Context, caller *access.Caller, id string, rule func(S) ([]events.Fact, error),
) (Result[S], error) {
	decide := func(state S, _ time.Time) (facts []events.Fact, none S, err error) {
		facts, err = rule(state)
		return facts, none, err
	}
	return r.Execute(ctx, caller, Change[S]{ID: id, Decide: decide})
}

// Execute decides under the stream's lock, and appends the facts. A conflict with another node is settled by deciding
// again.
func (r *Repository[S]) Execute(ctx context.Context, caller *access.Caller, change Change[S]) (Result[S], error) {
	if badID := values.CheckID("the id", change.ID); badID != nil {
		// Most commands have a better refusal for something that does not exist.
		if _, _, err := change.Decide(r.fresh(change.ID), r.store.Now()); err != nil {
			return Result[S]{}, err
		}
		return Result[S]{}, badID
	}
	stream := r.kind.Stream(caller.Tenant, change.ID)
	if err := r.locks.Lock(ctx, string(stream)); err != nil {
		return Result[S]{}, err
	}
	defer r.locks.Unlock(string(stream))

	known, cached := r.cache.GetIfPresent(stream)
	if change.IsNew {
		known, cached = r.empty(stream), true
	}
	if cached {
		result, err := r.decideAndAppend(ctx, caller, stream, known, change)
		// On a shared log, cached state is good enough to try an append, which the log checks, but for no other answer.
		reliable := change.IsNew || !r.store.SharedLog || len(result.Facts) > 0 || errors.Is(err, api.Unavailable)
		if reliable && !errors.Is(err, events.ErrConflict) {
			return result, err
		}
	}
	for conflicts := 0; ; conflicts++ {
		current, err := r.load(ctx, stream)
		if err != nil {
			return Result[S]{}, err
		}
		result, err := r.decideAndAppend(ctx, caller, stream, current, change)
		if !errors.Is(err, events.ErrConflict) {
			return result, err
		}
		if conflicts == 0 {
			continue
		}
		if err := r.store.checkHolds(ctx, stream, current.tail.Length); err != nil {
			return Result[S]{}, err
		}
		// This only keeps nodes that meet again and again from staying in step.
		time.Sleep(rand.N(time.Duration(min(conflicts+1, 20)) * time.Millisecond))
	}
}

func (r *Repository[S]) decideAndAppend(
	ctx context.Context, caller *access.Caller, stream events.Stream, known *Snapshot[S], change Change[S],
) (Result[S], error) {
	caller.Seen.Raise(known.position)
	unchanged := Result[S]{Snapshot: known}
	repeats, wasFirst, err := known.Repeats(caller.ID, change.Idempotency)
	if err != nil {
		return unchanged, err
	}
	if repeats {
		return Result[S]{Snapshot: known, Repeated: true, RepeatedFirst: wasFirst}, nil
	}
	// A stream's times never run backwards, whatever the nodes' clocks say.
	now := r.store.Now()
	if now.Before(known.At) {
		now = known.At
	}
	facts, state, err := change.Decide(known.State, now)
	if err != nil || len(facts) == 0 {
		return unchanged, err
	}
	stamp := stampOf(caller, now)
	stamp.Key, stamp.Request = change.Idempotency.storedKey(caller.ID), change.Idempotency.Digest
	batch, err := events.Chain(stream, known.tail, stamp, facts)
	if err != nil {
		return unchanged, err
	}
	position, err := r.store.append(ctx, batch)
	if errors.Is(err, api.Unavailable) && !r.store.SharedLog {
		// It may have been written, and only on a shared log is the cache checked before it is believed.
		r.cache.Invalidate(stream)
	}
	if err != nil {
		return unchanged, err
	}
	next, err := known.after(batch, state)
	if err != nil {
		r.cache.Invalidate(stream)
		return unchanged, err
	}
	next.position = position
	caller.Seen.Raise(position)
	r.keep(stream, next)
	return Result[S]{Snapshot: next, Facts: facts, LastID: batch[len(batch)-1].ID}, nil
}

func stampOf(caller *access.Caller, now time.Time) events.Stamp {
	return events.Stamp{At: now, Actor: caller.ID, Via: caller.Via, Causation: caller.Causation}
}

// after is the snapshot that follows an append. Unless the state after it is given, the events are applied.
func (s *Snapshot[S]) after(batch []events.Event, state S) (*Snapshot[S], error) {
	next := new(*s)
	var none S
	if state != none {
		next.State = state
		for i := range batch {
			next.advance(&batch[i])
		}
		return next, nil
	}
	next.State = s.State.Clone()
	for i := range batch {
		if err := next.apply(&batch[i]); err != nil {
			return nil, err
		}
	}
	return next, nil
}
