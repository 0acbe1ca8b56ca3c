// Package checkpoints spares a server a write for each batch that a subscriber handles.
package checkpoints

import (
	"context"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

const delay, timeout = time.Second, 3 * time.Second

// Buffer is [events.Checkpoints] that reach their store within a second, or at Close.
type Buffer struct {
	store   events.Checkpoints
	logger  *slog.Logger
	stop    context.CancelFunc
	stopped chan struct{}

	mu      sync.Mutex
	unsaved map[string]events.Position
	closed  bool
}

// NewBuffer starts a buffer in front of a store.
func NewBuffer(store events.Checkpoints, logger *slog.Logger) *Buffer {
	ctx, stop := context.WithCancel(context.Background())
	b := &Buffer{
		store: store, logger: logger, stop: stop, stopped: make(chan struct{}), unsaved: map[string]events.Position{},
	}
	go b.flushUntil(ctx.Done())
	return b
}

func (b *Buffer) flushUntil(closed <-chan struct{}) {
	defer close(b.stopped)
	for {
		select {
		case <-time.After(delay):
			b.flush()
		case <-closed:
			b.flush()
			return
		}
	}
}

// Checkpoint implements [events.Checkpoints].
func (b *Buffer) Checkpoint(ctx context.Context, name string) (events.Position, error) {
	b.mu.Lock()
	position, unsaved := b.unsaved[name]
	closed := b.closed
	b.mu.Unlock()
	switch {
	case closed:
		return 0, record.ErrClosed
	case unsaved:
		return position, nil
	}
	return b.store.Checkpoint(ctx, name)
}

// SaveCheckpoint implements [events.Checkpoints].
func (b *Buffer) SaveCheckpoint(_ context.Context, name string, position events.Position) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return record.ErrClosed
	}
	b.unsaved[name] = position
	return nil
}

func (b *Buffer) flush() {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	b.mu.Lock()
	unsaved := maps.Clone(b.unsaved)
	b.mu.Unlock()
	for name, position := range unsaved {
		if err := b.store.SaveCheckpoint(ctx, name, position); err != nil {
			b.logger.Debug("a checkpoint is not saved yet", "name", name, "error", err)
			return
		}
		b.mu.Lock()
		if b.unsaved[name] == position {
			delete(b.unsaved, name)
		}
		b.mu.Unlock()
	}
}

// Close makes a last try to save, and refuses later calls.
func (b *Buffer) Close() {
	b.mu.Lock()
	b.closed = true
	b.mu.Unlock()
	b.stop()
	<-b.stopped
}
