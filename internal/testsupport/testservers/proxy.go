package testservers

import (
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// Proxy stands between a client and a test's server, and loses a reply when told to.
type Proxy struct {
	// URL is the server's, with the proxy's address.
	URL  string
	lose atomic.Bool
}

// NewProxy starts a proxy that ends with the test.
func NewProxy(t testing.TB, serverURL string) *Proxy {
	address, err := url.Parse(serverURL)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	target := address.Host
	address.Host = listener.Addr().String()
	p := &Proxy{URL: address.String()}
	var wg sync.WaitGroup
	wg.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			wg.Go(func() { p.relay(client, target) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		wg.Wait()
	})
	return p
}

// LoseNextReply has the proxy hang up instead of passing on what the server says next.
func (p *Proxy) LoseNextReply() { p.lose.Store(true) }

func (p *Proxy) relay(client net.Conn, target string) {
	defer client.Close()
	server, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	for reply := make([]byte, 32<<10); ; {
		n, err := server.Read(reply)
		if err != nil || p.lose.Swap(false) {
			return
		}
		if _, err := client.Write(reply[:n]); err != nil {
			return
		}
	}
}
