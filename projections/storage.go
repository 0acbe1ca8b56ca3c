package projections

import (
	"context"
	"iter"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/events"
)

// Storage is where a projector keeps its read model: the views, or the index. The contents of a space and its
// checkpoint stay in step, as [Views] says.
type Storage interface {
	// Checkpoint is "" for a space never written.
	Checkpoint(ctx context.Context, space Space) (string, error)
	Replace(ctx context.Context, space, with Space, expected string) error
	Clear(ctx context.Context, space Space) error
	// NewWriter gives the writer of one projector.
	NewWriter() Writer
}

// Writer works out what some events change in a space that is at a checkpoint.
type Writer func(ctx context.Context, step Step) (Writes, error)

// Step is the events that follow a space's checkpoint.
type Step struct {
	Space      Space
	Checkpoint string
	After      events.Position
	Events     iter.Seq[*events.Event]
	// Earlier is set in a rebuild, where a step is worked out while the one before it is committed.
	Earlier *errgroup.Group
}

// AwaitEarlier must precede any read of what the step before may have written.
func (s Step) AwaitEarlier() error {
	if s.Earlier == nil {
		return nil
	}
	return s.Earlier.Wait()
}

// Writes are what a step changes.
type Writes struct {
	// Untouched means that no event of the step concerns the read model, which is so the same after each of them.
	// Writes that cancel out are not that: another node, or a rebuild, may store what lies between them.
	Untouched bool
	// Commit makes them and moves the checkpoint, or fails with ErrCheckpointMoved.
	Commit func(next string) error
}

// inViews keeps a projection in the views.
type inViews struct {
	Views
	projection Projection
	graphs     Graphs
	log        events.Log
}

func (s inViews) Checkpoint(ctx context.Context, space Space) (string, error) {
	_, checkpoint, err := s.Get(ctx, space, nil)
	return checkpoint, err
}

func (s inViews) NewWriter() Writer {
	return func(ctx context.Context, step Step) (Writes, error) {
		if err := step.AwaitEarlier(); err != nil {
			return Writes{}, err
		}
		tx := newTransaction(ctx, s, step)
		if err := s.projection.Project(tx, step.After, step.Events); err != nil {
			return Writes{}, err
		}
		changes, err := tx.changes()
		return Writes{
			Untouched: len(tx.slots)+len(tx.loose) == 0,
			Commit:    func(next string) error { return s.Commit(ctx, step.Space, step.Checkpoint, next, changes) },
		}, err
	}
}
