package feed

import (
	"context"
	"slices"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/retry"
)

// Follower takes the log in order, one batch at a time.
type Follower interface {
	// Resume says after which position to go on. It is asked at the start, and after each failure.
	Resume(ctx context.Context) (events.Position, error)
	// Handle takes a batch, which is empty when the follower is only asked to look after itself.
	Handle(ctx context.Context, batch Batch) error
	// Progress is the follower's own, which the feed and the follower share.
	Progress() *Progress
}

// maxPause is the longest that a follower which is stuck waits before it tries again.
const maxPause = 500 * time.Millisecond

// reader brings one follower its batches.
type reader struct {
	feed     *Feed
	follower Follower
	progress *Progress
	// cursor is nil at the start and after a failure.
	cursor *Cursor
}

// newReader lists the follower among the feed's, until forget is called.
func (f *Feed) newReader(follower Follower) *reader {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.followers = append(f.followers, follower.Progress())
	return &reader{feed: f, follower: follower, progress: follower.Progress()}
}

func (r *reader) forget() {
	r.feed.mu.Lock()
	defer r.feed.mu.Unlock()
	r.feed.followers = slices.DeleteFunc(r.feed.followers, func(p *Progress) bool { return p == r.progress })
}

// follow reads on until the context ends, through every failure.
func (r *reader) follow(ctx context.Context) {
	defer r.closeCursor()
	for ctx.Err() == nil {
		_ = retry.Until(ctx, retry.Pauses(maxPause), func() error { return r.catchUp(ctx, r.feed.Head()) })
		r.rest(ctx)
	}
}

// catchUp hands over at least one batch, and goes on up to a position.
func (r *reader) catchUp(ctx context.Context, through events.Position) error {
	for {
		batch, err := r.next(ctx)
		if err != nil {
			r.closeCursor()
			r.fail(ctx, err)
			return err
		}
		r.succeed()
		r.progress.advance(batch)
		if !batch.More || batch.Through >= through {
			return nil
		}
	}
}

func (r *reader) next(ctx context.Context) (Batch, error) {
	r.progress.beginRound()
	if r.cursor == nil {
		after, err := r.follower.Resume(ctx)
		if err != nil {
			return Batch{}, err
		}
		r.progress.restart(after)
		r.cursor = r.feed.Open(after)
	}
	batch, err := r.cursor.Read(ctx)
	if err != nil {
		return Batch{}, err
	}
	return batch, r.follower.Handle(ctx, batch)
}

func (r *reader) closeCursor() {
	if r.cursor != nil {
		r.cursor.Close()
		r.cursor = nil
	}
}

// fail shows a failure in the follower's progress, and logs the first of a row.
func (r *reader) fail(ctx context.Context, err error) {
	if ctx.Err() == nil && r.progress.fail(err) {
		r.feed.logger.Warn("a follower of the log is stuck, and will try again", "name", r.progress.Name, "error", err)
	}
}

func (r *reader) succeed() {
	if r.progress.succeed() {
		r.feed.logger.Info("a follower of the log has recovered", "name", r.progress.Name)
	}
}

// rest lets events gather for the follower's pace, then waits for some. A follower that is behind does not rest, and
// anyone who waits for it cuts the rest short.
func (r *reader) rest(ctx context.Context) {
	progress, at := r.progress, r.progress.At()
	if progress.Lag() > 0 {
		return
	}
	pace := time.NewTimer(progress.Pace)
	defer pace.Stop()
	var heartbeat <-chan time.Time
	var moved <-chan struct{}
	for gathering := true; ; {
		if !gathering || progress.wanted() > at {
			moved = r.feed.moved.Next()
			if r.feed.Head() > at {
				return
			}
		}
		select {
		case <-moved:
		case <-progress.hurry:
		case <-pace.C:
			gathering = false
			if progress.Heartbeat > 0 {
				heartbeat = time.After(progress.Heartbeat)
			}
		case <-heartbeat:
			return
		case <-progress.wake:
			return
		case <-ctx.Done():
			return
		}
	}
}

// Watch lists a follower that is no Watermill handler, and gives the function that runs it until a context ends.
func (f *Feed) Watch(follower Follower) func(context.Context) { return f.newReader(follower).follow }
