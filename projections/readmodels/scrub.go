package readmodels

import (
	"context"
	"errors"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/journal"
)

// Await waits until every read model holds the log up to a position, for as long as that takes.
func (m *ReadModels) Await(ctx context.Context, position events.Position) error {
	for _, p := range m.Projectors {
		if err := p.Progress().Await(ctx, position); err != nil {
			return err
		}
	}
	return nil
}

// Scrub leaves in no store of this node's what the erasures up to a position have taken out of the read models.
func (m *ReadModels) Scrub(ctx context.Context, position events.Position) error {
	if err := m.Rebuilder.Settle(ctx, m.Projectors, position); err != nil {
		return err
	}
	// The journal is as long as the log, and holds only what stays of an erased event.
	spared := []projections.Space{journal.Projection.Space()}
	return errors.Join(m.views.Scrub(ctx, spared), m.index.Scrub(ctx))
}
