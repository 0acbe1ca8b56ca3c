package httpapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// follower writes server-sent events. Nothing is queued for it: a client that
// reads slowly holds up its own feed, and is dropped at the write deadline.
type follower struct {
	call *call
	// unflushed wakes the flusher, so that a burst of events shares one flush.
	unflushed chan struct{}

	mutex  sync.Mutex
	frame  *encoder
	broken bool
}

func followEvents(c *call, query api.EventQuery) (written, error) {
	query.After = cmp.Or(c.request.Header.Get(wire.LastEventID), query.After)
	// A first page brings out any refusal while the status can still say so.
	first := query
	first.Limit = 1
	if _, err := c.session.Events(c.ctx, first); err != nil {
		return written{}, err
	}
	stop, err := c.beginWaiting()
	if err != nil {
		return written{}, err
	}
	defer stop()
	c.setHeaders([]string{wire.EventStream})
	c.writer.Header().Set("X-Accel-Buffering", "no")
	if c.request.Method == http.MethodHead {
		return written{}, nil
	}

	f := &follower{call: c, unflushed: make(chan struct{}, 1), frame: newEncoder()}
	err = f.follow(query)
	if f.broken || c.ctx.Err() != nil {
		return written{}, nil
	}
	if codeOf(err) == api.Internal {
		c.server.Logger.Error("the event feed failed", "error", err)
	}
	return written{}, send(f, "event: error\n", refusalOf(cmp.Or[error](err, api.Unavailable)))
}

func (f *follower) follow(query api.EventQuery) error {
	ctx, cancel := context.WithCancelCause(f.call.ctx)
	var flusher sync.WaitGroup
	defer flusher.Wait()
	defer cancel(nil)
	flusher.Go(func() { cancel(f.keepAlive(ctx)) })
	err := f.call.session.FollowEvents(ctx, query, func(event api.Event) error {
		return send(f, "id: "+event.Position+"\n", wire.EventOf(event))
	})
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	return err
}

func send[T any](f *follower, heading string, data T) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.frame.Reset()
	f.frame.WriteString(heading + "data: ")
	if err := f.frame.json.Encode(data); err != nil {
		return fmt.Errorf("encode an event: %w", err)
	}
	f.frame.WriteByte('\n')
	if _, err := f.call.stream().Write(f.frame.Bytes()); err != nil {
		f.broken = true
		return err
	}
	select {
	case f.unflushed <- struct{}{}:
	default:
	}
	return nil
}

// keepAlive flushes what has been sent, and beats so that proxies keep the connection.
func (f *follower) keepAlive(ctx context.Context) error {
	beats := time.NewTicker(f.call.server.capacity.heartbeat)
	defer beats.Stop()
	err := f.flush(": following\n\n")
	for err == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-f.unflushed:
			err = f.flush("")
		case <-beats.C:
			err = f.stillAllowed(ctx)
			if err == nil {
				err = f.flush(": still here\n\n")
			}
		}
	}
	return err
}

func (f *follower) flush(comment string) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	out := f.call.stream()
	_, err := out.Write([]byte(comment))
	err = errors.Join(err, out.FlushError())
	if err != nil {
		f.broken = true
	}
	return err
}

// stillAllowed asks the gate again, so that a revoked token or role ends its streams.
func (f *follower) stillAllowed(ctx context.Context) error {
	credentials, err := credentialsOf(f.call.request.Header)
	if err != nil {
		return err
	}
	session, err := f.call.server.gate.Admit(ctx, credentials)
	if err != nil {
		return err
	}
	_, err = session.Events(ctx, api.EventQuery{Paging: api.Paging{Limit: 1}})
	return err
}
