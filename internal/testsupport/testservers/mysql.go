package testservers

import (
	"database/sql"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/go-sql-driver/mysql"
)

// MySQLServer is MySQL or MariaDB, whichever "mysqld" is, with a user root that has no password.
type MySQLServer struct {
	// Address is its host and port.
	Address string
	process
}

// MySQL starts a server that ends with the test.
func MySQL(t testing.TB) *MySQLServer {
	t.Helper()
	server, dir, port := program(t, "mysqld", "/usr/sbin/mariadbd"), serverDir(t), FreePort(t)
	options := []string{
		"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--user=root", "--innodb-flush-log-at-trx-commit=0",
	}
	version, err := exec.Command(server, "--version").Output()
	must(t, err)
	install := exec.Command(server, append(options, "--initialize-insecure")...)
	if strings.Contains(string(version), "MariaDB") {
		install = exec.Command(
			program(t, "mariadb-install-db"),
			append(options, "--auth-root-authentication-method=normal")...)
	} else {
		options = append(options, "--mysqlx=off")
	}
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	s := &MySQLServer{Address: "127.0.0.1:" + port}
	options = append(options, "--bind-address=127.0.0.1", "--port="+port, "--socket="+filepath.Join(dir, "socket"))
	s.process = process{
		t: t, quit: syscall.SIGKILL,
		command: func() *exec.Cmd { return exec.Command(server, options...) },
		ready:   func() error { return s.Exec("SELECT 1") },
	}
	t.Cleanup(s.stop)
	s.Start()
	return s
}

// Exec runs one statement.
func (s *MySQLServer) Exec(statement string) error {
	config := mysql.NewConfig()
	config.Net, config.Addr, config.User, config.Logger = "tcp", s.Address, "root", &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return err
	}
	pool := sql.OpenDB(connector)
	defer pool.Close()
	_, err = pool.Exec(statement)
	return err
}
