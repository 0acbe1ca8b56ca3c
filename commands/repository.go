package commands

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// aggregate is state that comes only from events.
type aggregate[S any] interface {
	comparable
	Clone() S
	Apply(fact events.Fact, at time.Time, actor string) error
	Weight() int
}

// snapshot is an aggregate as of one revision. Once others can see it, it never changes.
type snapshot[S any] struct {
	state    S
	tail     events.Tail
	position events.Position
	at       time.Time
	// receipts only grow, and are shared like the state's history.
	receipts []receipt
	// bytes is the size of its events' data.
	bytes int
	// checked is the count of changes to people at which it was last known to be current.
	checked uint64
}

// receipt remembers a command that came with an idempotency key.
type receipt struct {
	actor, key, request string
	first               bool
}

func (s *snapshot[S]) revision() int { return s.tail.Length - 1 }

func (s *snapshot[S]) advance(e *events.Event) {
	first := e.Revision == 0
	s.tail, s.position, s.at, s.bytes = events.Tail{
		Length: e.Revision + 1, Hash: e.Hash,
	}, e.Position, e.At, s.bytes+len(e.Data)
	if e.Key != "" {
		s.receipts = append(s.receipts, receipt{e.Actor, e.Key, e.Request, first})
	}
}

// repository loads and changes one kind of aggregate. Only the holder of a
// stream's turn clones or replaces its cached snapshot.
type repository[S aggregate[S]] struct {
	engine *Engine
	kind   events.Kind
	fresh  func(id string) S
	// done, if set, tells aggregates that are not worth keeping in memory.
	done  func(S) bool
	cache cache[events.Stream, *snapshot[S]]
	turns locks

	mu sync.Mutex
	// checks has an entry for each stream whose tail is being read, with the check that is to follow.
	checks map[events.Stream]*check[S]
}

func newRepository[S aggregate[S]](e *Engine, kind events.Kind, fresh func(string) S, bytes int) *repository[S] {
	weigh := func(s *snapshot[S]) int {
		return s.state.Weight() + 128*len(s.receipts) + 2*min(s.bytes, values.MaxBytes)
	}
	return &repository[S]{
		engine: e, kind: kind, fresh: fresh, cache: newCache(bytes, weigh), checks: map[events.Stream]*check[S]{},
	}
}

func (r *repository[S]) empty(stream events.Stream) *snapshot[S] {
	_, _, id := stream.Parts()
	return &snapshot[S]{state: r.fresh(id)}
}

// read gives an aggregate with every acknowledged command in it, whichever node took that. It never waits for a turn.
func (r *repository[S]) read(ctx context.Context, s *Session, id string) (found *snapshot[S], err error) {
	if values.CheckID("", id) != nil {
		return &snapshot[S]{state: r.fresh(id)}, nil
	}
	stream := r.kind.Stream(s.tenant, id)
	if r.engine.SharedLog {
		found, err = r.readTogether(ctx, stream)
	} else if r.turns.held(string(stream)) {
		// A command may be between its append and the cache, and a list may already show it.
		found, err = r.refresh(ctx, stream)
	} else if found, _ = r.cache.GetIfPresent(stream); found == nil {
		found, err = r.refresh(ctx, stream)
	}
	if err == nil {
		s.position.raise(found.position)
	}
	return found, err
}

// check is one reading of a stream's tail, for all who asked before it began.
type check[S any] struct {
	done  chan struct{}
	found *snapshot[S]
	err   error
}

// readTogether lets many readers of a busy stream share round trips, without giving any of them an answer older
// than their question.
func (r *repository[S]) readTogether(ctx context.Context, stream events.Stream) (*snapshot[S], error) {
	r.mu.Lock()
	next, running := r.checks[stream]
	if next == nil {
		next = &check[S]{done: make(chan struct{})}
		r.checks[stream] = next
	}
	r.mu.Unlock()
	if !running {
		go r.runChecks(stream)
	}
	select {
	case <-next.done:
		return next.found, next.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (r *repository[S]) runChecks(stream events.Stream) {
	for {
		r.mu.Lock()
		next := r.checks[stream]
		r.checks[stream] = nil
		if next == nil {
			delete(r.checks, stream)
		}
		r.mu.Unlock()
		if next == nil {
			return
		}
		next.found, next.err = r.refresh(r.engine.life, stream)
		close(next.done)
	}
}

// refresh reads what the cache lacks.
func (r *repository[S]) refresh(ctx context.Context, stream events.Stream) (*snapshot[S], error) {
	changes := r.engine.peopleChanges[r.engine.bucket(string(stream))].Load()
	cached, _ := r.cache.GetIfPresent(stream)
	if cached != nil {
		more, err := r.engine.Log.ReadStream(ctx, stream, cached.tail.Length, 1)
		if err != nil {
			return nil, logFailure(ctx, err)
		} else if len(more) == 0 && (cached.checked == changes || r.kind != events.KindUser && r.kind != events.KindToken) {
			return cached, nil
		}
	}
	if !r.turns.try(string(stream)) {
		return r.catchUp(ctx, stream, r.empty(stream))
	}
	defer r.turns.unlock(string(stream))
	found, err := r.load(ctx, stream)
	if err == nil {
		current := *found
		current.checked = changes
		r.keep(stream, &current)
	}
	return found, err
}

// load brings the cached snapshot up to date, for the holder of the stream's turn.
func (r *repository[S]) load(ctx context.Context, stream events.Stream) (*snapshot[S], error) {
	cached, _ := r.cache.GetIfPresent(stream)
	if cached == nil {
		cached = r.empty(stream)
	}
	found, err := r.catchUp(ctx, stream, cached)
	if err == nil {
		r.keep(stream, found)
	}
	return found, err
}

func (r *repository[S]) keep(stream events.Stream, s *snapshot[S]) {
	if r.done != nil && (s.tail.Length == 0 || r.done(s.state) && s.tail.Length < pageEvents) {
		r.cache.Invalidate(stream)
	} else {
		r.cache.Set(stream, s)
	}
}

// pageEvents is how many events one read of a stream asks for.
const pageEvents = 1024

func (r *repository[S]) catchUp(ctx context.Context, stream events.Stream, from *snapshot[S]) (*snapshot[S], error) {
	current := from
	err := r.engine.replay(ctx, stream, from.tail.Length, func(e *events.Event) bool {
		if current == from {
			current = new(*from)
			current.state = from.state.Clone()
		}
		current.state.Apply(e.Fact, e.At, e.Actor)
		current.advance(e)
		return true
	})
	return current, err
}

// replay hands over a stream's decoded events from a revision on, until visit reports false.
func (e *Engine) replay(ctx context.Context, stream events.Stream, from int, visit func(*events.Event) bool) error {
	for {
		page, err := e.Log.ReadStream(ctx, stream, from, pageEvents)
		if err != nil {
			return logFailure(ctx, err)
		}
		page = events.DecodeAll(page)
		for i := range page {
			if !visit(&page[i]) {
				return nil
			}
		}
		from += len(page)
		if len(page) < pageEvents {
			return nil
		}
	}
}

func logFailure(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return ctx.Err()
	}
	return api.Unavailable.Errorf("the log cannot be reached: %v", err)
}

// recall is read without the round trip, for users and tokens: the feed tells of every change to them.
func (r *repository[S]) recall(ctx context.Context, s *Session, id string) (S, error) {
	e, stream := r.engine, r.kind.Stream(s.tenant, id)
	if e.SharedLog && e.Feed.Failure() == nil && e.Feed.Head() >= s.position.get() {
		changes := e.peopleChanges[e.bucket(string(stream))].Load()
		if cached, _ := r.cache.GetIfPresent(stream); cached != nil && cached.checked == changes {
			return cached.state, nil
		}
	}
	found, err := r.read(ctx, s, id)
	if err != nil {
		var none S
		return none, err
	}
	return found.state, nil
}
