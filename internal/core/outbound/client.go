package outbound

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"
)

// ErrNotListed is in the error of a call that the list forbids. Nothing was sent.
var ErrNotListed = errors.New("its operator can add that to --outbound")

// Client calls only what its list allows. It follows no redirect and uses no proxy, since either would take the
// request somewhere that was not checked.
type Client struct {
	List
	http *http.Client
}

// NewClient makes a client. Each request's context must bound its time.
func NewClient(list List) *Client {
	return &Client{List: list, http: &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext: list.dial, ForceAttemptHTTP2: true, TLSHandshakeTimeout: 30 * time.Second,
			MaxIdleConns: 512, MaxIdleConnsPerHost: 64, IdleConnTimeout: 30 * time.Second,
			MaxResponseHeaderBytes: 64 << 10,
		},
	}}
}

// Through puts a simulated network in place of the real one, unless it is given nil.
func (c *Client) Through(network http.RoundTripper) *Client {
	c.http.Transport = cmp.Or(network, c.http.Transport)
	return c
}

// Do sends a request. A redirect is an answer like any other. An error never quotes the URL, which may be a secret.
func (c *Client) Do(request *http.Request) (*http.Response, error) {
	response, err := c.http.Do(request)
	withURL, ok := errors.AsType[*url.Error](err)
	if ok {
		return nil, withURL.Err
	}
	return response, err
}

// Close drops the connections that are kept for later calls.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// dial checks the name before it is looked up, and each of its addresses before it is connected to.
func (l List) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	host = canonical(host)
	if !l.allows(host, portNumber(port)) {
		return nil, fmt.Errorf("the server may not call %s; %w", hostPort, ErrNotListed)
	}
	dialer := net.Dialer{Timeout: 30 * time.Second, Control: func(_, resolved string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(resolved)
		if err != nil {
			return err
		}
		if !l.allowsAddress(host, to) {
			return fmt.Errorf("%s leads to %s, which the server may not call; %w", host, to, ErrNotListed)
		}
		return nil
	}}
	return dialer.DialContext(ctx, network, hostPort)
}
