package outbox

import (
	"context"
	"log/slog"
	"sync/atomic"
)

// trouble counts one goroutine's failures, and logs the first of a row.
type trouble struct {
	logger  *slog.Logger
	count   *atomic.Int64
	failing bool
}

// of gives that of another goroutine.
func (t *trouble) of(about ...slog.Attr) *trouble {
	return &trouble{logger: slog.New(t.logger.Handler().WithAttrs(about)), count: t.count}
}

func (t *trouble) note(ctx context.Context, err error) {
	wasFailing := t.failing
	t.failing = err != nil
	if err == nil || ctx.Err() != nil {
		return
	}
	t.count.Add(1)
	if !wasFailing {
		t.logger.Warn("the outbox is stuck, and will try again", "error", err)
	}
}
