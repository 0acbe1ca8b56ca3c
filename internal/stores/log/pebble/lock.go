package pebble

import (
	"context"
	"sync"
)

// Lock implements [events.Log]. Only one process has the log open, so a hold is never lost.
func (l *Log) Lock(ctx context.Context, name string) (context.Context, func(), error) {
	if _, err := l.Head(ctx); err != nil {
		return nil, nil, err
	}
	if err := l.locks.Lock(ctx, name); err != nil {
		return nil, nil, err
	}
	held, end := context.WithCancel(ctx)
	return held, sync.OnceFunc(func() {
		end()
		l.locks.Unlock(name)
	}), nil
}
