// Package signal lets goroutines wait for something to change, without polling.
package signal

import (
	"context"
	"sync"
	"time"
)

// Signal wakes everyone who waits. Take the channel before looking at the
// state that it guards, and no change is missed. The zero Signal is ready to use.
type Signal struct {
	mu   sync.Mutex
	next chan struct{}
}

// Next is closed by the next Notify.
func (s *Signal) Next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

// Notify wakes those who wait. With none it costs next to nothing.
func (s *Signal) Notify() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}

// Until waits for a condition that is looked at again after each Notify.
func (s *Signal) Until(ctx context.Context, holds func() bool) error {
	for !holds() {
		next := s.Next()
		if holds() {
			break
		}
		select {
		case <-next:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Backoff spaces out attempts at something that keeps failing. The zero Backoff is ready to use.
type Backoff struct{ last time.Duration }

// Wait pauses for twice as long as last time, from 10 ms up to a limit. It reports false if the context ended.
func (b *Backoff) Wait(ctx context.Context, limit time.Duration) bool {
	b.last = min(max(2*b.last, 10*time.Millisecond), limit)
	timer := time.NewTimer(b.last)
	defer timer.Stop()
	select {
	case <-timer.C:
		return true
	case <-ctx.Done():
		return false
	}
}

// Reset starts again from the shortest pause.
func (b *Backoff) Reset() { b.last = 0 }
