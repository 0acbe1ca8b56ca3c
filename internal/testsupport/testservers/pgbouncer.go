package testservers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const pgBouncerSettings = `
[databases]
postgres = host=127.0.0.1 port=%s user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = any
pool_mode = %s
`

// PgBouncer starts a pooler in a pool mode before the server. It gives what leads the server's URLs through it.
func (s *PostgresServer) PgBouncer(t testing.TB, mode string) (through func(url string) string) {
	t.Helper()
	pgbouncer := program(t, "pgbouncer", "/usr/sbin/pgbouncer")
	dir, port := serverDir(t), FreePort(t)
	settings := filepath.Join(dir, "pgbouncer.ini")
	must(t, os.WriteFile(settings, fmt.Appendf(nil, pgBouncerSettings, s.port, port, mode), 0o600))
	handOver(t, settings)
	through = func(url string) string { return strings.Replace(url, ":"+s.port+"/", ":"+port+"/", 1) }
	pooler := &process{
		t: t, quit: syscall.SIGKILL,
		command: func() *exec.Cmd {
			cmd := exec.Command(pgbouncer, settings)
			cmd.Dir = dir
			unprivileged(t, cmd)
			return cmd
		},
		ready: func() error { return execAt(through(s.URL), "SELECT") },
	}
	t.Cleanup(pooler.stop)
	pooler.Start()
	return through
}
