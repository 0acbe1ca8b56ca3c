package projections

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
)

// rebuildProgress is how far a rebuild under way is.
type rebuildProgress struct {
	running atomic.Bool
	at      atomic.Uint64
}

// Rebuilding gives the position that a rebuild on this node has reached, if there is one.
func (m *ReadModels) Rebuilding() (events.Position, bool) {
	return events.Position(m.rebuilt.at.Load()), m.rebuilt.running.Load()
}

// Rebuild makes every read model anew beside the live one, switches to it, and
// gives the number of events read. Subscribers have checkpoints of their own, so none acts again.
func (m *ReadModels) Rebuild(ctx context.Context, from *feed.Feed) (count int, err error) {
	if !m.rebuilding.TryLock() {
		return 0, api.WrongState.Errorf("a rebuild is already under way; wait for it to end")
	}
	defer m.rebuilding.Unlock()
	m.rebuilt.at.Store(0)
	m.rebuilt.running.Store(true)
	defer m.rebuilt.running.Store(false)

	var twins []*Projector
	for _, live := range m.projectors() {
		beside := live.projection
		beside.name += "-next"
		twins = append(twins, newProjector(beside, m.Config))
		if err := m.Views.Clear(ctx, beside.name); err != nil {
			return 0, unavailable(err)
		}
	}
	count, err = m.fill(ctx, from, twins)
	for i, live := range m.projectors() {
		if err == nil {
			err = m.adopt(ctx, live, twins[i])
		}
	}
	if err == nil {
		return count, nil
	}
	if errors.Is(err, errRewound) || errors.Is(err, ErrCheckpointMoved) {
		return 0, api.WrongState.Errorf(
			"another node began a rebuild, or the views were emptied; try again when that is over",
		)
	}
	return 0, api.Unavailable.Errorf("the rebuild failed, and the live read models stay: %v", err)
}

// fill projects the log into the twins, reading the next batch while it writes this one.
func (m *ReadModels) fill(ctx context.Context, from *feed.Feed, twins []*Projector) (count int, err error) {
	cursor := from.Open(0)
	defer cursor.Close()
	batch, err := cursor.Read(ctx)
	for err == nil {
		written := make(chan error, 1)
		go func(batch feed.Batch) {
			var err error
			for _, twin := range twins {
				twin.committedAt = time.Time{}
				if err == nil {
					err = twin.Handle(ctx, batch)
				}
			}
			m.rebuilt.at.Store(uint64(batch.Through))
			written <- err
		}(batch)
		for range batch.All() {
			count++
		}
		if !batch.More {
			return count, <-written
		}
		batch, err = cursor.Read(ctx)
		err = errors.Join(err, <-written)
	}
	return count, err
}

func (m *ReadModels) adopt(ctx context.Context, live, twin *Projector) error {
	position := events.Position(twin.floor.Load())
	if position == 0 {
		return nil
	}
	if err := m.Views.Replace(ctx, live.name, twin.name, twin.checkpoint(position)); err != nil {
		return err
	}
	return live.progress.AwaitRound(ctx)
}
