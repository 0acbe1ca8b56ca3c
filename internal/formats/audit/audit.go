// Package audit seals, verifies, backs up and restores a log. Each streams: its memory does not grow with the log.
package audit

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/flowledger/flowledger/events"
)

const pageEvents = 2000

// source hands over events in order. The place is where one lies, for people: "line 7" or "position 9".
type source func(visit func(e *events.Event, at place) error) error

type place struct {
	unit   string
	number uint64
}

func (p place) String() string { return fmt.Sprint(p.unit, " ", p.number) }

// fault is what is wrong with the events, as opposed to a failure to read them.
type fault string

func (f fault) Error() string { return string(f) }

func faultf(format string, args ...any) error { return fault(fmt.Sprintf(format, args...)) }

func describe(e *events.Event) string {
	return fmt.Sprintf("%s %s (revision %d of %q)", e.Type, e.ID, e.Revision, e.Stream)
}

// snapshot gives the log so far, and a format that is enough for it. A format is
// raised before the events that need it, so one that is read after the head covers them.
func snapshot(ctx context.Context, log events.Log) (read source, format int, err error) {
	head, err := log.Head(ctx)
	if err != nil {
		return nil, 0, err
	}
	format, err = log.Format(ctx)
	if err != nil {
		return nil, 0, err
	}
	return logSource(ctx, log, head), format, nil
}

// logSource reads a log up to a position. If it meets erased events it reads on, since their erasure may have come
// since.
func logSource(ctx context.Context, log events.Log, head events.Position) source {
	return func(visit func(*events.Event, place) error) error {
		metErased := false
		for after := events.Position(0); after < head; {
			page, err := log.ReadAll(ctx, after, pageEvents)
			switch {
			case errors.Is(err, events.ErrDamaged):
				return fault(err.Error())
			case err != nil:
				return err
			case len(page) == 0:
				return faultf("the events between positions %d and %d are missing", after, head)
			}
			for i := 0; i < len(page) && after < head; i++ {
				after, metErased = page[i].Position, metErased || page[i].IsErased()
				if err := visit(&page[i], place{"position", uint64(after)}); err != nil {
					return err
				}
			}
			if after == head && metErased {
				metErased = false
				head, err = log.Head(ctx)
				if err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// extend gives the digest of a run of events with one more at its end.
func extend(digest, hash events.Hash) events.Hash {
	var both [2 * sha256.Size]byte
	copy(both[copy(both[:], digest[:]):], hash[:])
	return sha256.Sum256(both[:])
}
