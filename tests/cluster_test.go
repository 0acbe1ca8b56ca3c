package tests

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flowledger/flowledger/internal/engine"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/projections"
)

// cluster is several nodes on one log and one store of views, both real and in memory, with faults in between.
type cluster struct {
	t     testing.TB
	log   events.Log
	views projections.Views
	nodes []node
	reads atomic.Int64
	// faults, if set, is asked before each call to a store.
	faults atomic.Pointer[func(call string) fault]
}

type fault int

const (
	healthy fault = iota
	// fails does nothing and says so; timesOut does it and says that it failed; stalls takes its time.
	fails
	timesOut
	stalls
	// lies is what no store may do: it says that it did, and did not.
	lies
)

var errInjected = errors.New("an injected fault")

func newCluster(t testing.TB, size int) *cluster {
	c := &cluster{
		t: t, nodes: make([]node, size), log: must(stores.OpenLog(t.Context(), stores.Memory, "", quiet)),
		views: must(stores.OpenViews(t.Context(), stores.Memory, "", quiet)),
	}
	t.Cleanup(func() { ok(t, errors.Join(c.log.Close(), c.views.Close())) })
	for i := range size {
		c.restart(i)
	}
	return c
}

// restart replaces a node by one that remembers nothing.
func (c *cluster) restart(i int) {
	if c.nodes[i].Engine != nil {
		ok(c.t, c.nodes[i].Close())
	}
	opened, err := engine.Start(engine.Config{Log: "shared:", Views: "shared:", Logger: quiet}, faultyLog{c.log, c},
		faultyViews{c.views, c})
	c.nodes[i] = wrap(c.t, opened, err)
}

func (c *cluster) inject(faults func(call string) fault) { c.faults.Store(&faults) }

func (c *cluster) heal() { c.faults.Store(nil) }

// through makes a call to a store, as the faults allow.
func (c *cluster) through(call string, do func() error) error {
	if faults := c.faults.Load(); faults != nil {
		switch (*faults)(call) {
		case fails:
			return errInjected
		case timesOut:
			_ = do()
			return errInjected
		case stalls:
			time.Sleep(700 * time.Millisecond)
		case lies:
			return nil
		}
	}
	return do()
}

type faultyLog struct {
	events.Log
	*cluster
}

func (l faultyLog) Append(ctx context.Context, batch []events.Event) (position events.Position, err error) {
	err = l.through("append", func() (err error) { position, err = l.Log.Append(ctx, batch); return err })
	return position, err
}

func (l faultyLog) ReadStream(
	ctx context.Context, stream events.Stream, from, limit int,
) (read []events.Event, err error) {
	l.reads.Add(1)
	err = l.through("read", func() (err error) { read, err = l.Log.ReadStream(ctx, stream, from, limit); return err })
	return read, err
}

// Follow hands over only what was stored, as a server would.
func (l faultyLog) Follow(ctx context.Context, after events.Position, handle func([]events.Event) error) error {
	return l.Log.Follow(ctx, after, func(batch []events.Event) error {
		stored := make([]events.Event, len(batch))
		for i, e := range batch {
			stored[i], stored[i].Fact = e, nil
		}
		return l.through("follow", func() error { return handle(stored) })
	})
}

func (faultyLog) Close() error { return nil }

type faultyViews struct {
	projections.Views
	*cluster
}

func (v faultyViews) Commit(
	ctx context.Context, space projections.Space, expected, next string, changes projections.Changes,
) error {
	if faults := v.faults.Load(); faults != nil && (*faults)("put") == lies {
		changes.Put = nil
	}
	return v.through("commit", func() error { return v.Views.Commit(ctx, space, expected, next, changes) })
}

func (faultyViews) Close() error { return nil }
