// Package locks gives locks by name, within one process.
package locks

import (
	"context"
	"sync"
)

// Table has a lock for each name, and keeps nothing for names not in use. The zero Table is ready to use.
type Table struct {
	mu sync.Mutex
	// queues has an entry for each name that is held, with those who wait for it.
	queues map[string][]chan struct{}
}

// TryLock takes a lock if nobody has it.
func (l *Table) TryLock(name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.takeFree(name)
}

// IsHeld reports whether anyone has a lock.
func (l *Table) IsHeld(name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, held := l.queues[name]
	return held
}

func (l *Table) takeFree(name string) bool {
	if _, held := l.queues[name]; held {
		return false
	}
	if l.queues == nil {
		l.queues = map[string][]chan struct{}{}
	}
	l.queues[name] = nil
	return true
}

// Lock waits for a lock, first come first served.
func (l *Table) Lock(ctx context.Context, name string) error {
	l.mu.Lock()
	if l.takeFree(name) {
		l.mu.Unlock()
		return nil
	}
	turn := make(chan struct{})
	l.queues[name] = append(l.queues[name], turn)
	l.mu.Unlock()
	select {
	case <-turn:
		return nil
	case <-ctx.Done():
		go func() { <-turn; l.Unlock(name) }()
		return ctx.Err()
	}
}

// Unlock passes a lock to whoever has waited longest.
func (l *Table) Unlock(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	queue := l.queues[name]
	if len(queue) == 0 {
		delete(l.queues, name)
		return
	}
	l.queues[name] = queue[1:]
	close(queue[0])
}
