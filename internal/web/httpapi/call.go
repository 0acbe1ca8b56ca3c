package httpapi

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/gate"
)

// call is one request on its way through a route.
type call struct {
	server  *server
	route   *route
	writer  http.ResponseWriter
	request *http.Request
	ctx     context.Context
	session gate.Session
	body    []byte
	began   time.Time
	// status, if set, replaces the route's.
	status int
	// streaming is true once the status has gone out, after which no refusal can.
	streaming bool
	// unread is true while the client may still be sending the body.
	unread bool

	// What it holds of the server's capacity.
	slot             *slots
	buffered, parsed int64
}

func (s *server) handler(r *route) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		c := s.begin(w, request, r)
		defer c.end()
		err := c.run()
		c.record(err)
		if err == nil {
			return
		}
		if c.streaming {
			// The client must not take a part for the whole.
			panic(http.ErrAbortHandler)
		}
		c.refuse(err)
	}
}

func (s *server) begin(w http.ResponseWriter, request *http.Request, r *route) *call {
	c := &call{server: s, route: r, writer: w, request: request, ctx: request.Context(), began: time.Now()}
	// net/http lifts the deadline once the body has been read. Without a body it would end the context.
	c.unread = request.ContentLength != 0
	if c.unread {
		_ = http.NewResponseController(w).SetReadDeadline(c.began.Add(s.capacity.readTimeout))
	}
	return c
}

// run reads the body before it takes a slot, so that a slow sender holds none.
func (c *call) run() (err error) {
	defer func() {
		if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // net/http compares it so too.
			panic(cause)
		} else if cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if !c.route.open {
		if err := c.admit(); err != nil {
			return err
		}
	}
	if err := c.readBody(); err != nil {
		return err
	}
	switch {
	case c.route.probe:
	case c.route.open:
		err = c.takeSlot(&c.server.capacity.anonymous)
	default:
		err = c.takeSlot(&c.server.capacity.requests)
	}
	if err != nil {
		return err
	}
	return c.route.serve(c)
}

func (c *call) id() string { return c.request.PathValue("id") }

func (c *call) record(err error) {
	code, took := codeOf(err), time.Since(c.began)
	if c.server.Observe != nil {
		c.server.Observe(c.route.operation, code, took)
	}
	level := slog.LevelDebug
	switch {
	case code == api.Internal:
		level = slog.LevelError
	case code == api.Unavailable && !c.route.probe && !errors.Is(err, context.Canceled):
		level = slog.LevelWarn
	}
	if !c.server.Logger.Enabled(c.ctx, level) {
		return
	}
	attrs := []slog.Attr{
		slog.String("operation", c.route.operation), slog.String("path", c.request.URL.Path),
		slog.String("from", c.request.RemoteAddr), slog.Duration("took", took),
	}
	if err != nil {
		attrs = append(attrs, slog.String("code", string(code)), slog.String("error", err.Error()))
	}
	c.server.Logger.LogAttrs(c.ctx, level, "request", attrs...)
}
