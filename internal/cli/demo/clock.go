package demo

import (
	"sync"
	"time"
)

// Clock begins some days ago, and catches up with the system's while Seed plays,
// so that the office's history is spread over them.
type Clock struct {
	mu     sync.Mutex
	behind time.Duration
	alarms map[*time.Timer]bool
}

// NewClock gives the clock for the engine that is to be seeded.
func NewClock() *Clock { return &Clock{behind: 78 * time.Hour, alarms: map[*time.Timer]bool{}} }

// Now is the office's time.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Now().Add(-c.behind)
}

// WakeAt may wake early, and is then asked again.
func (c *Clock) WakeAt(at time.Time, wake func()) (stop func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	alarm := time.AfterFunc(min(time.Until(at)+c.behind, time.Minute), wake)
	c.alarms[alarm] = true
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		alarm.Stop()
		delete(c.alarms, alarm)
	}
}

// skip moves the clock on, but never past the system's.
func (c *Clock) skip(by time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.behind = max(c.behind-by, 0)
	for alarm := range c.alarms {
		if alarm.Stop() {
			alarm.Reset(0)
		}
	}
}
