// Package esdb is a log in EventStoreDB or KurrentDB that several nodes can share.
//
// Its tests run the real client against package esdbtest, a stand-in. They prove
// this side of the protocol only, unless FLOWLEDGER_TEST_ESDB names a real server.
package esdb

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"github.com/google/uuid"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/checkpoints"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// timeout bounds every call but a subscription. The client gives reads no deadline.
const timeout = 15 * time.Second

// noPosition is what a server sends for a position that it does not know.
const noPosition = math.MaxUint64

// Log is an [events.Log]. Its positions are the server's.
type Log struct {
	*checkpoints.Buffer
	id      string
	names   names
	clients *clients
	// origin is the position of the log's id. None of its events lies before that.
	origin events.Position
	open   context.Context
	stop   context.CancelFunc

	mu      sync.Mutex
	seen    stretch
	rewound bool
}

// Open connects to an esdb:// or esdb+discover:// URL. Its parameter "prefix" keeps several logs apart on one server.
func Open(ctx context.Context, url string, logger *slog.Logger) (*Log, error) {
	config, names, err := parse(url, logger)
	if err != nil {
		return nil, fmt.Errorf("the URL is wrong: %w", err)
	}
	l := &Log{names: names, clients: newClients(config)}
	if err := l.identify(ctx); err != nil {
		l.clients.close()
		return nil, err
	}
	l.open, l.stop = context.WithCancel(context.Background())
	l.Buffer = checkpoints.NewBuffer(&storedCheckpoints{log: l, bounded: map[string]bool{}}, logger)
	return l, nil
}

// note makes an event for one of the log's own streams.
func note[T any](eventType string, data T) esdb.EventData {
	text, _ := json.Marshal(data)
	return esdb.EventData{EventID: uuid.New(), EventType: eventType, ContentType: esdb.ContentTypeJson, Data: text}
}

// ID implements [events.Log].
func (l *Log) ID() string { return l.id }

// Append implements [events.Log].
func (l *Log) Append(ctx context.Context, batch []events.Event) (events.Position, error) {
	if err := errors.Join(record.Check(batch), l.usable()); err != nil {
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
	result, err := l.write(ctx, l.names.stream(batch[0].Stream), expected, proposed...)
	switch {
	case err == nil && result.CommitPosition != 0 && result.CommitPosition != noPosition:
		return events.Position(result.CommitPosition), nil
	case err == nil || hasCode(err, esdb.ErrorCodeWrongExpectedVersion):
		// The server need not give a resent append's position.
		return record.Settle(ctx, l, batch)
	case status.Code(err) == codes.InvalidArgument && strings.Contains(err.Error(), "Maximum Append"):
		return 0, fmt.Errorf("%w: %w", events.ErrTooLarge, err)
	}
	return 0, err
}

// write may send the events twice. The server knows them by their ids.
func (l *Log) write(
	ctx context.Context, stream string, expected esdb.ExpectedRevision, proposed ...esdb.EventData,
) (*esdb.WriteResult, error) {
	return call(ctx, l.clients, func(ctx context.Context, client *esdb.Client) (*esdb.WriteResult, error) {
		return client.AppendToStream(ctx, stream, esdb.AppendToStreamOptions{ExpectedRevision: expected}, proposed...)
	})
}

// usable says why no call can succeed any more, or gives nil.
func (l *Log) usable() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.open.Err() != nil:
		return record.ErrClosed
	case l.rewound:
		return record.ErrRewound
	}
	return nil
}

// Close implements [events.Log].
func (l *Log) Close() error {
	l.stop()
	l.Buffer.Close()
	l.clients.close()
	return nil
}
