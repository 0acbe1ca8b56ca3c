package subscribers

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/commands"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/feed"
)

// erasuresName is that of its checkpoint, and lastErasureName that of one which says where the last erasure lies.
const erasuresName, lastErasureName = "erasures", "erasures/last"

// eraser carries out erasures, a batch at a time, since scrubbing the stores costs the same for one as for thousands.
// Every node does, for its own files and memory. It is tried again for as long as it fails, and parks nothing.
type eraser struct {
	areas    *commands.Areas
	progress *feed.Progress
	begin    events.Position
	resumed  bool
	// owesScrub means that other nodes may have carried out erasures while this one was down.
	owesScrub bool
	// erased counts the instances.
	erased atomic.Uint64
}

// Progress implements [feed.Follower].
func (r *eraser) Progress() *feed.Progress { return r.progress }

// Resume implements [feed.Follower].
func (r *eraser) Resume(ctx context.Context) (events.Position, error) {
	if r.resumed {
		return r.progress.At(), nil
	}
	store := r.areas.Store
	// Other nodes save these two the other way round, so an erasure that the first has passed shows in the second.
	saved, err := store.Log.Checkpoint(ctx, erasuresName)
	if err != nil {
		return 0, err
	}
	last, err := store.Log.Checkpoint(ctx, lastErasureName)
	r.owesScrub, r.resumed = store.SharedLog && last > 0, err == nil
	return max(saved, r.begin), err
}

// Handle implements [feed.Follower].
func (r *eraser) Handle(ctx context.Context, batch feed.Batch) error {
	var erasures []events.Event
	for e := range batch.All() {
		if _, is := e.Fact.(events.Erasure); is {
			erasures = append(erasures, *e)
		}
	}
	log := r.areas.Store.Log
	if len(erasures) > 0 || r.owesScrub {
		if err := r.carryOut(ctx, erasures, batch.Through); err != nil {
			return err
		}
		if err := log.SaveCheckpoint(ctx, lastErasureName, batch.Through); err != nil {
			return err
		}
		r.owesScrub = false
	}
	if batch.Through == batch.After {
		return nil
	}
	return log.SaveCheckpoint(ctx, erasuresName, batch.Through)
}

func (r *eraser) carryOut(ctx context.Context, erasures []events.Event, through events.Position) error {
	store, views := r.areas.Store, r.areas.Views
	if err := views.Await(ctx, through); err != nil {
		return err
	}
	all, err := r.follow(ctx, erasures)
	if err != nil {
		return err
	}
	// Another node may have recorded some of them. The index takes an instance out cheaply while it can still read it.
	head, err := store.Head(ctx)
	if err != nil {
		return err
	}
	if err := store.Feed.Await(ctx, head); err != nil {
		return err
	}
	if err := views.Await(ctx, head); err != nil {
		return err
	}
	if err := store.Erase(ctx, all); err != nil {
		return err
	}
	if err := views.Scrub(ctx, head); err != nil {
		return err
	}
	for i := range erasures {
		if _, is := erasures[i].Fact.(*events.InstanceErased); is {
			r.erased.Add(1)
		}
	}
	return nil
}

// follow gives some erasures, with all that follow from them. Those are recorded in the name of whoever gave the order.
func (r *eraser) follow(ctx context.Context, erasures []events.Event) (all []events.Event, err error) {
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(executor.AtOnce)
	for _, e := range erasures {
		group.Go(func() error {
			caller := access.System(e.Stream.Tenant(), e.ID.String())
			caller.ID, caller.Via = e.Actor, e.Via
			caller.Seen.Raise(e.Position)
			found, err := r.areas.Erasure(caller).Follow(ctx, e)
			mu.Lock()
			defer mu.Unlock()
			all = append(all, found...)
			return err
		})
	}
	err = group.Wait()
	return all, err
}
