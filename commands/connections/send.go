package connections

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/connection"
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/release"
	"github.com/flowledger/flowledger/internal/core/outbound"
)

const idempotencyKey = "Idempotency-Key"

// Send makes one attempt at a job that is a request. An error means that the connection could not be read, and that
// nothing was sent.
func (h Handler) Send(ctx context.Context, job api.Job) (instance.Response, error) {
	id, _ := graph.ConnectionOf(job.Type)
	found, err := h.Store.Connections.State(ctx, h.Caller, id)
	if err != nil {
		return instance.Response{}, err
	}
	h.Counts.InFlight.Add(1)
	defer h.Counts.InFlight.Add(-1)
	response := h.send(ctx, found, instance.RequestOf(job.Inputs), job.ID)
	h.Counts.ByClass[min(response.Status/100, 5)].Add(1)
	return response, nil
}

func (h Handler) send(
	ctx context.Context, through *connection.State, asked instance.Request, key string,
) instance.Response {
	ctx, cancel := context.WithTimeout(ctx, asked.Timeout)
	defer cancel()
	secret, err := h.open(through)
	if err != nil {
		return instance.Response{Failure: err.Error(), Final: true}
	}
	request, err := newRequest(ctx, through.Saved.URL, secret, asked)
	if err != nil {
		return instance.Response{Failure: err.Error(), Final: true}
	}
	if key != "" {
		request.Header.Set(idempotencyKey, key)
	}
	began := time.Now()
	response, err := h.exchange(request, secret)
	response.Took = time.Since(began)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		response.Failure = fmt.Sprintf("no answer came within %v", asked.Timeout)
	case err != nil:
		response.Failure = withoutSecrets(err.Error(), secret)
		response.Final = errors.Is(err, outbound.ErrNotListed) || errors.Is(err, errTooLarge)
	}
	return response
}

// open gives a connection's headers in the clear.
func (h Handler) open(through *connection.State) (http.Header, error) {
	if through.Saved == nil {
		return nil, fmt.Errorf("there is no connection %q; make it, then retry", through.ID)
	}
	secret := http.Header{}
	for name, sealed := range through.Saved.Headers {
		value, err := h.Store.Secrets.Open(events.KindConnection.Stream(h.Caller.Tenant, through.ID), sealed)
		if err != nil {
			return nil, fmt.Errorf("the header %q cannot be read: %w", name, err)
		}
		secret.Set(name, value)
	}
	return secret, nil
}

func newRequest(ctx context.Context, base string, secret http.Header, asked instance.Request) (*http.Request, error) {
	target, err := join(base, asked)
	if err != nil {
		return nil, err
	}
	header := http.Header{"Accept": {"application/json, */*;q=0.8"}, "User-Agent": {"Flowledger/" + release.Version()}}
	if asked.HasBody {
		header.Set("Content-Type", "application/json")
	}
	for name := range secret {
		header.Set(name, secret.Get(name))
	}
	var body io.Reader
	if asked.HasBody {
		body = strings.NewReader(encodeBody(asked.Body, header.Get("Content-Type")))
	}
	request, err := http.NewRequestWithContext(ctx, asked.Method, target, body)
	if err != nil {
		return nil, err
	}
	request.Header = header
	return request, nil
}

// join adds a request's path and query to those of the connection's URL.
func join(base string, asked instance.Request) (string, error) {
	target, err := url.Parse(base)
	if err != nil {
		return "", err
	}
	path := target.EscapedPath()
	if asked.Path != "" {
		path = strings.TrimSuffix(path, "/") + asked.Path
	}
	joined := (&url.URL{Scheme: target.Scheme, Host: target.Host}).String() + path
	if query := strings.Trim(target.RawQuery+"&"+asked.Query, "&"); query != "" {
		joined += "?" + strings.ReplaceAll(query, " ", "%20")
	}
	return joined, nil
}

// encodeBody gives JSON, except that text goes as it is to a connection that names a type other than JSON.
func encodeBody(body any, contentType string) string {
	if text, isText := body.(string); isText && !isJSON(contentType) {
		return text
	}
	// Within a list, text and nil are written as JSON too.
	list := values.Text([]any{body})
	return list[1 : len(list)-1]
}
