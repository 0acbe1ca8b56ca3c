package feed

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/ThreeDotsLabs/watermill"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/message/router/middleware"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/signal"
)

// Follower is a projector or a subscriber: it takes the log in order, one batch at a time.
type Follower interface {
	// Resume says after which position to deliver. It is asked at the start, and after each failure.
	Resume(ctx context.Context) (events.Position, error)
	// Handle takes a batch, which is empty when the follower is only asked to look after itself.
	Handle(ctx context.Context, batch Batch) error
	// Progress is the follower's own, which the feed and the follower share.
	Progress() *Progress
}

// NewRouter makes a Watermill router with a handler for each follower.
func NewRouter(f *Feed, followers ...Follower) (*message.Router, error) {
	// Failures are logged once, as they begin and end, by the subscription.
	router, err := message.NewRouter(message.RouterConfig{CloseTimeout: 15 * time.Second}, watermill.NopLogger{})
	if err != nil {
		return nil, err
	}
	router.AddMiddleware(noteFailure, middleware.Recoverer)
	for _, follower := range followers {
		name := follower.Progress().Name
		router.AddConsumerHandler(name, name, &subscriber{feed: f, follower: follower}, func(msg *message.Message) error {
			return follower.Handle(msg.Context(), deliveryOf(msg).batch)
		})
	}
	return router, nil
}

// delivery rides in a message's context, so that a batch is never encoded for the ride.
type delivery struct {
	batch Batch
	err   error
}

type deliveryKey struct{}

func deliveryOf(msg *message.Message) *delivery {
	return msg.Context().Value(deliveryKey{}).(*delivery)
}

func noteFailure(next message.HandlerFunc) message.HandlerFunc {
	return func(msg *message.Message) ([]*message.Message, error) {
		produced, err := next(msg)
		deliveryOf(msg).err = err
		return produced, err
	}
}

// subscriber is the log as a Watermill Subscriber for one follower. One message
// is in flight; after a nack it goes on from where the follower says.
type subscriber struct {
	feed     *Feed
	follower Follower
	stop     context.CancelFunc
	running  sync.WaitGroup
}

func (s *subscriber) Subscribe(ctx context.Context, _ string) (<-chan *message.Message, error) {
	ctx, s.stop = context.WithCancel(ctx)
	messages := make(chan *message.Message)
	s.running.Go(func() {
		defer close(messages)
		var backoff signal.Backoff
		for progress := s.follower.Progress(); ; {
			err := s.deliver(ctx, messages, &backoff)
			if ctx.Err() != nil {
				return
			}
			if progress.fail(err) {
				s.feed.logger.Warn("a follower of the log is stuck, and will try again", "name", progress.Name, "error", err)
			}
			backoff.Wait(ctx, 500*time.Millisecond)
		}
	})
	return messages, nil
}

func (s *subscriber) Close() error {
	if s.stop != nil {
		s.stop()
	}
	s.running.Wait()
	return nil
}

func (s *subscriber) deliver(ctx context.Context, messages chan<- *message.Message, backoff *signal.Backoff) error {
	progress := s.follower.Progress()
	after, err := s.follower.Resume(ctx)
	if err != nil {
		return err
	}
	progress.restart(after)
	cursor := s.feed.Open(after)
	defer cursor.Close()
	for {
		batch, err := cursor.Read(ctx)
		if err == nil {
			err = send(ctx, messages, batch)
		}
		if err != nil {
			return err
		}
		backoff.Reset()
		if progress.advance(batch) {
			s.feed.logger.Info("a follower of the log has recovered", slog.String("name", progress.Name))
		}
		if !batch.More {
			s.rest(ctx, cursor, progress)
		}
	}
}

func send(ctx context.Context, messages chan<- *message.Message, batch Batch) error {
	msg, carried := message.NewMessage("", nil), &delivery{batch: batch}
	msg.SetContext(context.WithValue(ctx, deliveryKey{}, carried))
	select {
	case messages <- msg:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-msg.Acked():
		return nil
	case <-msg.Nacked():
		return carried.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// rest lets events gather for the follower's pace, then waits for some. Anyone who waits for the follower cuts it
// short.
func (s *subscriber) rest(ctx context.Context, cursor *Cursor, progress *Progress) {
	pace := time.NewTimer(progress.Pace)
	defer pace.Stop()
	var heartbeat <-chan time.Time
	var moved <-chan struct{}
	for gathering := true; ; {
		if !gathering || progress.wanted() > cursor.after {
			moved = s.feed.moved.Next()
			if s.feed.Head() > cursor.after {
				return
			}
		}
		select {
		case <-moved:
		case <-progress.hurry:
		case <-pace.C:
			gathering = false
			if progress.Heartbeat > 0 {
				heartbeat = time.After(progress.Heartbeat)
			}
		case <-heartbeat:
			return
		case <-progress.poke:
			return
		case <-ctx.Done():
			return
		}
	}
}

// Report says how far a follower is.
func (f *Feed) Report(p *Progress) api.Follower {
	report := api.Follower{Name: p.Name, Kind: p.Kind, Progress: 1, LagSeconds: p.Lag().Seconds()}
	if head, at := f.Head(), p.At(); at < head {
		report.Progress = float64(at) / float64(head)
	}
	if err := p.Failure(); err != nil {
		report.Error = fmt.Sprint(err)
	}
	return report
}
