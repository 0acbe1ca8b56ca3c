package redis

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"syscall"

	"github.com/cenkalti/backoff/v5"
	"github.com/redis/go-redis/v9"
)

// Servers, proxies and firewalls hang up on idle connections. That is no outage.

// checkedTLS shows its socket to the client's pool, which then notices a hang-up before it
// lends the connection, as it does without TLS. In RESP2 nothing else comes unasked.
type checkedTLS struct {
	net.Conn
	socket syscall.Conn
}

func (c checkedTLS) SyscallConn() (syscall.RawConn, error) { return c.socket.SyscallConn() }

func checkingDialer(options *redis.Options) func(context.Context, string, string) (net.Conn, error) {
	dial := redis.NewDialer(options)
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if secure, ok := conn.(*tls.Conn); ok {
			return checkedTLS{Conn: secure, socket: secure.NetConn().(syscall.Conn)}, nil
		}
		return conn, err
	}
}

// reread repeats a read whose connection turns out to be closed, as every one in the pool may be.
func reread[T any](ctx context.Context, client *redis.Client, read func() (T, error)) (T, error) {
	tries := uint(client.PoolStats().IdleConns) + 2
	return backoff.Retry(ctx, func() (T, error) {
		result, err := read()
		if err != nil && !hungUp(err) {
			return result, backoff.Permanent(err)
		}
		return result, err
	}, backoff.WithBackOff(&backoff.ZeroBackOff{}), backoff.WithMaxTries(tries))
}

func hungUp(err error) bool {
	failed, ok := errors.AsType[*net.OpError](err)
	return ok && failed.Op != "dial" && !failed.Timeout() || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}
