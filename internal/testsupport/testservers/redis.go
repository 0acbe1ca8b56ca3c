package testservers

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	redislog "github.com/redis/go-redis/v9/logging"
)

// Tests stop servers on purpose, and the client would report each failed dial on standard error.
func init() { redislog.Disable() }

// RedisServer saves only when told to, so after Kill and Start it is empty, or back at its last SAVE.
type RedisServer struct {
	URL string
	process
}

// Redis starts a server that ends with the test. Settings are further arguments of redis-server.
func Redis(t testing.TB, settings ...string) *RedisServer {
	t.Helper()
	port := FreePort(t)
	arguments := append([]string{"--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", t.TempDir()}, settings...)
	server := program(t, "redis-server")
	s := &RedisServer{URL: "redis://127.0.0.1:" + port, process: process{
		t: t, quit: syscall.SIGKILL,
		command: func() *exec.Cmd { return exec.Command(server, arguments...) },
		ready:   func() error { return ping("127.0.0.1:" + port) },
	}}
	t.Cleanup(s.stop)
	s.Start()
	return s
}

// RedisWithTLS starts a server whose URL is a rediss:// one.
func RedisWithTLS(t testing.TB, certificate Certificate) *RedisServer {
	t.Helper()
	port := FreePort(t)
	s := Redis(t, "--tls-port", port, "--tls-auth-clients", "no",
		"--tls-cert-file", certificate.File, "--tls-key-file", certificate.KeyFile)
	s.URL = "rediss://127.0.0.1:" + port
	return s
}

// NewDatabase gives the URL of empty views on this server.
func (s *RedisServer) NewDatabase(testing.TB) string { return s.URL + "?prefix=" + rand.Text() }

func ping(address string) error {
	conn, err := net.DialTimeout("tcp", address, time.Second)
	if err != nil {
		return err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Second))
	_, _ = io.WriteString(conn, "PING\r\n")
	reply, err := bufio.NewReader(conn).ReadString('\n')
	if strings.HasPrefix(reply, "-LOADING") {
		return errors.New(reply)
	}
	return err
}
