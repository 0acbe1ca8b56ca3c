package testservers

import (
	"context"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

const hostRules = `
host all,replication postgres 127.0.0.1/32 trust
host all all 127.0.0.1/32 scram-sha-256
`

// PostgresServer has fsync on. The user postgres needs no password; any other does.
type PostgresServer struct {
	URL string
	process
	programs, dir, port string
}

// Postgres starts a server that ends with the test. That takes about a second: share it with NewDatabase.
func Postgres(t testing.TB) *PostgresServer {
	t.Helper()
	s := initPostgres(t)
	s.Start()
	return s
}

// PostgresWithTLS starts a server that also speaks TLS. Its URL does not ask for that.
func PostgresWithTLS(t testing.TB, certificate Certificate) *PostgresServer {
	t.Helper()
	s := initPostgres(t)
	for name, source := range map[string]string{"server.crt": certificate.File, "server.key": certificate.KeyFile} {
		content, err := os.ReadFile(source)
		must(t, err)
		s.writeFile(name, string(content))
	}
	s.writeFile("postgresql.auto.conf", "ssl = on\n")
	s.Start()
	return s
}

// Standby starts a streaming replica of the server. Make it synchronous with synchronous_standby_names.
func (s *PostgresServer) Standby(t testing.TB) *PostgresServer {
	t.Helper()
	standby := newPostgres(t)
	standby.run("pg_basebackup", "-D", standby.dir, "-d", s.URL, "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
	standby.Start()
	return standby
}

// Load runs a script, such as pg_dump writes, in the database at URL.
func (s *PostgresServer) Load(script io.Reader) {
	s.t.Helper()
	psql := s.tool("psql", "--no-psqlrc", "--set", "ON_ERROR_STOP=1", s.URL)
	psql.Stdin = script
	if output, err := psql.CombinedOutput(); err != nil {
		s.t.Fatalf("psql: %v: %s", err, output)
	}
}

// Dump gives a script that Load takes.
func (s *PostgresServer) Dump() []byte {
	s.t.Helper()
	script, err := s.tool("pg_dump", "--no-owner", s.URL).Output()
	must(s.t, err)
	// Not every psql knows the commands with which newer ones guard a script.
	return regexp.MustCompile(`(?m)^\\(un)?restrict .*$`).ReplaceAll(script, nil)
}

func initPostgres(t testing.TB) *PostgresServer {
	t.Helper()
	s := newPostgres(t)
	s.run("initdb", "-D", s.dir, "-A", "trust", "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync")
	s.writeFile("pg_hba.conf", hostRules)
	return s
}

func newPostgres(t testing.TB) *PostgresServer {
	t.Helper()
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	slices.Reverse(debian)
	initdb := program(t, append(debian, "initdb")...)
	s := &PostgresServer{programs: filepath.Dir(initdb), dir: serverDir(t), port: FreePort(t)}
	s.URL = "postgres://postgres@127.0.0.1:" + s.port + "/postgres?sslmode=disable"
	s.process = process{
		t: t, quit: syscall.SIGQUIT,
		command: func() *exec.Cmd {
			return s.tool("postgres", "-D", s.dir, "-p", s.port, "-c", "listen_addresses=127.0.0.1",
				"-c", "unix_socket_directories=", "-c", "dynamic_shared_memory_type=mmap")
		},
		ready: func() error { return s.Exec("SELECT") },
	}
	t.Cleanup(s.stop)
	return s
}

func (s *PostgresServer) tool(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.programs, name), args...)
	cmd.Dir = s.dir
	unprivileged(s.t, cmd)
	return cmd
}

func (s *PostgresServer) run(name string, args ...string) {
	s.t.Helper()
	if output, err := s.tool(name, args...).CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v: %s", name, err, output)
	}
}

func (s *PostgresServer) writeFile(name, content string) {
	path := filepath.Join(s.dir, name)
	must(s.t, os.WriteFile(path, []byte(content), 0o600))
	handOver(s.t, path)
}

// Exec runs SQL in the database at URL.
func (s *PostgresServer) Exec(sql string) error { return execAt(s.URL, sql) }

func execAt(url, sql string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	conn, err := pgx.Connect(ctx, url)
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
