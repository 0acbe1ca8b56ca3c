package pebble

import (
	"context"
	"encoding/binary"
	"runtime"

	"github.com/cockroachdb/pebble/v2"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// groupBytes is the size past which appends wait for the next group.
const groupBytes = 4 << 20

// group is the appends that share one fsync.
type group struct {
	batch       *pebble.Batch
	checkpoints bool          // some have changed
	done        chan struct{} // closed once durable, and never if the disk fails
}

func (l *Log) newGroup() *group { return &group{batch: l.db.NewBatch(), done: make(chan struct{})} }

// Append implements [events.Log].
func (l *Log) Append(ctx context.Context, batch []events.Event) (events.Position, error) {
	position, joined, err := l.join(ctx, batch)
	if err == nil {
		// An append that did not fit waits too, so that what was in its way can be read.
		err = l.await(ctx, joined)
	}
	switch {
	case err != nil:
		return 0, err
	case position == 0:
		return record.Settle(ctx, l, batch)
	}
	return position, nil
}

// AppendAll implements [record.Restorable]. It waits for the disk once.
func (l *Log) AppendAll(ctx context.Context, batches [][]events.Event) error {
	var last *group
	for _, batch := range batches {
		position, joined, err := l.join(ctx, batch)
		if err != nil {
			return err
		}
		if position == 0 {
			return events.ErrConflict
		}
		last = joined
	}
	return l.await(ctx, last)
}

// join adds an append to the group being gathered, and gives its position. If
// the stream is elsewhere it gives 0, and the newest group, if any.
func (l *Log) join(ctx context.Context, batch []events.Event) (events.Position, *group, error) {
	if err := record.Check(batch); err != nil {
		return 0, nil, err
	}
	if err := ctx.Err(); err != nil {
		return 0, nil, err
	}
	if err := context.Cause(l.db.Writable()); err != nil {
		return 0, nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for !l.closed && l.gathering.batch.Len() > groupBytes {
		full := l.gathering
		l.mu.Unlock()
		err := l.await(ctx, full)
		l.mu.Lock()
		if err != nil {
			return 0, nil, err
		}
	}
	if l.closed {
		return 0, nil, record.ErrClosed
	}
	stream, length := batch[0].Stream, batch[0].Revision
	if fits, err := l.hasLength(stream, length); !fits {
		return 0, l.latest, err
	}

	length += len(batch)
	l.last += events.Position(len(batch))
	l.lengths.set(stream, length)
	l.tail.Add(batch, l.last)
	// Set fails only on an indexed batch.
	l.key, l.value = appendKey(l.key[:0], l.last), record.Encode(l.value[:0], batch)
	_ = l.gathering.batch.Set(l.key, l.value, nil)
	l.key, l.value = indexKey(l.key[:0], stream, length-1), binary.BigEndian.AppendUint64(l.value[:0], uint64(l.last))
	_ = l.gathering.batch.Set(l.key, l.value, nil)

	l.wakeCommitter()
	return l.last, l.latest, nil
}

// wakeCommitter asks for the group being gathered to be synced. The caller holds l.mu.
func (l *Log) wakeCommitter() {
	if l.latest != l.gathering {
		l.latest = l.gathering
		l.wake <- struct{}{}
	}
}

// Writable implements [events.Log].
func (l *Log) Writable(context.Context) error {
	select {
	case <-l.closing:
		return record.ErrClosed
	default:
		return l.db.Room(events.MaxAppendBytes)
	}
}

func (l *Log) await(ctx context.Context, g *group) error {
	if g == nil {
		return nil
	}
	writable := l.db.Writable()
	select {
	case <-g.done:
		return nil
	case <-writable.Done():
		return context.Cause(writable)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// commitGroups syncs one group while the next is gathered, until the log closes or the disk fails.
func (l *Log) commitGroups() {
	defer close(l.stopped)
	for open := true; open; {
		select {
		case <-l.wake:
			// Writers that are ready to run join this group rather than pay for another.
			runtime.Gosched()
		case <-l.closing:
			open = false
		}
		l.mu.Lock()
		g, last, about := l.gathering, l.last, l.about
		l.gathering = l.newGroup()
		if g.checkpoints {
			l.writeCheckpoints(g.batch)
		}
		l.mu.Unlock()

		if err := l.db.Guard(func() error { return g.batch.Commit(pebble.Sync) }); err != nil {
			_ = l.db.Fail(err)
			return
		}
		_ = g.batch.Close()
		l.tail.Advance(last)
		l.mu.Lock()
		l.durable = about
		l.lengths.age()
		l.mu.Unlock()
		close(g.done)
	}
}
