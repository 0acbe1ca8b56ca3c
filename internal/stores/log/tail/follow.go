package tail

import (
	"context"
	"fmt"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

const pageEvents = 1024

// Follow is [events.Log.Follow] for the log whose tail this is. It ends when closed closes.
func (t *Tail) Follow(
	ctx context.Context, log events.Log, closed <-chan struct{}, after events.Position,
	handle func([]events.Event) error,
) error {
	for {
		select {
		case <-closed:
			return record.ErrClosed
		default:
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		batch, moved := t.After(after)
		if moved != nil {
			select {
			case <-moved:
			case <-closed:
			case <-ctx.Done():
			}
			continue
		}
		if batch == nil {
			var err error
			batch, err = log.ReadAll(ctx, after, pageEvents)
			if err != nil {
				return err
			}
			if len(batch) == 0 {
				return fmt.Errorf("the log has lost the events after position %d", after)
			}
		}
		if err := handle(batch); err != nil {
			return err
		}
		after = batch[len(batch)-1].Position
	}
}
