package projections

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/events"
)

// abandonedAfter is how long the space of another node's rebuild must stand still to be taken for given up.
const abandonedAfter = 30 * time.Second

// Settle returns once no space or writer of some projectors holds what the events up to a position took out. Those
// events' erasures must have been carried out, so that no rebuild which begins later can read what they cover.
func (r *Rebuilder) Settle(ctx context.Context, live []*Projector, position events.Position) error {
	if err := r.turn.Lock(ctx, ""); err != nil {
		return err
	}
	defer r.turn.Unlock("")
	for _, p := range live {
		if err := p.outlastRebuild(ctx); err != nil {
			return err
		}
		p.forgetting.Store(true)
		// A rebuild may have put it back before the position, which it finds out in its next round.
		if err := p.progress.AwaitRound(ctx); err != nil {
			return err
		}
		if err := p.progress.Await(ctx, position); err != nil {
			return err
		}
		if err := p.clearOlderVersions(ctx); err != nil {
			return err
		}
	}
	return nil
}

// outlastRebuild waits for that of another node, and clears what one has left behind.
func (p *Projector) outlastRebuild(ctx context.Context) error {
	seen, seenAt := "", time.Now()
	for {
		checkpoint, err := p.storage.Checkpoint(ctx, p.space.next())
		if err != nil || checkpoint == "" {
			return err
		}
		if checkpoint != seen {
			seen, seenAt = checkpoint, time.Now()
		}
		if !p.config.Shared || time.Since(seenAt) > abandonedAfter {
			return p.storage.Clear(ctx, p.space.next())
		}
		select {
		case <-time.After(pace):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
