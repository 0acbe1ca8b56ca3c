// Package client talks to a Flowledger server. A [Client] is an [api.Service],
// as an embedded engine is, and refuses with the same *[api.Error]. A server
// that cannot be reached gives [api.Unavailable].
package client

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/base/sealed"
)

// Config says which server to call, and as whom.
type Config struct {
	// Server is the base URL. The default is http://127.0.0.1:8080.
	Server string
	// Token may be empty for a client that only calls [Client.Login].
	Token string
	// Tenant defaults to the token's own, and for the root token to "default".
	Tenant string
	// HTTPClient should have no Timeout, which would cut long-polls, streams
	// and backups short. Bound a call with its context.
	HTTPClient *http.Client
}

type mark = sealed.Mark //nolint:unused // Its method makes Client an api.Service.

// Client is safe for concurrent use. Each call sees what earlier calls of this
// client, and of those derived from it, have written or read, whichever node answers.
// It repeats no command of its own accord.
type Client struct {
	mark //nolint:unused // See its type.

	server, token, tenant string
	http                  *http.Client
	// acting is true after As, even with an empty user, which is then refused.
	acting bool
	user   string
	groups []string
	seen   *position
}

var _ api.Service = (*Client)(nil)

// New checks the configuration. It does not contact the server.
func New(config Config) (*Client, error) {
	server, err := url.Parse(cmp.Or(config.Server, "http://127.0.0.1:8080"))
	if err != nil || (server.Scheme != "http" && server.Scheme != "https") || server.Host == "" ||
		server.User != nil || server.RawQuery != "" || server.Fragment != "" {
		return nil, errors.New("the server's address is not a plain http or https URL; write it like http://127.0.0.1:8080")
	}
	transport := *cmp.Or(config.HTTPClient, defaultHTTPClient)
	// Following a redirect would turn a command into a read, or send it elsewhere.
	transport.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{
		server: strings.TrimRight(server.String(), "/"), token: strings.TrimSpace(config.Token), tenant: config.Tenant,
		http: &transport, seen: &position{},
	}, nil
}

var defaultHTTPClient = &http.Client{Transport: func() http.RoundTripper {
	standard, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	transport := standard.Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 256, 256
	return transport
}()}

// As gives a client that acts for a person, with the role "user" only, and as a
// member of these groups too. The token must be an admin's or an application's.
func (c *Client) As(user string, groups ...string) *Client {
	derived := *c
	derived.acting, derived.user, derived.groups = true, user, slices.Clone(groups)
	return &derived
}

// Login signs in with a password, and gives a client that holds the expiring token.
func (c *Client) Login(ctx context.Context, user, password string) (*Client, api.Token, error) {
	derived := &Client{server: c.server, tenant: c.tenant, http: c.http, seen: c.seen}
	token, err := post[api.Token](ctx, derived, at("/v1/login"), api.Login{User: user, Password: password})
	if err != nil {
		return nil, token, err
	}
	derived.token = token.Token
	return derived, token, nil
}

// Ready gives nil if the server can serve, and otherwise says why not. It needs no token.
func (c *Client) Ready(ctx context.Context) error {
	_, err := get[struct{}](ctx, c, at("/readyz"))
	return err
}

// position is the furthest point of the log that any answer has named.
type position struct{ furthest atomic.Uint64 }

func (p *position) advance(text string) {
	next, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return
	}
	for {
		if now := p.furthest.Load(); next <= now || p.furthest.CompareAndSwap(now, next) {
			return
		}
	}
}

func (p *position) String() string {
	if furthest := p.furthest.Load(); furthest > 0 {
		return strconv.FormatUint(furthest, 10)
	}
	return ""
}
