package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// request is a call on its way to the server. Once err is set, it is never sent.
type request struct {
	method, path string
	body         []byte
	// maxBytes, if set, replaces the limit on the body.
	maxBytes int
	// upload, if set, is streamed in place of the body.
	upload *api.Upload
	header http.Header
	err    error
}

// at fills each %s of a path with an id, which stays one segment whatever it holds.
func at(path string, ids ...string) request {
	r := request{method: http.MethodGet, header: http.Header{}}
	for _, id := range ids {
		if id == "" {
			r.err = api.InvalidRequest.Errorf("the id is empty; say what the call is about")
		}
		segment := url.PathEscape(id)
		if id == "." || id == ".." {
			segment = strings.Repeat("%2E", len(id))
		}
		before, after, _ := strings.Cut(path, "%s")
		r.path, path = r.path+before+segment, after
	}
	r.path += path
	return r
}

func withQuery[Q any](r request, query Q) request {
	r.path += wire.EncodeQuery(query)
	return r
}

func withJSON[B any](r request, method string, body B) request {
	r.method = method
	r.header.Set("Content-Type", wire.JSON)
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(body); err != nil {
		r.err = api.InvalidRequest.Errorf("the request cannot be written as JSON: %v", err)
	}
	r.body = encoded.Bytes()
	return r
}

func withFile(r request, source []byte) request {
	r.method, r.body = http.MethodPost, source
	r.header.Set("Content-Type", wire.Bytes)
	return r
}

func get[R any](ctx context.Context, c *Client, r request) (result R, err error) {
	content, _, err := c.fetch(ctx, r)
	if err != nil {
		return result, err
	}
	if err := json.Unmarshal(content, &result); err != nil {
		return result, api.Internal.Errorf("the answer of %s is not Flowledger's (%v); check the server's address",
			c.server, err)
	}
	return result, nil
}

func post[R, B any](ctx context.Context, c *Client, r request, body B) (R, error) {
	return get[R](ctx, c, withJSON(r, http.MethodPost, body))
}

// act posts a command that has no parameters.
func act[R any](ctx context.Context, c *Client, r request) (R, error) {
	r.method = http.MethodPost
	return get[R](ctx, c, r)
}

func list[T, Q any](ctx context.Context, c *Client, r request, query Q) (api.Page[T], error) {
	return get[api.Page[T]](ctx, c, withQuery(r, query))
}

// postForList posts a command whose answer is a whole list.
func postForList[T, B any](ctx context.Context, c *Client, r request, body B) ([]T, error) {
	page, err := post[api.Page[T]](ctx, c, r, body)
	return page.Items, err
}

func (c *Client) remove(ctx context.Context, r request) error {
	r.method = http.MethodDelete
	_, err := get[wire.None](ctx, c, r)
	return err
}

func (c *Client) fetch(ctx context.Context, r request) (content []byte, header http.Header, err error) {
	err = c.exchange(ctx, r, func(response *http.Response) (err error) {
		header = response.Header
		content, err = io.ReadAll(response.Body)
		if err != nil {
			return c.lost(ctx, err)
		}
		return nil
	})
	return content, header, err
}

// exchange sends a request, and lets read have the response unless it is a refusal.
func (c *Client) exchange(ctx context.Context, r request, read func(*http.Response) error) error {
	response, err := c.send(ctx, r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return read(response)
}

// send gives the response to a request, with its body open, unless it is a refusal.
func (c *Client) send(ctx context.Context, r request) (*http.Response, error) {
	if r.err != nil {
		return nil, r.err
	}
	if limit := cmp.Or(r.maxBytes, wire.MaxRequestBytes); len(r.body) > limit {
		return nil, api.TooLarge.Errorf("the request is %d KiB, and the limit is %d KiB; send less", len(r.body)>>10,
			limit>>10)
	}
	if err := c.identify(ctx, r.header); err != nil {
		return nil, err
	}
	outgoing, err := http.NewRequestWithContext(ctx, r.method, c.server+r.path, bytes.NewReader(r.body))
	if err != nil {
		return nil, api.InvalidRequest.Errorf("the request cannot be made: %v", err)
	}
	outgoing.Header = r.header
	if r.upload != nil {
		outgoing.Body, outgoing.GetBody, outgoing.ContentLength = io.NopCloser(r.upload.Content), nil, r.upload.Size
		// So a refusal comes before the file is sent, where the transport waits for it.
		outgoing.Header.Set("Expect", "100-continue")
	}
	response, err := c.http.Do(outgoing)
	if err != nil {
		return nil, c.lost(ctx, err)
	}
	c.seen.advance(response.Header.Get(wire.Position))
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		return nil, c.refusal(response)
	}
	return response, nil
}

// identify refuses a name that a header would change, which could make it somebody else's.
func (c *Client) identify(ctx context.Context, header http.Header) error {
	if c.acting && c.user == "" {
		return api.InvalidRequest.Errorf("the user to act for is empty; name one")
	}
	for _, group := range c.groups {
		if strings.Contains(group, ",") || group != strings.TrimSpace(group) {
			return api.InvalidRequest.Errorf(
				"the group %q cannot go in a header, for its commas or spaces; put the user in it instead", group)
		}
	}
	bearer := ""
	if c.token != "" {
		bearer = "Bearer " + c.token
	}
	for _, field := range [...]struct{ name, value string }{
		{"Authorization", bearer}, {wire.Tenant, c.tenant}, {wire.User, c.user}, {wire.Groups, strings.Join(c.groups, ",")},
		{wire.Position, c.seen.String()}, {wire.IdempotencyKey, api.IdempotencyKey(ctx)},
	} {
		if !httpguts.ValidHeaderFieldValue(field.value) || field.value != strings.Trim(field.value, " \t") {
			return api.InvalidRequest.Errorf("the value for %s has control characters or outer spaces; remove them", field.name)
		}
		if field.value != "" {
			header[field.name] = []string{field.value}
		}
	}
	return nil
}

// lost is the error of a call whose answer never came. It wraps the cause too.
func (c *Client) lost(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%w: %w", api.Unavailable.Errorf("no answer from %s", c.server), err)
}

func (c *Client) refusal(response *http.Response) error {
	var refusal api.Error
	if json.NewDecoder(response.Body).Decode(&refusal) == nil && refusal.Code != "" {
		return &refusal
	}
	// Something in front of the server has answered.
	code := api.Internal
	switch response.StatusCode {
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		code = api.Unavailable
	case http.StatusTooManyRequests:
		code = api.TooManyRequests
	case http.StatusRequestEntityTooLarge:
		code = api.TooLarge
	}
	return code.Errorf("%s answered %q, and not as Flowledger does; check the address, its scheme and any proxy",
		c.server, response.Status)
}
