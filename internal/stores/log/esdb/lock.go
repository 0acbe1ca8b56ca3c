package esdb

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"github.com/cenkalti/backoff/v5"

	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// A lock is a stream whose last event says whether it is taken. A holder counts its lease from before it wrote that
// event, and a waiter from after it first read it, each by its own clock. So the holder's ends first.
const lockTaken, lockReleased = "LockTaken", "LockReleased"

var errTaken = errors.New("another node holds the lock")

// hold is one turn with a lock.
type hold struct {
	revision uint64
	until    time.Time
	// unsettled means that an append made under it may still land, so the lease must run out.
	unsettled atomic.Bool
}

type holdKey struct{}

// sighting is when this node first saw a turn. It outlasts the caller who waited, who may be less patient than a lease.
type sighting struct {
	revision uint64
	at       time.Time
}

// Lock implements [events.Log].
func (l *Log) Lock(ctx context.Context, name string) (context.Context, func(), error) {
	if err := l.locks.Lock(ctx, name); err != nil {
		return nil, nil, err
	}
	stream := l.names.lock(name)
	var taken *hold
	err := retry.Until(ctx, retry.Pauses(100*time.Millisecond), func() (err error) {
		taken, err = l.take(ctx, stream)
		if err != nil && !errors.Is(err, errTaken) {
			return backoff.Permanent(err)
		}
		return err
	})
	if err != nil {
		l.locks.Unlock(name)
		return nil, nil, err
	}
	held, end := context.WithDeadline(context.WithValue(ctx, holdKey{}, taken), taken.until)
	return held, sync.OnceFunc(func() {
		end()
		l.release(stream, taken)
		l.locks.Unlock(name)
	}), nil
}

// take takes a lock that is free or has run out, and otherwise fails with errTaken.
func (l *Log) take(ctx context.Context, stream string) (*hold, error) {
	if err := l.usable(); err != nil {
		return nil, err
	}
	last, err := l.newest(ctx, stream)
	if err != nil {
		return nil, err
	}
	taken := &hold{until: time.Now().Add(l.lease.Use)}
	var expected esdb.ExpectedRevision = esdb.NoStream{}
	switch {
	case last == nil:
		l.keepShort(ctx, stream)
	case last.EventType == lockTaken && l.seenFor(stream, last.EventNumber) <= l.lease.Whole():
		return nil, errTaken
	default:
		expected, taken.revision = esdb.Revision(last.EventNumber), last.EventNumber+1
	}
	// A caller who left now would leave the lock taken for a whole lease.
	_, err = l.write(context.WithoutCancel(ctx), stream, expected, note(lockTaken, struct{}{}))
	if hasCode(err, esdb.ErrorCodeWrongExpectedVersion) {
		return nil, errTaken
	}
	return taken, err
}

// seenFor is how long this node has known of the turn at a revision.
func (l *Log) seenFor(stream string, revision uint64) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	first, seen := l.sightings[stream]
	if !seen || first.revision != revision {
		first = sighting{revision, time.Now()}
		l.sightings[stream] = first
	}
	return time.Since(first.at)
}

// release gives a lock back, unless it has passed on. If that fails, the lease runs out.
func (l *Log) release(stream string, taken *hold) {
	if !taken.unsettled.Load() {
		_, _ = l.write(l.open, stream, esdb.Revision(taken.revision), note(lockReleased, struct{}{}))
	}
}

// writeInTime is write, but under a hold it sends nothing once the time for using that is over.
func (l *Log) writeInTime(
	ctx context.Context, stream string, expected esdb.ExpectedRevision, proposed []esdb.EventData,
) (*esdb.WriteResult, error) {
	taken, isHeld := ctx.Value(holdKey{}).(*hold)
	if !isHeld {
		return l.write(ctx, stream, expected, proposed...)
	}
	if !time.Now().Before(taken.until) {
		return nil, record.ErrLockLost
	}
	ctx, cancel := context.WithDeadline(ctx, taken.until)
	defer cancel()
	result, err := l.write(ctx, stream, expected, proposed...)
	taken.unsettled.Store(err != nil && !hasCode(err, esdb.ErrorCodeWrongExpectedVersion))
	return result, err
}
