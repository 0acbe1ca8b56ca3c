package commands

import (
	"context"
	"sync"
)

// locks gives one turn at a time for each name, and keeps nothing for names not in use.
type locks struct {
	mu sync.Mutex
	// queues has an entry for each name that is held, with those who wait for it.
	queues map[string][]chan struct{}
}

// try takes a turn if nobody has it.
func (l *locks) try(name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.takeFree(name)
}

func (l *locks) held(name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, held := l.queues[name]
	return held
}

func (l *locks) takeFree(name string) bool {
	if _, held := l.queues[name]; held {
		return false
	}
	if l.queues == nil {
		l.queues = map[string][]chan struct{}{}
	}
	l.queues[name] = nil
	return true
}

// lock waits for a turn, first come first served.
func (l *locks) lock(ctx context.Context, name string) error {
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
		go func() { <-turn; l.unlock(name) }()
		return ctx.Err()
	}
}

func (l *locks) unlock(name string) {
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
