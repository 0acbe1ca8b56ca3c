package httpapi

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// Refusals that only HTTP has.
const (
	methodNotAllowed api.Code = "method_not_allowed"
	requestTimeout   api.Code = "request_timeout"
)

func codeOf(err error) api.Code {
	code := api.CodeOf(err)
	timedOut := errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded)
	if code == api.Internal && (timedOut || errors.Is(err, context.Canceled)) {
		return api.Unavailable
	}
	return code
}

// refusalOf shows only what was written for callers: any other error stays in the log.
func refusalOf(err error) wire.Refusal {
	refusal := wire.Refusal{Type: "about:blank"}
	switch known, ok := errors.AsType[*api.Error](err); {
	case codeOf(err) == api.Internal:
		refusal.Error = *api.Internal.Errorf("the server failed; its log has the cause")
	case ok:
		refusal.Error = *known
	case codeOf(err) == api.Unavailable:
		refusal.Error = *api.Unavailable.Errorf("the server cannot answer just now; try again")
	default:
		refusal.Error = *codeOf(err).Errorf("%v", err)
	}
	switch refusal.Code {
	case methodNotAllowed:
		refusal.Status = http.StatusMethodNotAllowed
	case requestTimeout:
		refusal.Status = http.StatusRequestTimeout
	default:
		refusal.Status = refusal.Code.Status()
	}
	refusal.Title = http.StatusText(refusal.Status)
	return refusal
}

func (c *call) refuse(err error) {
	refusal, header := refusalOf(err), c.writer.Header()
	header.Del("Content-Disposition")
	switch refusal.Status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	}
	if c.unread && c.request.ProtoMajor == 1 {
		header.Set("Connection", "close")
		defer c.drainBody()
	}
	e := newEncoder()
	_ = e.json.Encode(refusal) // Strings and numbers always encode.
	c.send(refusal.Status, []string{wire.ProblemJSON}, e.Bytes())
}

// drainBody sends the refusal at once, then discards the rest of the body for a
// moment. Many clients read nothing until they have sent everything, and
// would see a reset connection in place of the reason.
func (c *call) drainBody() {
	control := http.NewResponseController(c.writer)
	_ = control.Flush()
	_ = control.SetReadDeadline(time.Now().Add(min(2*time.Second, c.server.capacity.readTimeout)))
	_, _ = io.Copy(io.Discard, c.request.Body)
}
