package repository

import (
	"context"
	"errors"
	"sync"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/locks"
	"github.com/flowledger/flowledger/internal/core/access"
)

// Repository loads and changes one kind of aggregate. Only the holder of a
// stream's lock clones or replaces its cached snapshot.
type Repository[S Aggregate[S]] struct {
	store *Store
	kind  events.Kind
	fresh func(id string) S
	// isOver, if set, tells aggregates that are not worth keeping in memory.
	isOver func(S) bool
	cache  cache[events.Stream, *Snapshot[S]]
	locks  locks.Table

	mu sync.Mutex
	// sharedReads has an entry for each stream whose end is being read, with the read that is to follow.
	sharedReads map[events.Stream]*sharedRead[S]
}

func newRepository[S Aggregate[S]](store *Store, kind events.Kind, fresh func(string) S, bytes int) *Repository[S] {
	weigh := func(s *Snapshot[S]) int {
		return s.State.Weight() + 128*len(s.receipts) + 2*min(s.bytes, values.MaxBytes)
	}
	r := &Repository[S]{
		store: store, kind: kind, fresh: fresh, cache: newCache(bytes, weigh),
		sharedReads: map[events.Stream]*sharedRead[S]{},
	}
	store.forget[kind] = func(stream events.Stream) { r.cache.Invalidate(stream) }
	return r
}

// Kind is that of its streams.
func (r *Repository[S]) Kind() events.Kind { return r.kind }

func (r *Repository[S]) empty(stream events.Stream) *Snapshot[S] {
	_, _, id := stream.Parts()
	return &Snapshot[S]{State: r.fresh(id)}
}

// Read gives an aggregate with every acknowledged command in it, whichever node took that. It never waits for a lock.
// One that does not exist has the state from before its first event.
func (r *Repository[S]) Read(ctx context.Context, caller *access.Caller, id string) (*Snapshot[S], error) {
	if values.CheckID("", id) != nil {
		return &Snapshot[S]{State: r.fresh(id)}, nil
	}
	found, err := r.read(ctx, r.kind.Stream(caller.Tenant, id))
	if err != nil {
		return nil, err
	}
	caller.Seen.Raise(found.position)
	return found, nil
}

// State is Read for those who need only the state.
func (r *Repository[S]) State(ctx context.Context, caller *access.Caller, id string) (S, error) {
	found, err := r.Read(ctx, caller, id)
	if err != nil {
		var none S
		return none, err
	}
	return found.State, nil
}

func (r *Repository[S]) read(ctx context.Context, stream events.Stream) (*Snapshot[S], error) {
	if r.store.SharedLog {
		return r.readTogether(ctx, stream)
	}
	// While the lock is held, a command may be between its append and the cache, and a list may already show it.
	if !r.locks.IsHeld(string(stream)) {
		if cached, found := r.cache.GetIfPresent(stream); found {
			return cached, nil
		}
	}
	return r.refresh(ctx, stream)
}

// Recall is State without the round trip to a shared log, for the kinds in canRecall: the feed tells of every
// change to them. It holds what this node has written and the position that the caller carries, and may lack what
// another node wrote a moment ago.
func (r *Repository[S]) Recall(ctx context.Context, caller *access.Caller, id string) (S, error) {
	if s := r.store; s.SharedLog && s.Feed.Failure() == nil && s.Feed.Head() >= caller.Carried {
		stream := r.kind.Stream(caller.Tenant, id)
		changes := s.changesOf(stream).Load()
		if cached, found := r.cache.GetIfPresent(stream); found && cached.checked == changes {
			return cached.State, nil
		}
	}
	return r.State(ctx, caller, id)
}

// ReadUntil gives an aggregate as it was before the first event that is past.
func (r *Repository[S]) ReadUntil(
	ctx context.Context, caller *access.Caller, id string, isPast func(*events.Event) bool,
) (*Snapshot[S], error) {
	stream := r.kind.Stream(caller.Tenant, id)
	then, errReached := r.empty(stream), errors.New("reached")
	err := r.store.Replay(ctx, stream, 0, func(e *events.Event) error {
		if isPast(e) {
			return errReached
		}
		return then.apply(e)
	})
	if err != nil && !errors.Is(err, errReached) {
		return nil, err
	}
	return then, nil
}

// refresh reads what the cache lacks.
func (r *Repository[S]) refresh(ctx context.Context, stream events.Stream) (*Snapshot[S], error) {
	changes := r.store.changesOf(stream).Load()
	if cached, found := r.cache.GetIfPresent(stream); found {
		more, err := r.store.ReadStream(ctx, stream, cached.tail.Length, 1)
		if err != nil {
			return nil, err
		}
		if len(more) == 0 && (cached.checked == changes || !canRecall(r.kind)) {
			return cached, nil
		}
	}
	if !r.locks.TryLock(string(stream)) {
		return r.catchUp(ctx, stream, r.empty(stream))
	}
	defer r.locks.Unlock(string(stream))
	found, err := r.load(ctx, stream)
	if err != nil {
		return nil, err
	}
	current := *found
	current.checked = changes
	r.keep(stream, &current)
	return found, nil
}

// load brings the cached snapshot up to date, for the holder of the stream's lock.
func (r *Repository[S]) load(ctx context.Context, stream events.Stream) (*Snapshot[S], error) {
	cached, found := r.cache.GetIfPresent(stream)
	if !found {
		cached = r.empty(stream)
	}
	current, err := r.catchUp(ctx, stream, cached)
	if err != nil {
		return nil, err
	}
	r.keep(stream, current)
	return current, nil
}

func (r *Repository[S]) keep(stream events.Stream, s *Snapshot[S]) {
	if r.isOver != nil && (s.tail.Length == 0 || r.isOver(s.State) && s.tail.Length < pageEvents) {
		r.cache.Invalidate(stream)
	} else {
		r.cache.Set(stream, s)
	}
}

// catchUp gives a snapshot with the stream's later events, and leaves its argument as it is.
func (r *Repository[S]) catchUp(ctx context.Context, stream events.Stream, from *Snapshot[S]) (*Snapshot[S], error) {
	current := from
	err := r.store.Replay(ctx, stream, from.tail.Length, func(e *events.Event) error {
		if current == from {
			current = new(*from)
			current.State = from.State.Clone()
		}
		return current.apply(e)
	})
	return current, err
}
