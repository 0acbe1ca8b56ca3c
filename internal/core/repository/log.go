package repository

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/retry"
)

// pageEvents is how many events one read of a stream asks for.
const pageEvents = 1024

// Head is the position of the log's last event, whichever node wrote it.
func (s *Store) Head(ctx context.Context) (events.Position, error) {
	head, err := s.Log.Head(ctx)
	if err != nil {
		return 0, LogFailure(ctx, err)
	}
	return head, nil
}

// ReadStream gives at most limit of a stream's events from a revision on, as stored.
func (s *Store) ReadStream(ctx context.Context, stream events.Stream, from, limit int) ([]events.Event, error) {
	page, err := s.Log.ReadStream(ctx, stream, from, limit)
	if err != nil {
		return nil, LogFailure(ctx, err)
	}
	return page, nil
}

// checkHolds fails if a stream is shorter than this node knows it to be. Every append to it would conflict, for ever.
func (s *Store) checkHolds(ctx context.Context, stream events.Stream, length int) error {
	if length == 0 {
		return nil
	}
	last, err := s.ReadStream(ctx, stream, length-1, 1)
	if err == nil && len(last) == 0 {
		return api.Unavailable.Errorf("the log has lost events of %s that it had confirmed; restart every node, and run "+
			"flowledger rebuild", stream)
	}
	return err
}

// Replay hands over a stream's decoded events from a revision on. It fails at one that cannot be read.
func (s *Store) Replay(ctx context.Context, stream events.Stream, from int, visit func(*events.Event) error) error {
	for {
		page, err := s.ReadStream(ctx, stream, from, pageEvents)
		if err != nil {
			return err
		}
		page = events.DecodeAll(page)
		for i := range page {
			if unreadable, is := page[i].Fact.(*events.Unreadable); is {
				return s.unreadable(ctx, unreadable.Cause)
			}
			if err := visit(&page[i]); err != nil {
				return err
			}
		}
		if len(page) < pageEvents {
			return nil
		}
		from += len(page)
	}
}

// unreadable is the error for something stored that this release cannot read. If a later one wrote it, the node stops.
func (s *Store) unreadable(ctx context.Context, cause error) error {
	if err := s.Guard.Check(ctx); err != nil {
		return err
	}
	return api.Internal.Errorf("%v; run audit verify", cause)
}

// LogFailure is what a caller is told of an error of the log's.
func LogFailure(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return ctx.Err()
	case errors.Is(err, events.ErrDamaged):
		return api.Internal.Errorf("%v", err)
	case errors.Is(err, api.Unavailable):
		return err
	}
	return api.Unavailable.Errorf("the log cannot be reached: %v", err)
}

// append writes a batch, even if its caller has gone. It settles an unknown outcome by sending the same events again.
func (s *Store) append(ctx context.Context, batch []events.Event) (events.Position, error) {
	const patience = 10 * time.Second
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	if err := s.prepareFor(ctx, batch); err != nil {
		return 0, err
	}
	ctx = context.WithoutCancel(ctx)
	if s.SharedLog {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	position, err := s.Log.Append(ctx, batch)
	if !isSettled(err) {
		position, err = s.resend(ctx, batch)
	}
	switch {
	case err == nil:
		s.written.Raise(position)
		return position, nil
	case errors.Is(err, events.ErrConflict):
		return 0, events.ErrConflict
	case errors.Is(err, events.ErrTooLarge):
		return 0, api.TooLarge.Errorf("the command would write %d KiB at once, and the limit is %d KiB",
			events.Size(batch)>>10, events.MaxAppendBytes>>10)
	}
	return 0, api.Unavailable.Errorf("the log did not confirm the command, which may or may not have taken effect: %v",
		err)
}

// prepareFor raises the log's format if some events need it.
func (s *Store) prepareFor(ctx context.Context, batch []events.Event) error {
	if err := s.Guard.Stopped(); err != nil {
		return err
	}
	for i := range batch {
		if err := s.Guard.Require(ctx, events.FormatOf(&batch[i])); err != nil {
			return LogFailure(ctx, err)
		}
	}
	return nil
}

// isSettled reports whether it is known what became of an append.
func isSettled(err error) bool {
	return err == nil || errors.Is(err, events.ErrConflict) || errors.Is(err, events.ErrTooLarge)
}

func (s *Store) resend(ctx context.Context, batch []events.Event) (position events.Position, err error) {
	_ = retry.Until(ctx, retry.Pauses(time.Second), func() error {
		position, err = s.Log.Append(ctx, batch)
		if isSettled(err) {
			return nil
		}
		return err
	}, backoff.WithMaxTries(2))
	return position, err
}
