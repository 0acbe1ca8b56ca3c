// Package signal lets goroutines wait for something to change, without polling.
package signal

import (
	"context"
	"sync"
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
