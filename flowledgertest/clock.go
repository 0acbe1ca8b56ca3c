package flowledgertest

import (
	"sync"
	"time"
)

// Clock is a flowledger.Clock that moves only when told to.
type Clock struct {
	mu      sync.Mutex
	now     time.Time
	waiting map[*sleeper]struct{}
}

type sleeper struct {
	until time.Time
	wake  func()
}

// NewClock stands at nine in the morning, UTC, on Monday 5 January 2026.
func NewClock() *Clock {
	return &Clock{now: time.Date(2026, time.January, 5, 9, 0, 0, 0, time.UTC), waiting: map[*sleeper]struct{}{}}
}

// Now is the clock's time.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// WakeAt calls wake once the clock has reached a time, unless stop is called first.
func (c *Clock) WakeAt(at time.Time, wake func()) (stop func()) {
	s := &sleeper{at, wake}
	c.mu.Lock()
	c.waiting[s] = struct{}{}
	c.mu.Unlock()
	c.Advance(0)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.waiting, s)
	}
}

// Advance moves the clock forward in one jump, as if the engine had been off meanwhile.
func (c *Clock) Advance(by time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.now.Add(max(by, 0))
	for s := range c.waiting {
		if !s.until.After(c.now) {
			delete(c.waiting, s)
			s.wake()
		}
	}
}
