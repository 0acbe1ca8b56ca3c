package esdb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"google.golang.org/grpc/metadata"

	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// maxCalls bounds the calls under way, and so the connections, subscriptions aside.
const maxCalls = 32

// clients lends each call a client of its own. A shared client that fails to
// reconnect closes for good, leaves its other callers hanging, and panics them
// when it is closed. One with a single user can simply be thrown away.
type clients struct {
	config *esdb.Configuration
	slots  chan struct{}
	calls  sync.WaitGroup

	mu     sync.Mutex
	idle   []*esdb.Client
	closed bool
}

func newClients(config *esdb.Configuration) *clients {
	return &clients{config: config, slots: make(chan struct{}, maxCalls)}
}

// call runs work that is safe to repeat, and tries once more if the connection
// was at fault. It returns when the context ends, even while the client, which
// takes no context for that, is still connecting.
func call[T any](
	ctx context.Context, c *clients, work func(context.Context, *esdb.Client) (T, error),
) (none T, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	select {
	case c.slots <- struct{}{}:
	case <-ctx.Done():
		return none, named(ctx.Err())
	}
	var result T
	done := make(chan error, 1)
	started := c.start(func() {
		defer func() { <-c.slots }()
		attempt := func(ctx context.Context, client *esdb.Client) (err error) {
			result, err = work(ctx, client)
			return err
		}
		err := c.lend(ctx, attempt)
		if hasCode(err, esdb.ErrorUnavailable, esdb.ErrorAborted, esdb.ErrorCodeUnknown) && ctx.Err() == nil {
			err = c.lend(ctx, attempt)
		}
		done <- err
	})
	if !started {
		<-c.slots
		return none, record.ErrClosed
	}
	select {
	case err := <-done:
		return result, named(err)
	case <-ctx.Done():
		return none, named(ctx.Err())
	}
}

// start runs work in the background, unless the clients are closed. Closing waits for it.
func (c *clients) start(work func()) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.calls.Go(work)
	}
	return !c.closed
}

func (c *clients) lend(ctx context.Context, work func(context.Context, *esdb.Client) error) error {
	client, err := c.take()
	if err != nil {
		return err
	}
	// The client means to send this header and does not; without it a follower answers reads from stale data.
	ctx = metadata.AppendToOutgoingContext(ctx, "requires-leader", "true")
	err = work(ctx, client)
	if hasCode(err, esdb.ErrorCodeNotLeader) {
		err = work(ctx, client) // It has turned to the leader by now.
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil || hasCode(err, esdb.ErrorCodeWrongExpectedVersion) {
		c.idle = append(c.idle, client)
		return err
	}
	_ = client.Close()
	if ctx.Err() == nil {
		c.dropIdle() // They are connected to the same node.
	}
	return err
}

func (c *clients) take() (*esdb.Client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.idle) - 1; last >= 0 {
		client := c.idle[last]
		c.idle = c.idle[:last]
		return client, nil
	}
	return esdb.NewClient(c.config)
}

func (c *clients) dropIdle() {
	for _, client := range c.idle {
		_ = client.Close()
	}
	c.idle = nil
}

func (c *clients) close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.calls.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropIdle()
}

func hasCode(err error, codes ...esdb.ErrorCode) bool {
	known, ok := errors.AsType[*esdb.Error](err)
	return ok && slices.Contains(codes, known.Code())
}

// named says which store an error is from.
func named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the EventStoreDB server: %w", err)
}
