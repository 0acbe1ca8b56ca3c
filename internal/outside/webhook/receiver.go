package webhook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/webhooks"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/outbound"
)

const (
	timeout = 15 * time.Second
	// Of an answer, keptBytes are shown. Reading on up to readBytes lets the connection be used again.
	keptBytes, readBytes = 512, 64 << 10
)

var errNoAnswer = fmt.Errorf("the receiver did not answer within %v", timeout)

// receiver is a webhook with its secrets opened.
type receiver struct {
	client *outbound.Client
	url    string
	key    []byte
	body   webhooks.Body
}

type answer struct {
	status int
	text   string
}

func (c *Channel) receiverOf(tenant string, saved *events.WebhookSaved) (*receiver, error) {
	url, urlErr := c.store.Secrets.Open(webhooks.Stream(tenant), saved.URL)
	secret, err := c.store.Secrets.Open(webhooks.Stream(tenant), saved.Secret)
	if urlErr != nil || err != nil {
		return nil, fmt.Errorf("the webhook cannot be used: %w", cmp.Or(urlErr, err))
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, webhooks.SecretPrefix))
	if err != nil {
		return nil, err
	}
	body, err := webhooks.CompileBody(saved.Body)
	return &receiver{client: c.store.Outbound, url: url, key: key, body: body}, err
}

// post makes one signed request. Anything but a 2xx is an error.
func (r *receiver) post(ctx context.Context, id string, body []byte) (answer, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errNoAnswer)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, bytes.NewReader(body))
	if err != nil {
		return answer{}, errors.New("the URL is not valid") // The error would quote it.
	}
	// The receiver holds this against its own clock, so it is never the engine's, which a test may have set.
	sentAt := strconv.FormatInt(time.Now().Unix(), 10)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Flowledger")
	request.Header.Set("Webhook-Id", id)
	request.Header.Set("Webhook-Timestamp", sentAt)
	request.Header.Set("Webhook-Signature", sign(r.key, id, sentAt, body))
	response, err := r.client.Do(request)
	if err != nil {
		return answer{}, cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	// The status is the verdict, whatever becomes of the rest.
	text, _ := io.ReadAll(io.LimitReader(response.Body, readBytes))
	text = bytes.ToValidUTF8(text[:min(len(text), keptBytes)], nil)
	got := answer{response.StatusCode, strings.Join(strings.Fields(string(text)), " ")}
	return got, got.failure()
}

func (a answer) failure() error {
	switch {
	case a.status/100 == 2:
		return nil
	case a.status/100 == 3:
		return fmt.Errorf("the receiver answered %d, and redirects are not followed", a.status)
	case a.text == "":
		return fmt.Errorf("the receiver answered %d", a.status)
	}
	return fmt.Errorf("the receiver answered %d: %s", a.status, a.text)
}

func sign(key []byte, id, sentAt string, body []byte) string {
	digest := hmac.New(sha256.New, key)
	digest.Write([]byte(id + "." + sentAt + "."))
	digest.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(digest.Sum(nil))
}
