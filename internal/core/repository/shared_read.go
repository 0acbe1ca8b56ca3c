package repository

import (
	"context"

	"github.com/flowledger/flowledger/events"
)

// sharedRead is one reading of a stream's end, for all who asked before it began.
type sharedRead[S Aggregate[S]] struct {
	done  chan struct{}
	found *Snapshot[S]
	err   error
}

// readTogether lets many readers of a busy stream share round trips, without giving any of them an answer older than
// their question.
func (r *Repository[S]) readTogether(ctx context.Context, stream events.Stream) (*Snapshot[S], error) {
	r.mu.Lock()
	next, running := r.sharedReads[stream]
	if next == nil {
		next = &sharedRead[S]{done: make(chan struct{})}
		r.sharedReads[stream] = next
	}
	r.mu.Unlock()
	if !running {
		go r.runSharedReads(stream)
	}
	select {
	case <-next.done:
		return next.found, next.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (r *Repository[S]) runSharedReads(stream events.Stream) {
	for next := r.takeSharedRead(stream); next != nil; next = r.takeSharedRead(stream) {
		next.found, next.err = r.refresh(r.store.Life, stream)
		if next.err != nil && r.store.Guard.Stopped() != nil {
			next.err = r.store.Guard.Stopped()
		}
		close(next.done)
	}
}

// takeSharedRead gives the read that is to follow, or nil when nobody waits for one.
func (r *Repository[S]) takeSharedRead(stream events.Stream) *sharedRead[S] {
	r.mu.Lock()
	defer r.mu.Unlock()
	next := r.sharedReads[stream]
	if next == nil {
		delete(r.sharedReads, stream)
	} else {
		r.sharedReads[stream] = nil
	}
	return next
}
