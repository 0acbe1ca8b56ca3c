// Package record holds what the logs share about one append: the rules for its
// shape, how a resent one is recognised, and a compact stored form.
package record

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/events"
)

var (
	// ErrClosed is what a closed log answers.
	ErrClosed = errors.New("the log is closed")
	// ErrRewound means that a server has lost events that this node has seen.
	// Their positions would be given out again, so the node must not go on.
	ErrRewound = errors.New(
		"the log has lost events that it once held, as after a restore or a failover to a lagging replica; " +
			"restart every node and rebuild the views",
	)
)

// maxStreamBytes keeps a name within what PostgreSQL can index.
const maxStreamBytes = 2000

// Check refuses a batch that is not one whole append.
func Check(batch []events.Event) error {
	if len(batch) == 0 || batch[0].Stream == "" || batch[0].Revision < 0 {
		return errors.New("an append needs an event, a stream and a revision from 0")
	}
	if len(batch[0].Stream) > maxStreamBytes {
		return fmt.Errorf("a stream's name is longer than %d bytes: %w", maxStreamBytes, events.ErrTooLarge)
	}
	for i := range batch {
		e := &batch[i]
		if e.Stream != batch[0].Stream || e.Revision != batch[0].Revision+i || e.Last != (i == len(batch)-1) {
			return fmt.Errorf(
				"event %d of an append to %q is out of place: "+
					"an append has one stream, consecutive revisions, and Last on its last event alone",
				i, batch[0].Stream)
		}
	}
	if events.Size(batch) > events.MaxAppendBytes {
		return events.ErrTooLarge
	}
	return nil
}

// Settle judges an append whose stream was not at the revision expected. If it
// was resent, it gives the position that it got before, and otherwise ErrConflict.
func Settle(ctx context.Context, log events.Log, batch []events.Event) (events.Position, error) {
	stored, err := log.ReadStream(ctx, batch[0].Stream, batch[0].Revision, len(batch))
	if err != nil {
		return 0, err
	}
	return Judge(batch, stored)
}

// Judge is [Settle] once the events at the append's revisions have been read.
func Judge(batch, stored []events.Event) (events.Position, error) {
	if !slices.EqualFunc(batch, stored, func(a, b events.Event) bool { return a.ID == b.ID }) {
		return 0, events.ErrConflict
	}
	return stored[len(stored)-1].Position, nil
}

// CheckFormat refuses a log that a later release wrote.
func CheckFormat(version int) error {
	if version > events.FormatVersion {
		return fmt.Errorf("it is in format %d, and this release reads up to format %d; upgrade Flowledger",
			version, events.FormatVersion)
	}
	return nil
}

// CheckStoredFormat is [CheckFormat] for a log's own record, which may hold a [RestoreMark] instead.
func CheckStoredFormat(version int) error {
	if version >= RestoreMark {
		return nil
	}
	return CheckFormat(version)
}
