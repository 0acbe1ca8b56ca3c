package esdb

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// names gives a log's streams on the server, which all begin with its prefix:
//
//	PREFIX/TENANT/KIND/ID      events, percent-encoded, with the envelope as JSON metadata
//	PREFIX:log                 the log's id and format
//	PREFIX:checkpoint:NAME     a subscriber's place
//	PREFIX:lock:NAME           whether a lock is taken
//	PREFIX:slot:N:NAME         a slot, after N notes of restores: each restore begins with none
//	PREFIX:withheld            the erasures that have been carried out
//	PREFIX:restore             each restore's start and end
//	PREFIX:N/TENANT/KIND/ID    events, if N restores were given up before: the server cannot take theirs back
type names struct {
	prefix    string
	abandoned int
	// restoreNotes is the length of the stream of restores.
	restoreNotes uint64
}

func (n names) eventStreams() string {
	if n.abandoned > 0 {
		return n.prefix + ":" + strconv.Itoa(n.abandoned) + "/"
	}
	return n.prefix + "/"
}

func (n names) restores() string { return n.prefix + ":restore" }

func (n names) stream(stream events.Stream) string {
	return n.eventStreams() + strings.ReplaceAll(url.PathEscape(string(stream)), "%2F", "/")
}

func (n names) withheld() string { return n.prefix + ":withheld" }

func (n names) about() string { return n.prefix + ":log" }

func (n names) checkpoint(name string) string {
	return n.prefix + ":checkpoint:" + url.PathEscape(name)
}

func (n names) lock(name string) string { return n.prefix + ":lock:" + url.PathEscape(name) }

func (n names) slot(name string) string {
	return n.prefix + ":slot:" + strconv.FormatUint(n.restoreNotes, 10) + ":" + url.PathEscape(name)
}

// owns tells the log's events from the server's own, other applications' and checkpoints.
func (n names) owns(stored *esdb.RecordedEvent) bool {
	return strings.HasPrefix(stored.StreamID, n.eventStreams())
}

func encode(batch []events.Event) ([]esdb.EventData, error) {
	proposed := make([]esdb.EventData, len(batch))
	for i := range batch {
		e := &batch[i]
		envelope, err := json.Marshal(record.EnvelopeOf(e))
		if err != nil {
			return nil, err
		}
		proposed[i] = esdb.EventData{
			EventID: e.ID, EventType: e.Type, ContentType: esdb.ContentTypeJson, Data: e.Data,
			Metadata: envelope,
		}
	}
	return proposed, nil
}

func (n names) decode(stored *esdb.RecordedEvent) (events.Event, error) {
	var envelope record.Envelope
	stream, err := url.PathUnescape(strings.TrimPrefix(stored.StreamID, n.eventStreams()))
	err = errors.Join(err, json.Unmarshal(stored.UserMetadata, &envelope))
	if err != nil {
		return events.Event{}, fmt.Errorf("%w: revision %d of %q: %w", events.ErrDamaged, stored.EventNumber,
			stored.StreamID, err)
	}
	e := envelope.Event()
	e.Position, e.Stream, e.Revision = positionOf(stored), events.Stream(stream), int(stored.EventNumber)
	e.ID, e.Type, e.Data = stored.EventID, stored.EventType, stored.Data
	return e, nil
}

// A position is a byte offset, so only that of a stored event may be sent back
// to the server. Its two halves are equal for everything written over gRPC.

func positionOf(stored *esdb.RecordedEvent) events.Position {
	return events.Position(stored.Position.Commit)
}

func at(position events.Position) esdb.Position {
	return esdb.Position{Commit: uint64(position), Prepare: uint64(position)}
}
