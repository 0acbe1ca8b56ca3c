package main

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"
)

func scratch() (dir string, remove func()) {
	dir, err := os.MkdirTemp("", "flowledger-bench-")
	check(err)
	return dir, func() { _ = os.RemoveAll(dir) }
}

// scratchDatabase makes an empty database on a PostgreSQL server.
func scratchDatabase(server string) (address string, remove func()) {
	name := "bench_" + strings.ToLower(rand.Text())
	execute(server, "CREATE DATABASE "+name)
	parsed, err := url.Parse(server)
	check(err)
	parsed.Path = name
	return parsed.String(), func() { execute(server, "DROP DATABASE "+name+" WITH (FORCE)") }
}

func execute(address, statement string) {
	pool, err := pgxpool.New(context.Background(), address)
	check(err)
	defer pool.Close()
	_, err = pool.Exec(context.Background(), statement)
	check(err)
}

// buildRelease builds this program as it was at a commit of the repository around the working folder.
func buildRelease(commit string) (program string, remove func()) {
	dir, remove := scratch()
	build := exec.Command("sh", "-ec", `git -C "$(git rev-parse --show-toplevel)" archive "$1" | tar -xf - -C "$2"
		go -C "$2/cmd/bench" build -o ../../bench .`, "sh", commit, dir)
	build.Stderr = os.Stderr
	check(build.Run())
	return filepath.Join(dir, "bench"), remove
}
