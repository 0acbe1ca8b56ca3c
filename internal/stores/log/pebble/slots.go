package pebble

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// ReadSlot implements [events.Slots].
func (l *Log) ReadSlot(ctx context.Context, name string) ([]byte, int, error) {
	if err := l.enter(ctx); err != nil {
		return nil, 0, err
	}
	defer l.readers.Done()
	stored, closer, err := l.db.Get(slotKey(name))
	if errors.Is(err, pebble.ErrNotFound) {
		return nil, 0, nil
	}
	if err != nil {
		return nil, 0, classify(err)
	}
	defer closer.Close()
	return slices.Clone(stored[:len(stored)-8]), int(lastNumber(stored)), nil
}

// WriteSlot implements [events.Slots]. It shares an fsync with the appends.
func (l *Log) WriteSlot(ctx context.Context, name string, version int, data []byte) error {
	if err := context.Cause(l.db.Writable()); err != nil {
		return err
	}
	if err := l.slots.Lock(ctx, name); err != nil {
		return err
	}
	defer l.slots.Unlock(name)
	_, current, err := l.ReadSlot(ctx, name)
	if err != nil {
		return err
	}
	if version != current && version != events.AnyVersion {
		return events.ErrConflict
	}
	l.mu.Lock()
	if l.closed {
		l.mu.Unlock()
		return record.ErrClosed
	}
	_ = l.gathering.batch.Set(slotKey(name), binary.BigEndian.AppendUint64(slices.Clip(data), uint64(current+1)), nil)
	l.wakeCommitter()
	joined := l.latest
	l.mu.Unlock()
	// The next writer must find this one's version, so the lock is kept even if the caller has gone.
	return l.await(context.WithoutCancel(ctx), joined)
}
