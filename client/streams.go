package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// Backup implements [api.Service]. After an error, what was written is only a part.
func (c *Client) Backup(ctx context.Context, to io.Writer) error {
	return c.copyTo(ctx, at("/v1/admin/backup"), to)
}

func (c *Client) copyTo(ctx context.Context, r request, to io.Writer) error {
	return c.exchange(ctx, r, func(response *http.Response) error {
		_, err := io.Copy(to, c.streamOf(ctx, response))
		return err
	})
}

// streamOf reads a response's body, and fails as a call does whose answer is lost.
func (c *Client) streamOf(ctx context.Context, response *http.Response) io.Reader {
	return readFunc(func(p []byte) (int, error) {
		n, err := response.Body.Read(p)
		if err != nil && !errors.Is(err, io.EOF) {
			err = c.lost(ctx, err)
		}
		return n, err
	})
}

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

// longestSilence is how long a stream may say nothing, heartbeats included, before it counts as lost.
const longestSilence = time.Minute

// longestPause is about the longest wait before connecting again.
const longestPause = 5 * time.Second

// FollowEvents implements [api.Service]. Once connected it outlasts outages and
// restarts, and resumes after the last event that it handed over.
func (c *Client) FollowEvents(ctx context.Context, query api.EventQuery, handle func(api.Event) error) error {
	f := &feed{client: c, query: query, handle: handle, pauses: retry.Pauses(longestPause)}
	err := retry.Until(ctx, f.pauses, func() error {
		err := f.connect(ctx)
		temporary := errors.Is(err, api.Unavailable) || errors.Is(err, api.TooManyRequests)
		if f.failed != nil || !f.connected || !temporary {
			return backoff.Permanent(err)
		}
		return err
	})
	if f.failed == nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// feed is one following of the events, over any number of connections.
type feed struct {
	client    *Client
	query     api.EventQuery
	handle    func(api.Event) error
	connected bool
	pauses    backoff.BackOff
	// failed is handle's own error, which is never a reason to reconnect.
	failed error
}

func (f *feed) connect(ctx context.Context) error {
	r := withQuery(at("/v1/events"), f.query)
	r.header.Set("Accept", wire.EventStream)
	return f.client.exchange(ctx, r, func(response *http.Response) error {
		f.connected = true
		f.pauses.Reset()
		watchdog := time.AfterFunc(longestSilence, func() { response.Body.Close() })
		defer watchdog.Stop()
		lines := bufio.NewReader(readFunc(func(p []byte) (int, error) {
			watchdog.Reset(longestSilence)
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
		if err := json.Unmarshal(data, refusal); err != nil {
			return err
		}
		return refusal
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
