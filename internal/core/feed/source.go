package feed

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
)

// Source is a Watermill Subscriber with one topic, whose messages a function makes.
type Source struct {
	produce func(ctx context.Context, out chan<- *message.Message)
	closed  context.Context
	close   context.CancelFunc
	running sync.WaitGroup
}

// NewSource makes a source. Produce runs from Subscribe on, and must return once its context ends.
func NewSource(produce func(ctx context.Context, out chan<- *message.Message)) *Source {
	s := &Source{produce: produce}
	s.closed, s.close = context.WithCancel(context.Background())
	return s
}

// Subscribe implements [message.Subscriber].
func (s *Source) Subscribe(ctx context.Context, _ string) (<-chan *message.Message, error) {
	if s.closed.Err() != nil {
		return nil, errors.New("the subscriber is closed")
	}
	out := make(chan *message.Message)
	s.running.Go(func() {
		defer close(out)
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.closed, cancel)()
		s.produce(ctx, out)
	})
	return out, nil
}

// Close implements [message.Subscriber].
func (s *Source) Close() error {
	s.close()
	s.running.Wait()
	return nil
}

// Grace is how long the engine's own handlers have for their verdict once their context has ended. So what they have
// just finished counts, and the router begins to close only when they are idle.
const Grace = 5 * time.Second

// Deliver sends a message and waits for the verdict on it, until some grace has passed after the context's end.
func Deliver(ctx context.Context, out chan<- *message.Message, msg *message.Message, grace time.Duration) (acked bool) {
	msg.SetContext(ctx)
	select {
	case out <- msg:
	case <-ctx.Done():
		return false
	}
	if !isJudgedBefore(msg, ctx.Done()) {
		isJudgedBefore(msg, time.After(grace))
	}
	select {
	case <-msg.Acked():
		return true
	default:
		return false
	}
}

func isJudgedBefore[T any](msg *message.Message, end <-chan T) bool {
	select {
	case <-msg.Acked():
	case <-msg.Nacked():
	case <-end:
		return false
	}
	return true
}
