package esdb

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// A read of $all asks for this many events at least, and at most.
const minPage, maxPage = 32, 4096

// stretch says that the log's last event up to a position of the server's is at head.
// It spares reads from passing other applications' events again.
type stretch struct{ head, upTo events.Position }

// receive visits a read's events until visit returns false. It stops at the first
// error, because the client makes the call after that look like a clean end.
func receive(read *esdb.ReadStream, visit func(*esdb.RecordedEvent) (bool, error)) error {
	defer read.Close()
	for {
		resolved, err := read.Recv()
		// A missing stream is told in a frame. The status NotFound, which gets
		// the same code, is a node turning the call away.
		if errors.Is(err, io.EOF) || hasCode(err, esdb.ErrorCodeResourceNotFound) && status.Code(err) != codes.NotFound {
			return nil
		} else if err != nil {
			return err
		}
		if more, err := visit(resolved.OriginalEvent()); !more || err != nil {
			return err
		}
	}
}

// oldest gives a stream's first event, or nil.
func (l *Log) oldest(ctx context.Context, stream string) (*esdb.RecordedEvent, error) {
	return l.readOne(ctx, stream, esdb.ReadStreamOptions{From: esdb.Start{}})
}

// newest gives a stream's last event, or nil.
func (l *Log) newest(ctx context.Context, stream string) (*esdb.RecordedEvent, error) {
	return l.readOne(ctx, stream, esdb.ReadStreamOptions{From: esdb.End{}, Direction: esdb.Backwards})
}

func (l *Log) readOne(ctx context.Context, stream string, options esdb.ReadStreamOptions) (*esdb.RecordedEvent, error) {
	return call(ctx, l.clients, func(ctx context.Context, client *esdb.Client) (found *esdb.RecordedEvent, err error) {
		read, err := client.ReadStream(ctx, stream, options, 1)
		if err != nil {
			return nil, err
		}
		err = receive(read, func(stored *esdb.RecordedEvent) (bool, error) {
			found = stored
			return true, nil
		})
		return found, err
	})
}

// ReadStream implements [events.Log].
func (l *Log) ReadStream(ctx context.Context, stream events.Stream, from, limit int) ([]events.Event, error) {
	if err := l.usable(); err != nil || limit <= 0 {
		return nil, err
	}
	list, err := l.readStream(ctx, stream, from, limit)
	// Nothing is erased in events that reach the stream's end without an erasure, which spares most reads the notes.
	mayBeErased := len(list) == limit ||
		slices.ContainsFunc(list, func(e events.Event) bool { return events.IsErasure(e.Type) })
	if err != nil || !mayBeErased {
		return list, err
	}
	return l.withhold(ctx, list)
}

func (l *Log) readStream(ctx context.Context, stream events.Stream, from, limit int) ([]events.Event, error) {
	options := esdb.ReadStreamOptions{From: esdb.Revision(uint64(max(from, 0)))}
	return call(ctx, l.clients, func(ctx context.Context, client *esdb.Client) (list []events.Event, err error) {
		read, err := client.ReadStream(ctx, l.names.stream(stream), options, uint64(min(limit, math.MaxInt32)))
		if err != nil {
			return nil, err
		}
		err = receive(read, func(stored *esdb.RecordedEvent) (bool, error) {
			e, err := l.names.decode(stored)
			list = append(list, e)
			return true, err
		})
		if err != nil {
			return nil, err
		}
		return list, nil
	})
}

// scan visits $all past a position, page by page, until it ends or visit returns
// false. From 0 means from the end. Forwards a page includes its start.
func (l *Log) scan(
	ctx context.Context, direction esdb.Direction, from events.Position, count int,
	visit func(*esdb.RecordedEvent) (bool, error),
) error {
	for count = min(max(count, minPage), maxPage); ; count = min(2*count, maxPage) {
		options := esdb.ReadAllOptions{Direction: direction, From: at(from)}
		if from == 0 {
			options.From = esdb.End{}
		}
		page, err := l.readPage(ctx, options, count, from)
		if len(page) == 0 || err != nil {
			return err
		}
		for _, stored := range page {
			if more, err := visit(stored); !more || err != nil {
				return err
			}
			from = positionOf(stored)
		}
	}
}

// readPage reads about count events of $all, and leaves out the one at skip.
func (l *Log) readPage(
	ctx context.Context, options esdb.ReadAllOptions, count int, skip events.Position,
) ([]*esdb.RecordedEvent, error) {
	return call(ctx, l.clients, func(ctx context.Context, client *esdb.Client) (page []*esdb.RecordedEvent, err error) {
		read, err := client.ReadAll(ctx, options, uint64(count))
		if err != nil {
			return nil, err
		}
		size := 0
		err = receive(read, func(stored *esdb.RecordedEvent) (bool, error) {
			if positionOf(stored) != skip {
				page, size = append(page, stored), size+len(stored.Data)
			}
			return size < record.PageBytes, nil
		})
		return page, err
	})
}

// ReadAll implements [events.Log].
func (l *Log) ReadAll(ctx context.Context, after events.Position, limit int) ([]events.Event, error) {
	if err := l.usable(); err != nil {
		return nil, err
	}
	var list []events.Event
	whole, size := 0, 0
	err := l.scan(ctx, esdb.Forwards, l.resumeFrom(after), min(limit, maxPage)+minPage,
		func(stored *esdb.RecordedEvent) (bool, error) {
			if !l.names.owns(stored) {
				return true, nil
			}
			e, err := l.names.decode(stored)
			list, size = append(list, e), size+len(e.Data)
			if e.Last {
				whole = len(list)
			}
			return !e.Last || whole < limit && size < record.PageBytes, err
		})
	if err != nil {
		return nil, err
	}
	return l.withhold(ctx, list[:whole])
}

// resumeFrom moves a position past what is known to hold none of the log's events.
func (l *Log) resumeFrom(after events.Position) events.Position {
	l.mu.Lock()
	defer l.mu.Unlock()
	if after >= l.seen.head {
		return max(after, l.seen.upTo)
	}
	return max(after, l.origin)
}

// Head implements [events.Log]. If others have written more than the caller has time to pass, the search goes on
// without them, or no later one would get further.
func (l *Log) Head(ctx context.Context) (events.Position, error) {
	head, err := l.findHead(ctx)
	if err != nil && ctx.Err() != nil && l.passing.TryLock() {
		go func() {
			defer l.passing.Unlock()
			_, _ = l.findHead(l.open) // The next caller meets the same failure.
		}()
	}
	return head, err
}

// findHead reads back from the end as far as it did last time.
func (l *Log) findHead(ctx context.Context) (events.Position, error) {
	if err := l.usable(); err != nil {
		return 0, err
	}
	l.mu.Lock()
	known := l.seen
	l.mu.Unlock()
	found, unfinished := stretch{head: known.head}, false
	err := l.scan(ctx, esdb.Backwards, 0, minPage, func(stored *esdb.RecordedEvent) (bool, error) {
		position := positionOf(stored)
		found.upTo = max(found.upTo, position)
		if position <= known.upTo || !l.names.owns(stored) {
			return position > known.upTo, nil
		}
		e, err := l.names.decode(stored)
		if e.Last {
			found.head = position
		}
		unfinished = unfinished || !e.Last
		return !e.Last, err
	})
	if err != nil {
		return 0, err
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	if found.upTo < max(known.head, l.origin) {
		l.rewound = true
		return 0, record.ErrRewound
	}
	// A stretch that ends inside an append must be read again.
	if found.upTo > l.seen.upTo && !unfinished {
		l.seen = found
	}
	return found.head, nil
}
