package commands

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/signal"
)

// change is one command on one aggregate.
type change[S any] struct {
	id string
	// isNew spares reading a stream whose id has just been made up.
	isNew bool
	once  idempotency
	// decide gives facts, and the state after them if it has that at hand. It may be called again after a conflict.
	decide func(state S, now time.Time) ([]events.Fact, S, error)
}

// result is an aggregate after a command.
type result[S any] struct {
	*snapshot[S]
	// facts are what the command wrote, and repeated means that it had written them before.
	facts    []events.Fact
	repeated bool
	// created means that the repeated command was the aggregate's first.
	created bool
	// lastID is the id of the last event written.
	lastID uuid.UUID
}

// idempotency is a command's key and a digest of what it asks.
type idempotency struct{ key, request string }

// once reads the idempotency key that a context carries.
func once[T any](ctx context.Context, command string, request T) (idempotency, error) {
	key := api.IdempotencyKey(ctx)
	if key == "" {
		return idempotency{}, nil
	}
	if err := checkText("the idempotency key", key, maxNameBytes); err != nil {
		return idempotency{}, err
	}
	body, err := json.Marshal(request)
	digest := sha256.Sum256(append(body, command...))
	return idempotency{key, hex.EncodeToString(digest[:16])}, err
}

// execute runs a command in its stream's turn. A conflict with another node is settled by deciding again.
func (r *repository[S]) execute(ctx context.Context, s *Session, c change[S]) (result[S], error) {
	if values.CheckID("", c.id) != nil {
		_, _, err := c.decide(r.fresh(c.id), r.engine.now())
		return result[S]{}, cmp.Or(err, values.CheckID("the id", c.id))
	}
	stream := r.kind.Stream(s.tenant, c.id)
	if err := r.turns.lock(ctx, string(stream)); err != nil {
		return result[S]{}, err
	}
	defer r.turns.unlock(string(stream))

	var known *snapshot[S]
	if c.isNew {
		known = r.empty(stream)
	} else {
		known, _ = r.cache.GetIfPresent(stream)
	}
	// Cached state is good enough to try an append, which the log checks, but not for any other answer.
	for current, conflicts := c.isNew || !r.engine.SharedLog, 0; ; {
		if known == nil {
			var err error
			known, err = r.load(ctx, stream)
			if err != nil {
				return result[S]{}, err
			}
			current = true
		}
		done, err := r.attempt(ctx, s, stream, known, c)
		if errors.Is(err, events.ErrConflict) {
			conflicts++
			if conflicts > 2 {
				time.Sleep(rand.N(time.Duration(min(conflicts, 20)) * time.Millisecond))
			}
		} else if current || len(done.facts) > 0 || errors.Is(err, api.Unavailable) {
			s.position.raise(done.position)
			return done, err
		}
		known = nil
	}
}

func (r *repository[S]) attempt(
	ctx context.Context, s *Session, stream events.Stream, known *snapshot[S], c change[S],
) (result[S], error) {
	unchanged := result[S]{snapshot: known}
	if c.once.key != "" {
		if i := slices.IndexFunc(known.receipts,
			func(r receipt) bool { return r.key == c.once.key && r.actor == s.caller.ID }); i >= 0 {
			unchanged.repeated = known.receipts[i].request == c.once.request
			if !unchanged.repeated {
				return unchanged, api.InvalidRequest.Errorf(
					"the idempotency key %q was used for another request; use a new key for each", c.once.key)
			}
			unchanged.created = known.receipts[i].first
			return unchanged, nil
		}
	}
	// A stream's times never run backwards, whatever the nodes' clocks say.
	now := r.engine.now()
	if now.Before(known.at) {
		now = known.at
	}
	facts, state, err := c.decide(known.state, now)
	if err != nil || len(facts) == 0 {
		return unchanged, err
	}
	batch, err := events.Chain(stream, known.tail,
		events.Stamp{
			At: now, Actor: s.caller.ID, Via: s.caller.Via, Causation: s.causation, Key: c.once.key,
			Request: c.once.request,
		},
		facts)
	if err != nil {
		return unchanged, err
	}
	position, err := r.engine.append(ctx, batch)
	if err != nil {
		if errors.Is(err, api.Unavailable) {
			r.cache.Invalidate(stream)
		}
		return unchanged, err
	}
	next := new(*known)
	var none S
	next.state = state
	if state == none {
		next.state = known.state.Clone()
		for _, fact := range facts {
			next.state.Apply(fact, now, s.caller.ID)
		}
	}
	for i := range batch {
		next.advance(&batch[i])
	}
	next.position = position
	r.keep(stream, next)
	return result[S]{snapshot: next, facts: facts, lastID: batch[len(batch)-1].ID}, nil
}

// append writes a batch, even if its caller has gone. It settles an unknown outcome by sending the same events again.
func (e *Engine) append(ctx context.Context, batch []events.Event) (events.Position, error) {
	const attempts, patience = 3, 10 * time.Second
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	ctx = context.WithoutCancel(ctx)
	if e.SharedLog {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	var backoff signal.Backoff
	for attempt := 1; ; attempt++ {
		position, err := e.Log.Append(ctx, batch)
		switch {
		case err == nil:
			e.written.raise(position)
			return position, nil
		case errors.Is(err, events.ErrConflict):
			return 0, err
		case errors.Is(err, events.ErrTooLarge):
			return 0, api.TooLarge.Errorf("the command would write %d KiB at once, and the limit is %d KiB",
				events.Size(batch)>>10, events.MaxAppendBytes>>10)
		case attempt == attempts || !backoff.Wait(ctx, time.Second):
			return 0, api.Unavailable.Errorf(
				"the log did not confirm the command, which may or may not have taken effect: %v", err)
		}
	}
}
