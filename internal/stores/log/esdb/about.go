package esdb

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"github.com/google/uuid"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// about is what a log says of itself, in each event of a stream of its own. Every release obeys the newest.
type about struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
}

func (l *Log) decodeAbout(stored *esdb.RecordedEvent) (found about, err error) {
	if stored == nil || json.Unmarshal(stored.Data, &found) != nil || found.ID == "" {
		return about{}, fmt.Errorf("the stream %q is not Flowledger's; choose another prefix", l.names.about())
	}
	return found, nil
}

// create proposes an id, and reads whichever won.
func (l *Log) create(ctx context.Context) (first *esdb.RecordedEvent, err error) {
	proposed := note("LogCreated", about{Format: events.FirstFormat, ID: uuid.NewString()})
	_, err = l.write(ctx, l.names.about(), esdb.NoStream{}, proposed)
	if err != nil && !hasCode(err, esdb.ErrorCodeWrongExpectedVersion) {
		return nil, err
	}
	err = untilReadable(ctx, func(ctx context.Context) (readable bool, err error) {
		first, err = l.oldest(ctx, l.names.about())
		return first != nil, err
	})
	return first, err
}

// identify reads the log's id and checks its format, after making the log if need be.
func (l *Log) identify(ctx context.Context) error {
	first, err := l.oldest(ctx, l.names.about())
	if err == nil && first == nil {
		first, err = l.create(ctx)
	}
	if err != nil {
		return err
	}
	created, err := l.decodeAbout(first)
	if err != nil {
		return err
	}
	if first.Position.Commit == noPosition {
		return errors.New("the server gives no positions when a stream is read; it must be version 22.10 or later")
	}
	l.id, l.origin = created.ID, positionOf(first)
	l.seen = stretch{upTo: l.origin}
	format, _, err := l.readFormat(ctx)
	if err != nil {
		return err
	}
	return record.CheckFormat(format)
}

// readFormat gives the format, and the revision of the event that set it.
func (l *Log) readFormat(ctx context.Context) (format int, revision uint64, err error) {
	stored, err := l.newest(ctx, l.names.about())
	if err != nil {
		return 0, 0, err
	}
	found, err := l.decodeAbout(stored)
	if err != nil || found.ID != l.id {
		return 0, 0, record.ErrRewound
	}
	return found.Format, stored.EventNumber, nil
}

// Format implements [events.Log].
func (l *Log) Format(ctx context.Context) (int, error) {
	if err := l.usable(); err != nil {
		return 0, err
	}
	format, _, err := l.readFormat(ctx)
	return format, err
}

// RaiseFormat implements [events.Log].
func (l *Log) RaiseFormat(ctx context.Context, format int) error {
	if err := l.usable(); err != nil {
		return err
	}
	return untilReadable(ctx, func(ctx context.Context) (bool, error) {
		current, revision, err := l.readFormat(ctx)
		if err != nil || current >= format {
			return true, err
		}
		raised := note("FormatRaised", about{Format: format, ID: l.id})
		_, err = l.write(ctx, l.names.about(), esdb.Revision(revision), raised)
		if hasCode(err, esdb.ErrorCodeWrongExpectedVersion) {
			return false, nil
		}
		return err == nil, err
	})
}

// Writable implements [events.Log]. Only a leader answers a read, and a leader takes appends.
func (l *Log) Writable(ctx context.Context) error {
	_, err := l.Format(ctx)
	return err
}
