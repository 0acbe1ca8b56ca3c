package esdb

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// A restore is marked in a stream of its own, and not by a [record.RestoreMark]:
// the first release takes the newest record of a log's format for the log's beginning.
const restoreStarted, restoreFinished = "RestoreStarted", "RestoreFinished"

// movedStreamsFormat is the first format whose release finds the events after an abandoned restore.
const movedStreamsFormat = 2

type restoreNote struct {
	Abandoned int `json:"abandoned"`
}

// loadRestore learns whether a restore is unfinished, and so in which streams the events are.
func (l *Log) loadRestore(ctx context.Context) error {
	stored, err := l.newest(ctx, l.names.restores())
	if stored == nil || err != nil {
		return err
	}
	var newest restoreNote
	if err := json.Unmarshal(stored.Data, &newest); err != nil {
		return fmt.Errorf("%w: in %q: %w", events.ErrDamaged, l.names.restores(), err)
	}
	l.names.abandoned, l.names.restoreNotes = newest.Abandoned, stored.EventNumber+1
	l.unfinished, l.lastRestoreNote = stored.EventType == restoreStarted, esdb.Revision(stored.EventNumber)
	return nil
}

// Unfinished implements [record.Restorable].
func (l *Log) Unfinished() bool { return l.unfinished }

// BeginRestore implements [record.Restorable]. What an unfinished one wrote stays on the server, and is never read.
func (l *Log) BeginRestore(ctx context.Context, format int) error {
	if l.unfinished {
		l.names.abandoned++
		format = max(format, movedStreamsFormat)
	}
	head, err := l.Head(ctx)
	if err != nil {
		return err
	}
	if head != 0 {
		return record.ErrNotEmpty
	}
	if err := l.noteRestore(ctx, restoreStarted); err != nil {
		return err
	}
	return l.RaiseFormat(ctx, format)
}

// AppendAll implements [record.Restorable]. Only one append after another keeps their order.
func (l *Log) AppendAll(ctx context.Context, batches [][]events.Event) error {
	for _, batch := range batches {
		if _, err := l.Append(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

// FinishRestore implements [record.Restorable].
func (l *Log) FinishRestore(ctx context.Context) error { return l.noteRestore(ctx, restoreFinished) }

func (l *Log) noteRestore(ctx context.Context, eventType string) error {
	proposed := note(eventType, restoreNote{Abandoned: l.names.abandoned})
	result, err := l.write(ctx, l.names.restores(), l.lastRestoreNote, proposed)
	if hasCode(err, esdb.ErrorCodeWrongExpectedVersion) {
		return record.ErrSuperseded
	} else if err != nil {
		return err
	}
	l.lastRestoreNote, l.names.restoreNotes = esdb.Revision(result.NextExpectedVersion), result.NextExpectedVersion+1
	return nil
}
