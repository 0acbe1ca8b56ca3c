package projections

import (
	"context"
	"errors"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/locks"
	"github.com/flowledger/flowledger/internal/core/feed"
)

// Rebuilder makes read models anew, one rebuild at a time. The zero Rebuilder is ready to use.
type Rebuilder struct {
	running atomic.Bool
	at      atomic.Uint64
	// turn keeps a rebuild and [Rebuilder.Settle] apart.
	turn locks.Table
}

// Progress gives the position that a rebuild has reached, if one is under way.
func (r *Rebuilder) Progress() (events.Position, bool) {
	return events.Position(r.at.Load()), r.running.Load()
}

// Rebuild makes each read model beside the live one, switches to it, frees its older versions, and gives the number
// of events read. Subscribers have checkpoints of their own, so none acts again.
func (r *Rebuilder) Rebuild(ctx context.Context, from *feed.Feed, live []*Projector) (int, error) {
	if !r.running.CompareAndSwap(false, true) {
		return 0, api.WrongState.Errorf("a rebuild is already under way; wait for it to end")
	}
	defer r.running.Store(false)
	r.at.Store(0)
	if err := r.turn.Lock(ctx, ""); err != nil {
		return 0, err
	}
	defer r.turn.Unlock("")

	count, err := r.replace(ctx, from, live)
	switch {
	case err == nil:
		return count, nil
	case errors.Is(err, ErrRewound) || errors.Is(err, ErrCheckpointMoved):
		return 0, api.WrongState.Errorf(
			"another node began a rebuild, or the views were emptied; try again when that is over")
	}
	return 0, api.Unavailable.Errorf("the rebuild failed, and the live read models stay: %v", err)
}

func (r *Rebuilder) replace(ctx context.Context, from *feed.Feed, live []*Projector) (int, error) {
	next := make([]*Projector, len(live))
	for i, p := range live {
		next[i] = NewProjector(p.projection, p.config)
		next[i].space = p.space.next()
		if err := p.storage.Clear(ctx, next[i].space); err != nil {
			return 0, err
		}
	}
	count, err := r.fill(ctx, from, next)
	if err != nil {
		return 0, err
	}
	for i, p := range live {
		if err := p.switchTo(ctx, next[i]); err != nil {
			return 0, err
		}
	}
	return count, nil
}

// fill projects the whole log, in three stages that overlap: reading a batch, working out what it changes, and
// committing that.
func (r *Rebuilder) fill(ctx context.Context, from *feed.Feed, projectors []*Projector) (count int, err error) {
	commits := make([]errgroup.Group, len(projectors))
	defer func() {
		for i := range commits {
			err = errors.Join(err, commits[i].Wait())
		}
	}()
	cursor := from.Open(0)
	defer cursor.Close()
	writing, reading := errgroup.WithContext(ctx)
	writing.SetLimit(1)
	for more := true; more && reading.Err() == nil; {
		batch, err := cursor.Read(reading)
		if err != nil {
			return 0, errors.Join(writing.Wait(), err)
		}
		for range batch.All() {
			count++
		}
		writing.Go(func() error { return r.write(ctx, batch, projectors, commits) })
		more = batch.More
	}
	stopped := reading.Err()
	return count, errors.Join(writing.Wait(), stopped)
}

func (r *Rebuilder) write(ctx context.Context, batch feed.Batch, all []*Projector, commits []errgroup.Group) error {
	if batch.Through == batch.After {
		return nil
	}
	for i, p := range all {
		step := Step{Space: p.space, After: batch.After, Events: batch.All(), Earlier: &commits[i]}
		if batch.After > 0 {
			step.Checkpoint = p.checkpoint(batch.After)
		}
		writes, err := p.write(ctx, step)
		if err := errors.Join(err, step.AwaitEarlier()); err != nil {
			return err
		}
		commits[i].Go(func() error { return writes.Commit(p.checkpoint(batch.Through)) })
		p.relyOn(batch.Through)
	}
	r.at.Store(uint64(batch.Through))
	return nil
}

func (p *Projector) switchTo(ctx context.Context, rebuilt *Projector) error {
	position := events.Position(rebuilt.floor.Load())
	if position == 0 {
		return nil
	}
	if err := p.storage.Replace(ctx, p.space, rebuilt.space, rebuilt.checkpoint(position)); err != nil {
		return err
	}
	if err := p.progress.AwaitRound(ctx); err != nil {
		return err
	}
	return p.clearOlderVersions(ctx)
}
