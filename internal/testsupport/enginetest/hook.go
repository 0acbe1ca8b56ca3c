package enginetest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/base/signal"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// Loopback is the allow-list of a node that calls a test's own servers.
var Loopback = []string{"127.0.0.1"}

// patience is how long a test waits for something that should be a matter of moments.
const patience = time.Minute

// Hook is a real web server that takes webhooks' requests.
type Hook struct {
	URL string

	t       testing.TB
	arrived signal.Signal
	mu      sync.Mutex
	posts   []Post
	answer  func(Post) int
}

// Post is one request to a hook.
type Post struct {
	ID     string
	Header http.Header
	Body   []byte
	// Notice is the body, if that is one.
	api.Notice
}

// NewHook starts a hook that answers 200 until it is told otherwise.
func NewHook(t testing.TB) *Hook {
	h := &Hook{t: t, answer: func(Post) int { return http.StatusOK }}
	server := httptest.NewServer(http.HandlerFunc(h.take))
	t.Cleanup(server.Close)
	h.URL = server.URL
	return h
}

func (h *Hook) take(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	post := Post{ID: r.Header.Get("Webhook-Id"), Header: r.Header, Body: body}
	_ = json.Unmarshal(body, &post.Notice)
	h.mu.Lock()
	h.posts = append(h.posts, post)
	answer := h.answer
	h.mu.Unlock()
	h.arrived.Notify()
	w.WriteHeader(answer(post))
}

// Answer has a function give the status for each later request. It may block.
func (h *Hook) Answer(status func(Post) int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.answer = status
}

// Answers gives every later request one status.
func (h *Hook) Answers(status int) { h.Answer(func(Post) int { return status }) }

// Posts gives the requests so far.
func (h *Hook) Posts() []Post {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clip(h.posts)
}

// Await gives the requests once there are at least so many.
func (h *Hook) Await(count int) []Post {
	h.t.Helper()
	return h.Until(func(posts []Post) bool { return len(posts) >= count })
}

// Until gives the requests once something holds of them.
func (h *Hook) Until(holds func([]Post) bool) []Post {
	h.t.Helper()
	ctx, cancel := context.WithTimeout(h.t.Context(), patience)
	defer cancel()
	if h.arrived.Until(ctx, func() bool { return holds(h.Posts()) }) != nil {
		h.t.Fatalf("the hook has had %d requests, and waits in vain for more", len(h.Posts()))
	}
	return h.Posts()
}

// AwaitWebhook gives a webhook's deliveries, newest first, once something holds of them. The node that sends saves
// them a moment after it has made them, and tells nobody.
func AwaitWebhook(t testing.TB, s api.Service, id string, holds func([]api.NoticeDelivery) bool) []api.NoticeDelivery {
	t.Helper()
	return awaitDeliveries(t, holds, func(ctx context.Context, query api.DeliveryQuery) (deliveryPage, error) {
		return s.WebhookDeliveries(ctx, id, query)
	})
}

// AwaitMail is AwaitWebhook for a tenant's mail.
func AwaitMail(t testing.TB, s api.Service, holds func([]api.NoticeDelivery) bool) []api.NoticeDelivery {
	t.Helper()
	return awaitDeliveries(t, holds, s.MailDeliveries)
}

type deliveryPage = api.Page[api.NoticeDelivery]

func awaitDeliveries(
	t testing.TB,
	holds func([]api.NoticeDelivery) bool,
	list func(context.Context, api.DeliveryQuery) (deliveryPage, error),
) []api.NoticeDelivery {
	t.Helper()
	var found []api.NoticeDelivery
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	err := retry.Until(ctx, retry.Pauses(50*time.Millisecond), func() (err error) {
		found, err = paging.All(func(part api.Paging) (api.Page[api.NoticeDelivery], error) {
			return list(ctx, api.DeliveryQuery{Paging: part})
		})
		if err == nil && !holds(found) {
			return errors.New("not yet")
		}
		return err
	})
	if err != nil {
		t.Fatalf("%v; the latest of %d deliveries are %+v", err, len(found), found[:min(len(found), 5)])
	}
	return found
}

// AwaitMetric waits for a whole line of the metrics.
func (n Node) AwaitMetric(line string) {
	n.T.Helper()
	ctx, cancel := context.WithTimeout(n.T.Context(), patience)
	defer cancel()
	_ = retry.Until(ctx, retry.Pauses(50*time.Millisecond), func() error {
		if !strings.Contains(n.Metrics(), line+"\n") {
			return errors.New("not yet")
		}
		return nil
	})
	Contains(n.T, n.Metrics(), line+"\n")
}

// Exactly holds of a list with so many deliveries of a status.
func Exactly(count int, status api.DeliveryStatus) func([]api.NoticeDelivery) bool {
	return func(all []api.NoticeDelivery) bool {
		others := func(d api.NoticeDelivery) bool { return d.Status != status }
		return len(slices.DeleteFunc(slices.Clone(all), others)) == count
	}
}
