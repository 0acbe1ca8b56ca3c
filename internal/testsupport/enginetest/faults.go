package enginetest

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/blobs"
	"github.com/flowledger/flowledger/projections"
)

// Fault is what a store does with one call.
type Fault int

// The faults.
const (
	Healthy Fault = iota
	// Fails does nothing and says so.
	Fails
	// TimesOut does it and says that it failed.
	TimesOut
	// Stalls takes its time.
	Stalls
	// Lies is what no store may do: it says that it did, and did not.
	Lies
)

var errInjected = errors.New("an injected fault")

// Inject has a function choose the fault of each call: "append", "read", "follow", "writable" or "slot" of the
// log, "commit" or "put" of the views, "file", or "send".
func (c *Cluster) Inject(faults func(call string) Fault) { c.faults.Store(&faults) }

// BeforeAppend has a function see each append first. It may block, and its error is the append's.
func (c *Cluster) BeforeAppend(see func(context.Context, []events.Event) error) {
	c.appends.Store(&see)
}

// Heal ends the faults.
func (c *Cluster) Heal() {
	c.faults.Store(nil)
	c.appends.Store(nil)
}

// through makes a call to a store, as the faults allow.
func (c *Cluster) through(call string, do func() error) error {
	if faults := c.faults.Load(); faults != nil {
		switch (*faults)(call) {
		case Fails:
			return errInjected
		case TimesOut:
			_ = do()
			return errInjected
		case Stalls:
			time.Sleep(700 * time.Millisecond)
		case Lies:
			return nil
		}
	}
	return do()
}

type faultyLog struct {
	events.Log
	cluster *Cluster
}

func (l faultyLog) Append(ctx context.Context, batch []events.Event) (position events.Position, err error) {
	if see := l.cluster.appends.Load(); see != nil {
		if err := (*see)(ctx, batch); err != nil {
			return 0, err
		}
	}
	err = l.cluster.through("append", func() (err error) {
		position, err = l.Log.Append(ctx, batch)
		return err
	})
	return position, err
}

func (l faultyLog) ReadStream(
	ctx context.Context, stream events.Stream, from, limit int,
) (read []events.Event, err error) {
	l.cluster.Reads.Add(1)
	err = l.cluster.through("read", func() (err error) {
		read, err = l.Log.ReadStream(ctx, stream, from, limit)
		return err
	})
	return read, err
}

// Follow hands over only what was stored, as a server would.
func (l faultyLog) Follow(ctx context.Context, after events.Position, handle func([]events.Event) error) error {
	return l.Log.Follow(ctx, after, func(batch []events.Event) error {
		stored := make([]events.Event, len(batch))
		for i, e := range batch {
			stored[i], stored[i].Fact = e, nil
		}
		return l.cluster.through("follow", func() error { return handle(stored) })
	})
}

func (l faultyLog) Writable(ctx context.Context) error {
	return l.cluster.through("writable", func() error { return l.Log.Writable(ctx) })
}

func (l faultyLog) WriteSlot(ctx context.Context, name string, version int, data []byte) error {
	return l.cluster.through("slot", func() error { return l.Log.WriteSlot(ctx, name, version, data) })
}

func (faultyLog) Close() error { return nil }

type faultyViews struct {
	projections.Views
	cluster *Cluster
}

func (v faultyViews) Commit(
	ctx context.Context, space projections.Space, expected, next string, changes projections.Changes,
) error {
	if faults := v.cluster.faults.Load(); faults != nil && (*faults)("put") == Lies {
		changes.Put = nil
	}
	return v.cluster.through("commit", func() error { return v.Views.Commit(ctx, space, expected, next, changes) })
}

func (faultyViews) Close() error { return nil }

type faultyFiles struct {
	blobs.Store
	cluster *Cluster
}

func (f faultyFiles) Delete(ctx context.Context, key blobs.Key) error {
	return f.cluster.through("file", func() error { return f.Store.Delete(ctx, key) })
}

type faultyNetwork struct{ cluster *Cluster }

func (n faultyNetwork) RoundTrip(request *http.Request) (*http.Response, error) {
	answer := httptest.NewRecorder()
	err := n.cluster.through("send", func() error {
		if request.Context().Err() == nil {
			n.cluster.receiver.ServeHTTP(answer, request)
		}
		return request.Context().Err()
	})
	if err != nil {
		return nil, err
	}
	return answer.Result(), nil
}
