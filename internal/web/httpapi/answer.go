package httpapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// Header values that every answer shares. Nothing may append to them.
var (
	jsonType = []string{wire.JSON}
	noSniff  = []string{"nosniff"}
	noStore  = []string{"no-store"}
)

// encoder is a buffer with a JSON encoder that writes to it.
type encoder struct {
	bytes.Buffer
	json *json.Encoder
}

func newEncoder() *encoder {
	e := &encoder{}
	e.json = json.NewEncoder(&e.Buffer)
	e.json.SetEscapeHTML(false)
	return e
}

var encoders = sync.Pool{New: func() any { return newEncoder() }}

func (e *encoder) recycle() {
	if e.Cap() <= 4*smallBytes {
		e.Reset()
		encoders.Put(e)
	}
}

// answer sends a route's result as JSON.
func answer[R any](c *call, result *R) error {
	e := encoders.Get().(*encoder)
	defer e.recycle()
	if err := e.json.Encode(result); err != nil {
		return fmt.Errorf("encode the answer: %w", err)
	}
	return c.succeed(jsonType, e.Bytes())
}

// sendFile sends users' own content, in such a way that a browser runs none of it.
func (c *call) sendFile(media string, content []byte) (written, error) {
	c.writer.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; sandbox")
	return written{}, c.succeed([]string{media}, content)
}

func (c *call) succeed(media []string, content []byte) error {
	// A read can be refused for want of memory. A command has already happened.
	if len(content) > smallBytes && c.route.method == http.MethodGet {
		if err := c.reserveBuffer(len(content)); err != nil {
			return err
		}
	}
	c.send(cmp.Or(c.status, c.route.status), media, content)
	return nil
}

// send gives up the slot first, so that a slow reader holds none.
func (c *call) send(status int, media []string, content []byte) {
	c.releaseSlot()
	c.setHeaders(media)
	// net/http counts a short body itself, unless it is flushed early.
	if len(content) > 1024 || c.unread {
		c.writer.Header()["Content-Length"] = []string{strconv.Itoa(len(content))}
	}
	c.extendWriteDeadline()
	c.writer.WriteHeader(status)
	_, _ = c.writer.Write(content) // A client that has gone is told nothing.
}

func (c *call) setHeaders(media []string) {
	header := c.writer.Header()
	header["Content-Type"], header["X-Content-Type-Options"] = media, noSniff
	if c.request.Method == http.MethodGet {
		header["Cache-Control"] = noStore
	}
	if c.session != nil {
		if position := c.session.Position(); position != "" {
			header[wire.Position] = []string{position}
		}
	}
}

func (c *call) extendWriteDeadline() {
	_ = http.NewResponseController(c.writer).SetWriteDeadline(time.Now().Add(c.server.capacity.writeTimeout))
}

// stream is a response of any length, which drops a client that stops reading.
type stream struct {
	http.ResponseWriter
	call *call
}

func (c *call) stream() stream { return stream{c.writer, c} }

func (s stream) WriteHeader(status int) {
	s.call.streaming = true
	s.call.extendWriteDeadline()
	s.ResponseWriter.WriteHeader(status)
}

func (s stream) Write(p []byte) (int, error) {
	s.call.streaming = true
	s.call.extendWriteDeadline()
	return s.ResponseWriter.Write(p)
}

func (s stream) FlushError() error {
	s.call.extendWriteDeadline()
	return http.NewResponseController(s.ResponseWriter).Flush()
}

func (s stream) Flush()                      { _ = s.FlushError() }
func (s stream) Unwrap() http.ResponseWriter { return s.ResponseWriter }

// saveAs makes the answer a download.
func (c *call) saveAs(name string) {
	c.writer.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
