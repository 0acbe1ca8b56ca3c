package outbox

import (
	"context"
	"log/slog"
)

// trouble logs the first failure of a row. It is for one goroutine.
type trouble struct {
	logger  *slog.Logger
	failing bool
}

func (t *trouble) note(ctx context.Context, err error) {
	if err != nil && !t.failing && ctx.Err() == nil {
		t.logger.Warn("the outbox is stuck, and will try again", "error", err)
	}
	t.failing = err != nil
}
