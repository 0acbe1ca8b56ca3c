package pebble

import (
	"context"
	"errors"
	"fmt"

	"github.com/cockroachdb/pebble/v2"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// Pebble shows a write before its fsync, so every read stops at the tail's head.

// enter keeps the database open until l.readers.Done.
func (l *Log) enter(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return record.ErrClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	l.readers.Add(1)
	return nil
}

// Head implements [events.Log].
func (l *Log) Head(context.Context) (events.Position, error) {
	select {
	case <-l.closing:
		return 0, record.ErrClosed
	default:
		return l.tail.Head(), nil
	}
}

// Follow implements [events.Log].
func (l *Log) Follow(ctx context.Context, after events.Position, handle func([]events.Event) error) error {
	return l.tail.Follow(ctx, l, l.closing, after, handle)
}

// ReadStream implements [events.Log].
func (l *Log) ReadStream(ctx context.Context, stream events.Stream, from, limit int) ([]events.Event, error) {
	if err := l.enter(ctx); err != nil {
		return nil, err
	}
	defer l.readers.Done()
	l.mu.Lock()
	length, known := l.lengths.get(stream)
	l.mu.Unlock()
	from = max(from, 0)
	if known && length <= from {
		return nil, nil
	}

	head := l.tail.Head()
	index, err := l.db.NewIter(&indexOptions)
	if err != nil {
		return nil, err
	}
	var list []events.Event
	for more := index.SeekPrefixGE(indexKey(nil, stream, from)); more; more = index.Next() {
		last := events.Position(lastNumber(index.Value()))
		if last > head {
			break
		}
		list, err = l.readAppend(list, last)
		if err != nil || list[len(list)-1].Revision-from >= limit-1 {
			break
		}
	}
	if err := errors.Join(err, index.Close()); err != nil {
		return nil, classify(err)
	}
	return record.Window(list, from, limit), nil
}

func (l *Log) readAppend(list []events.Event, last events.Position) ([]events.Event, error) {
	stored, closer, err := l.db.Get(appendKey(nil, last))
	if err == nil {
		defer closer.Close()
		list, err = record.Decode(list, stored, last)
	}
	if err != nil {
		return nil, fmt.Errorf("position %d: %w", last, err)
	}
	return list, nil
}

// ReadAll implements [events.Log]. It always reads what is stored, never the tail.
func (l *Log) ReadAll(ctx context.Context, after events.Position, limit int) ([]events.Event, error) {
	if err := l.enter(ctx); err != nil {
		return nil, err
	}
	defer l.readers.Done()
	head := l.tail.Head()
	if after >= head {
		return nil, nil
	}
	bounds := &pebble.IterOptions{LowerBound: appendKey(nil, after+1), UpperBound: appendKey(nil, head+1)}
	appends, err := l.db.NewIter(bounds)
	if err != nil {
		return nil, err
	}
	limit = max(limit, 1)
	list := make([]events.Event, 0, min(limit, int(head-after), 4096)+8)
	size := 0
	for more := appends.First(); more && len(list) < limit && size < record.PageBytes; more = appends.Next() {
		last := events.Position(lastNumber(appends.Key()))
		list, err = record.Decode(list, appends.Value(), last)
		if err != nil {
			err = fmt.Errorf("position %d: %w", last, err)
			break
		}
		list = record.After(list, after)
		size += len(appends.Value())
	}
	if err := errors.Join(err, appends.Close()); err != nil {
		return nil, classify(err)
	}
	return list, nil
}

// classify tells a file that fails its checksum from a disk that does not answer.
func classify(err error) error {
	if pebble.IsCorruptionError(err) {
		return fmt.Errorf("%w: %w", events.ErrDamaged, err)
	}
	return err
}
