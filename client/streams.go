package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// Backup implements [api.Service]. After an error, what was written is only a part.
func (c *Client) Backup(ctx context.Context, to io.Writer) error {
	return c.exchange(ctx, at("/v1/admin/backup"), func(response *http.Response) error {
		_, err := io.Copy(to, readFunc(func(p []byte) (int, error) {
			n, err := response.Body.Read(p)
			if err != nil && !errors.Is(err, io.EOF) {
				err = c.lost(ctx, err)
			}
			return n, err
		}))
		return err
	})
}

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

// silence is how long a stream may say nothing, heartbeats included, before it counts as lost.
const silence = time.Minute

// FollowEvents implements [api.Service]. Once connected it outlasts outages and
// restarts, and resumes after the last event that it handed over.
func (c *Client) FollowEvents(ctx context.Context, query api.EventQuery, handle func(api.Event) error) error {
	f := &feed{client: c, query: query, handle: handle}
	for {
		err := f.connect(ctx)
		if f.failed != nil {
			return f.failed
		}
		if !f.connected || (!errors.Is(err, api.Unavailable) && !errors.Is(err, api.TooManyRequests)) {
			return err
		}
		f.pause = min(2*f.pause+50*time.Millisecond, 5*time.Second)
		select {
		case <-time.After(f.pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// feed is one following of the events, over any number of connections.
type feed struct {
	client    *Client
	query     api.EventQuery
	handle    func(api.Event) error
	connected bool
	pause     time.Duration
	// failed is handle's own error, which is never a reason to reconnect.
	failed error
}

func (f *feed) connect(ctx context.Context) error {
	r := withQuery(at("/v1/events"), f.query)
	r.header.Set("Accept", wire.EventStream)
	return f.client.exchange(ctx, r, func(response *http.Response) error {
		f.connected, f.pause = true, 0
		watchdog := time.AfterFunc(silence, func() { response.Body.Close() })
		defer watchdog.Stop()
		lines := bufio.NewReader(readFunc(func(p []byte) (int, error) {
			watchdog.Reset(silence)
			defer watchdog.Stop()
			return response.Body.Read(p)
		}))
		refusing := false
		for {
			line, err := lines.ReadBytes('\n')
			if err != nil || ctx.Err() != nil {
				return f.client.lost(ctx, err)
			}
			refusing = refusing || bytes.HasPrefix(line, []byte("event: error"))
			if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
				if err := f.receive(data, refusing); err != nil {
					return err
				}
			}
		}
	})
}

func (f *feed) receive(data []byte, refusing bool) error {
	if refusing {
		refusal := &api.Error{}
		return cmp.Or[error](json.Unmarshal(data, refusal), refusal)
	}
	var event api.Event
	if err := json.Unmarshal(data, &event); err != nil {
		return api.Internal.Errorf("%s sent an event that does not parse: %v", f.client.server, err)
	}
	f.client.seen.advance(event.Position)
	f.query.After, f.query.Cursor = event.Position, ""
	f.failed = f.handle(event)
	return f.failed
}
