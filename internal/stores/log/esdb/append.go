package esdb

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"github.com/cenkalti/backoff/v5"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// Append implements [events.Log].
func (l *Log) Append(ctx context.Context, batch []events.Event) (events.Position, error) {
	if err := record.Check(batch); err != nil {
		return 0, err
	}
	if err := l.usable(); err != nil {
		return 0, err
	}
	proposed, err := encode(batch)
	if err != nil {
		return 0, err
	}
	var expected esdb.ExpectedRevision = esdb.NoStream{}
	if batch[0].Revision > 0 {
		expected = esdb.Revision(uint64(batch[0].Revision - 1))
	}
	result, err := l.writeInTime(ctx, l.names.stream(batch[0].Stream), expected, proposed)
	switch {
	case err == nil && result.CommitPosition != 0 && result.CommitPosition != noPosition:
		return events.Position(result.CommitPosition), nil
	case err == nil:
		// The server need not give a resent append's position.
		return l.settle(ctx, batch)
	case hasCode(err, esdb.ErrorCodeWrongExpectedVersion):
		return l.settleRefused(ctx, batch)
	case status.Code(err) == codes.InvalidArgument && strings.Contains(err.Error(), "Maximum Append"):
		return 0, fmt.Errorf("%w: %w", events.ErrTooLarge, err)
	}
	return 0, err
}

// settleRefused judges an append whose stream is shorter or longer than it expected.
func (l *Log) settleRefused(ctx context.Context, batch []events.Event) (events.Position, error) {
	if first := &batch[0]; first.Revision > 0 {
		before, err := l.ReadStream(ctx, first.Stream, first.Revision-1, 1)
		if err != nil {
			return 0, err
		}
		if len(before) == 0 {
			return 0, events.ErrConflict
		}
	}
	return l.settle(ctx, batch)
}

// settle judges an append whose revisions the server says are taken, once it can read by what.
func (l *Log) settle(ctx context.Context, batch []events.Event) (events.Position, error) {
	var stored []events.Event
	err := untilReadable(ctx, func(ctx context.Context) (readable bool, err error) {
		stored, err = l.ReadStream(ctx, batch[0].Stream, batch[0].Revision, len(batch))
		return len(stored) == len(batch) || len(stored) > 0 && stored[len(stored)-1].Last, err
	})
	if err != nil {
		return 0, err
	}
	return record.Judge(batch, stored)
}

var errNotReadable = errors.New("it has taken a write that it does not show to readers yet")

// untilReadable repeats a read until it finds what the server is known to hold. The
// server judges a write by those that it has taken, and shows only those that it has indexed.
func untilReadable(ctx context.Context, read func(context.Context) (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, named(errNotReadable))
	defer cancel()
	return retry.Until(ctx, retry.Pauses(200*time.Millisecond), func() error {
		readable, err := read(ctx)
		switch {
		case err != nil:
			return backoff.Permanent(err)
		case !readable:
			return errNotReadable
		}
		return nil
	})
}
