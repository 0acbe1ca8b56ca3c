package files

import (
	"bytes"
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/upload"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Expire keeps or removes an upload whose day is over. It believes only the log, so it is harmless at any time and on
// any node. If the file is attached meanwhile, one of the two appends conflicts, and is decided again.
func (h Handler) Expire(ctx context.Context, id string) error {
	decide := func(state *upload.State, now time.Time) ([]events.Fact, *upload.State, error) {
		if !state.IsDue(now) {
			return nil, nil, nil
		}
		taken, err := h.wasTaken(ctx, state)
		if err != nil {
			return nil, nil, err
		}
		return state.Expire(taken), nil, nil
	}
	_, err := h.Store.Uploads.Execute(ctx, h.Caller, repository.Change[*upload.State]{ID: id, Decide: decide})
	return err
}

// wasTaken reports whether any event of an instance that the file was attached to names it. It looks at the stored
// bytes, so that no new way of holding a file can be overlooked.
func (h Handler) wasTaken(ctx context.Context, file *upload.State) (bool, error) {
	taken, id := false, []byte(file.ID)
	for _, instanceID := range file.Instances {
		err := h.Store.Replay(ctx, events.KindInstance.Stream(h.Caller.Tenant, instanceID), 0, func(e *events.Event) error {
			taken = taken || bytes.Contains(e.Data, id)
			return nil
		})
		if err != nil || taken {
			return taken, err
		}
	}
	return false, nil
}

// DeleteBytes follows a file's removal.
func (h Handler) DeleteBytes(ctx context.Context, id string) error {
	return h.Store.Files.Delete(ctx, h.Caller.Tenant, id)
}
