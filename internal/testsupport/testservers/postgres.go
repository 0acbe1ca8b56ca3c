package testservers

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// PostgresServer has fsync on. The user postgres needs no password; any other does.
type PostgresServer struct {
	URL string
	process
}

// Postgres starts a server that ends with the test. That takes about a second: share it with NewDatabase.
func Postgres(t testing.TB) *PostgresServer {
	t.Helper()
	initdb, err := exec.LookPath("initdb")
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		initdb = debian[len(debian)-1]
	} else if err != nil {
		missing(t, "PostgreSQL")
	}
	// Another user could not reach a directory of t.TempDir.
	dir, err := os.MkdirTemp("", "flowledger-postgres-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(filepath.Dir(initdb), program), append([]string{"-D", dir}, args...)...)
		cmd.Dir = dir
		unprivileged(t, cmd)
		return cmd
	}
	if output, err := command("initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--no-locale",
		"--no-sync").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v: %s", err, output)
	}
	must(t,
		os.WriteFile(filepath.Join(dir, "pg_hba.conf"),
			[]byte("host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"), 0o600))

	port := freePort(t)
	s := &PostgresServer{URL: "postgres://postgres@127.0.0.1:" + port + "/postgres?sslmode=disable"}
	s.process = process{
		t: t, quit: syscall.SIGQUIT,
		command: func() *exec.Cmd {
			return command("postgres", "-p", port, "-c", "listen_addresses=127.0.0.1", "-c", "unix_socket_directories=", "-c",
				"dynamic_shared_memory_type=mmap")
		},
		ready: func() error { return s.Exec("SELECT") },
	}
	t.Cleanup(s.stop)
	s.Start()
	return s
}

// Exec runs SQL in the database at URL.
func (s *PostgresServer) Exec(sql string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	conn, err := pgx.Connect(ctx, s.URL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, sql)
	return err
}

// NewDatabase gives the URL of a place for an empty log on this server. It is a schema, which costs next to nothing.
func (s *PostgresServer) NewDatabase(t testing.TB) string {
	t.Helper()
	schema := "test_" + strings.ToLower(rand.Text())
	must(t, s.Exec("CREATE SCHEMA "+schema))
	return s.URL + "&search_path=" + schema
}
