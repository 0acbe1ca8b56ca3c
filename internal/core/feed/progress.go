package feed

import (
	"context"
	"sync"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/signal"
)

// The kinds of follower.
const (
	Projector  = "projector"
	Subscriber = "subscriber"
)

// Progress is how far a follower is, and how it likes its batches.
type Progress struct {
	Name, Kind string
	// Tenant is set for a follower that only one tenant may know of.
	Tenant string
	// Pace is how long events gather between two batches while nobody waits.
	Pace time.Duration
	// Heartbeat, if set, is how often an idle follower gets an empty batch.
	Heartbeat time.Duration

	// These cut a pause short: once there are events, and at once.
	hurry, wake chan struct{}
	changed     signal.Signal

	mu       sync.Mutex
	at, want events.Position
	// begun numbers the rounds, and handled is the last that went through.
	begun, handled int
	caughtUp       bool
	behindSince    time.Time
	failure        error
}

// NewProgress is that of a follower which has not started.
func NewProgress(kind, name string, pace time.Duration) *Progress {
	return &Progress{
		Name: name, Kind: kind, Pace: pace, hurry: make(chan struct{}, 1),
		wake: make(chan struct{}, 1), behindSince: time.Now(),
	}
}

// At is the position up to which everything has been handled.
func (p *Progress) At() events.Position {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.at
}

// Failure says why the follower is stuck, or is nil.
func (p *Progress) Failure() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failure
}

// CaughtUp reports whether the follower has reached the head since it last started.
func (p *Progress) CaughtUp() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.caughtUp && p.failure == nil
}

// Lag is how long the follower has been stuck, or more than a batch behind.
func (p *Progress) Lag() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.behindSince.IsZero() {
		return 0
	}
	return time.Since(p.behindSince)
}

// Await waits until the follower has caught up and handled a position.
func (p *Progress) Await(ctx context.Context, position events.Position) error {
	return p.changed.Until(ctx, func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.caughtUp && p.at >= position {
			return true
		}
		if position > p.want {
			p.want = position
			notify(p.hurry)
		}
		return false
	})
}

// Wake asks for a batch at once, even an empty one.
func (p *Progress) Wake() { notify(p.wake) }

// AwaitRound asks for a batch at once, even an empty one, and waits until one has been handled. A round that is under
// way does not count, since it may have missed what the caller has just done.
func (p *Progress) AwaitRound(ctx context.Context) error {
	p.mu.Lock()
	underWay := p.begun
	p.mu.Unlock()
	p.Wake()
	return p.changed.Until(ctx, func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.handled > underWay
	})
}

// AwaitLagBelow waits while a follower that is otherwise well has been falling behind for longer than a limit.
func (p *Progress) AwaitLagBelow(ctx context.Context, limit time.Duration) error {
	return p.changed.Until(ctx, func() bool { return p.Lag() <= limit || !p.CaughtUp() })
}

func notify(channel chan struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}

func (p *Progress) wanted() events.Position {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.want
}

func (p *Progress) update(change func()) {
	p.mu.Lock()
	change()
	p.mu.Unlock()
	p.changed.Notify()
}

func (p *Progress) restart(at events.Position) { p.update(func() { p.at, p.caughtUp = at, false }) }

func (p *Progress) beginRound() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.begun++
}

func (p *Progress) advance(batch Batch) {
	p.update(func() {
		p.at, p.handled, p.caughtUp = batch.Through, p.begun, p.caughtUp || !batch.More
		if !batch.More {
			p.behindSince = time.Time{}
		} else if p.behindSince.IsZero() {
			p.behindSince = time.Now()
		}
	})
}

// fallBehind starts the lag, for a follower that is held up within a batch.
func (p *Progress) fallBehind() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.behindSince.IsZero() {
		p.behindSince = time.Now()
	}
}

// succeed reports whether it ends a failure.
func (p *Progress) succeed() (recovered bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	recovered, p.failure = p.failure != nil, nil
	if recovered {
		notify(p.wake) // The next batch tells whether it has caught up.
	}
	return recovered
}

// fail reports whether it is the first failure in a row.
func (p *Progress) fail(err error) (first bool) {
	p.update(func() {
		first, p.failure, p.caughtUp = p.failure == nil, err, false
		if p.behindSince.IsZero() {
			p.behindSince = time.Now()
		}
	})
	return first
}
