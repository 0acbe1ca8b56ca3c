package projections

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Patience is how long a query waits for its read model.
const Patience = 5 * time.Second

// Source is one tenant's part of a read model, as of a position or later.
type Source struct {
	Projector *Projector
	Tenant    string
	Position  events.Position
}

// Graph gives one of the tenant's stored models.
func (s Source) Graph(ctx context.Context, id events.ContentID) (*graph.Graph, error) {
	return s.Projector.config.Graphs(ctx, s.Tenant, id)
}

// Await waits for the read model to reach the source's position, for as long as that takes.
func (s Source) Await(ctx context.Context) error { return s.Projector.progress.Await(ctx, s.Position) }

// Log is the log that the read model follows.
func (s Source) Log() events.Log { return s.Projector.config.Log }

// Reader reads a space, and fails with ErrRewound if that does not hold what the projector has written.
type Reader struct {
	projector *Projector
	ctx       context.Context
	least     events.Position
}

// Read runs a query once the read model has reached the source's position. It answers Unavailable rather than
// something out of date.
func Read[T any](ctx context.Context, from Source, query func(Reader) (T, error)) (T, error) {
	p := from.Projector
	patience := Patience
	if !p.progress.CaughtUp() && p.progress.Lag() > Patience && p.config.Storage != nil {
		patience = 0 // It is being built, which may take minutes, while the node serves everything else.
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for p.progress.Await(waiting, from.Position) == nil {
		result, err := query(Reader{p, ctx, events.Position(p.floor.Load())})
		if !errors.Is(err, ErrRewound) {
			return result, err
		}
		if p.progress.AwaitRound(waiting) != nil {
			break
		}
	}
	var none T
	if failure := p.progress.Failure(); failure != nil {
		return none, unavailable(failure)
	}
	return none, api.Unavailable.Errorf("the read model %q is still catching up with the log, and is at %d%%; "+
		"try again shortly", p.projection.Name, p.percent(ctx))
}

func unavailable(cause error) error {
	return api.Unavailable.Errorf("the read models cannot be reached: %v", cause)
}

// Space is where the read model is kept.
func (r Reader) Space() Space { return r.projector.space }

// IsCurrent reports whether the checkpoint that came with a read is as far as the projector has seen it.
func (r Reader) IsCurrent(checkpoint string) bool {
	position, ours := r.projector.positionOf(checkpoint)
	return ours && position >= r.least
}

// Get reads documents. One that does not exist is nil.
func Get[T any](r Reader, keys ...string) ([]*T, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	stored, checkpoint, err := r.projector.config.Views.Get(r.ctx, r.projector.space, keys)
	if err != nil {
		return nil, unavailable(err)
	}
	if !r.IsCurrent(checkpoint) {
		return nil, ErrRewound
	}
	documents := make([]*T, len(keys))
	for i, data := range stored {
		if data == nil {
			continue
		}
		if err := json.Unmarshal(data, &documents[i]); err != nil {
			return nil, fmt.Errorf("view %q is damaged; rebuild the views: %w", keys[i], err)
		}
	}
	return documents, nil
}
