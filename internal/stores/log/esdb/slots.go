package esdb

import (
	"context"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"github.com/google/uuid"

	"github.com/flowledger/flowledger/events"
)

// ReadSlot implements [events.Slots]. A slot is the last event of a stream.
func (l *Log) ReadSlot(ctx context.Context, name string) ([]byte, int, error) {
	if err := l.usable(); err != nil {
		return nil, 0, err
	}
	stored, err := l.newest(ctx, l.names.slot(name))
	if stored == nil || err != nil {
		return nil, 0, err
	}
	return stored.Data, int(stored.EventNumber) + 1, nil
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
	if result.NextExpectedVersion == 0 {
		l.keepShort(ctx, stream)
	}
	return nil
}
