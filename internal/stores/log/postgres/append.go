package postgres

import (
	"context"
	"runtime"

	"github.com/jackc/pgx/v5"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

const groupBytes = 4 << 20

// request is an append on its way.
type request struct {
	ctx    context.Context
	batch  []events.Event
	stored []byte
	// follows means that it continues an earlier append of its group, so the table cannot judge it.
	follows bool
	// fence is that of the lock under which it is made, or 0.
	fence int64

	done     chan struct{}
	position events.Position // 0 if its stream was elsewhere
	err      error
}

func newRequest(ctx context.Context, batch []events.Event) (*request, error) {
	if err := record.Check(batch); err != nil {
		return nil, err
	}
	stored := record.Encode(make([]byte, 0, events.Size(batch)-len(batch)*events.EnvelopeBytes/2), batch)
	return &request{ctx: ctx, batch: batch, stored: stored, fence: fenceOf(ctx), done: make(chan struct{})}, nil
}

// Append implements [events.Log].
func (l *Log) Append(ctx context.Context, batch []events.Event) (events.Position, error) {
	r, err := newRequest(ctx, batch)
	if err != nil {
		return 0, err
	}
	if err := l.enqueue(r); err != nil {
		return 0, err
	}
	select {
	case <-ctx.Done():
		return 0, ctx.Err()
	case <-r.done:
	}
	if r.err == nil && r.position == 0 {
		return record.Settle(ctx, l, batch)
	}
	return r.position, r.err
}

func (l *Log) enqueue(r *request) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.usable(); err != nil {
		return err
	}
	l.queue = append(l.queue, r)
	select {
	case l.wake <- struct{}{}:
	default:
	}
	return nil
}

// commitGroups writes one group while the next gathers, until the log is closed and the queue empty.
func (l *Log) commitGroups() {
	for open := true; open; {
		select {
		case <-l.wake:
		case <-l.open.Done():
			open = false
		}
		for {
			// Writers that are ready to run join this group rather than pay for another.
			runtime.Gosched()
			group := l.nextGroup()
			if len(group) == 0 {
				break
			}
			err := l.commit(group)
			for _, r := range group {
				r.err = err
				if err != nil {
					r.position = 0
				}
				close(r.done)
			}
		}
	}
}

// nextGroup takes at most one append for each stream, and drops those whose caller has gone. A group has one
// fence, since it fails as a whole.
func (l *Log) nextGroup() (group []*request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var later []*request
	streams, size := make(map[events.Stream]bool, len(l.queue)), 0
	for _, r := range l.queue {
		switch stream := r.batch[0].Stream; {
		case r.ctx.Err() != nil:
		case streams[stream] || size > groupBytes || len(group) > 0 && r.fence != group[0].fence:
			later = append(later, r)
		default:
			group, streams[stream], size = append(group, r), true, size+len(r.stored)
		}
	}
	l.queue = later
	return group
}

func (l *Log) commit(group []*request) error {
	var head events.Position
	err := l.durably(context.Background(), func(ctx context.Context, conn *pgx.Conn) (err error) {
		head, err = l.write(ctx, conn, group)
		return err
	})
	if err != nil {
		return named(explainFence(err))
	}
	wrote := false
	for _, r := range group {
		if r.position != 0 {
			l.tail.Add(r.batch, r.position)
			wrote = true
		}
	}
	if wrote { // A commit of nothing waits for no standby, so it confirms no head.
		l.tail.Advance(head)
	}
	return nil
}
