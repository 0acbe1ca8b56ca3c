package subscribers

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/flowledger/flowledger/commands"
	"github.com/flowledger/flowledger/internal/core/feed"
)

// All is every subscriber of an engine.
type All struct {
	engine    *commands.Engine
	effects   []*Subscriber
	scheduler *scheduler
}

// New makes the subscribers. Their effects run until the context ends.
func New(life context.Context, engine *commands.Engine) *All {
	// Someone waits for a child or a message, and nobody for the rest.
	const brisk, calm = 2 * time.Millisecond, 50 * time.Millisecond
	return &All{engine: engine, scheduler: newScheduler(engine), effects: []*Subscriber{
		newSubscriber(life, engine, "calls", brisk, each(calls)),
		newSubscriber(life, engine, "deletes", calm, deletes),
		newSubscriber(life, engine, "repins", calm, each(repins)),
	}}
}

// Followers are the subscribers, for a router.
func (a *All) Followers() []feed.Follower {
	followers := []feed.Follower{a.scheduler}
	for _, subscriber := range a.effects {
		followers = append(followers, subscriber)
	}
	return followers
}

// RunTimers fires timers and timed triggers until the context ends.
func (a *All) RunTimers(ctx context.Context) { a.scheduler.run(ctx) }

// Close waits for the effects to stop and saves the checkpoints, once the context has ended and the router has stopped.
func (a *All) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	for _, subscriber := range a.effects {
		subscriber.running.Wait()
		subscriber.save(ctx)
	}
}

// Settle returns once nothing more follows from the log and the clock as they are.
func (a *All) Settle(ctx context.Context) error {
	head, err := a.engine.Log.Head(ctx)
	for err == nil {
		for _, subscriber := range a.effects {
			if err := subscriber.settle(ctx, head); err != nil {
				return err
			}
		}
		if _, err := a.scheduler.fireDue(ctx, head); err != nil {
			return err
		}
		before := head
		head, err = a.engine.Log.Head(ctx)
		if err == nil && head == before {
			break
		}
	}
	return err
}

// guarded turns a panic into a failure, so that one instance cannot stop the node again and again.
func guarded(try func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return try()
}
