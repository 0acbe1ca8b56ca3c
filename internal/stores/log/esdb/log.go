// Package esdb is a log in EventStoreDB or KurrentDB that several nodes can share.
//
// Its tests run the real client against package esdbtest, a stand-in. They prove
// this side of the protocol only, unless FLOWLEDGER_TEST_ESDB names a real server.
package esdb

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"sync"
	"time"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"github.com/google/uuid"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/locks"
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

	unfinished      bool // a restore was, when the log was opened
	lastRestoreNote esdb.ExpectedRevision

	locks locks.Table // has one caller at a time ask the server for a name
	lease record.Lease

	withheld withheld
	// passing is held while a search for the head goes on without its caller.
	passing sync.Mutex

	mu           sync.Mutex
	sightings    map[string]sighting // by a lock's stream
	slotVersions map[string]int      // that this node has written, by a slot's stream
	seen         stretch
	rewound      bool
}

// Open connects to an esdb:// or esdb+discover:// URL. Its parameter "prefix" keeps several logs apart on one server.
func Open(ctx context.Context, url string, logger *slog.Logger) (*Log, error) {
	config, names, err := parse(url, logger)
	if err != nil {
		return nil, fmt.Errorf("the URL is wrong: %w", err)
	}
	l := &Log{
		names: names, clients: newClients(config), lastRestoreNote: esdb.NoStream{},
		lease: record.DefaultLease, sightings: map[string]sighting{}, slotVersions: map[string]int{},
	}
	if err := l.load(ctx); err != nil {
		l.clients.close()
		return nil, err
	}
	l.open, l.stop = context.WithCancel(context.Background())
	l.Buffer = checkpoints.NewBuffer(&storedCheckpoints{log: l, bounded: map[string]bool{}}, logger)
	return l, nil
}

func (l *Log) load(ctx context.Context) error {
	if err := l.identify(ctx); err != nil {
		return err
	}
	if err := l.loadRestore(ctx); err != nil || l.unfinished {
		return err
	}
	return l.readNotes(ctx)
}

// note makes an event for one of the log's own streams.
func note[T any](eventType string, data T) esdb.EventData {
	text, _ := json.Marshal(data)
	return esdb.EventData{EventID: uuid.New(), EventType: eventType, ContentType: esdb.ContentTypeJson, Data: text}
}

// ID implements [events.Log].
func (l *Log) ID() string { return l.id }

// write may send the events twice. The server knows them by their ids.
func (l *Log) write(
	ctx context.Context, stream string, expected esdb.ExpectedRevision, proposed ...esdb.EventData,
) (*esdb.WriteResult, error) {
	return call(ctx, l.clients, func(ctx context.Context, client *esdb.Client) (*esdb.WriteResult, error) {
		return client.AppendToStream(ctx, stream, esdb.AppendToStreamOptions{ExpectedRevision: expected}, proposed...)
	})
}

// keepShort lets a scavenge free a stream's old events, and reports whether that is settled. A user without the right
// to ask for it can go without.
func (l *Log) keepShort(ctx context.Context, stream string) bool {
	_, err := l.write(ctx, "$$"+stream, esdb.NoStream{}, note("$metadata", map[string]int{"$maxCount": 10}))
	return err == nil || hasCode(err, esdb.ErrorCodeWrongExpectedVersion, esdb.ErrorCodeAccessDenied)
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
