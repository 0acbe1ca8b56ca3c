package esdb

import (
	"context"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"github.com/google/uuid"

	"github.com/flowledger/flowledger/events"
)

// ReadSlot implements [events.Slots]. A slot is the last event of a stream. The server's reads may lag behind its
// writes, so it waits for what this node has written.
func (l *Log) ReadSlot(ctx context.Context, name string) (data []byte, version int, err error) {
	if err := l.usable(); err != nil {
		return nil, 0, err
	}
	stream := l.names.slot(name)
	l.mu.Lock()
	written := l.slotVersions[stream]
	l.mu.Unlock()
	err = untilReadable(ctx, func(ctx context.Context) (bool, error) {
		stored, err := l.newest(ctx, stream)
		if stored != nil {
			data, version = stored.Data, int(stored.EventNumber)+1
		}
		return version >= written, err
	})
	return data, version, err
}

// WriteSlot implements [events.Slots].
func (l *Log) WriteSlot(ctx context.Context, name string, version int, data []byte) error {
	if err := l.usable(); err != nil {
		return err
	}
	var expected esdb.ExpectedRevision = esdb.Revision(uint64(version - 1))
	switch version {
	case events.AnyVersion:
		expected = esdb.Any{}
	case 0:
		expected = esdb.NoStream{}
	}
	stream := l.names.slot(name)
	result, err := l.write(ctx, stream, expected, esdb.EventData{
		EventID: uuid.New(), EventType: "SlotWritten", ContentType: esdb.ContentTypeBinary, Data: data,
	})
	if hasCode(err, esdb.ErrorCodeWrongExpectedVersion) {
		return events.ErrConflict
	}
	if err != nil {
		return err
	}
	l.mu.Lock()
	l.slotVersions[stream] = max(l.slotVersions[stream], int(result.NextExpectedVersion)+1)
	l.mu.Unlock()
	if result.NextExpectedVersion == 0 {
		l.keepShort(ctx, stream)
	}
	return nil
}
