// Package stores opens a log or views by URL.
package stores

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/esdb"
	pebblelog "github.com/flowledger/flowledger/internal/stores/log/pebble"
	"github.com/flowledger/flowledger/internal/stores/log/postgres"
	"github.com/flowledger/flowledger/internal/stores/log/record"
	pebbleviews "github.com/flowledger/flowledger/internal/stores/views/pebble"
	"github.com/flowledger/flowledger/internal/stores/views/redis"
	"github.com/flowledger/flowledger/projections"
)

// Memory is the URL of a store that lives in memory until it is closed.
const Memory = "memory:"

// store is a kind of server. Its open function keeps the URL's password out of errors.
type store[T any] struct {
	name string
	open func(ctx context.Context, url string, logger *slog.Logger) (T, error)
}

var logs = map[string]store[record.Restorable]{
	"esdb":          {"EventStoreDB", openESDB},
	"esdb+discover": {"EventStoreDB", openESDB},
	"postgres":      {"PostgreSQL", openPostgres},
	"postgresql":    {"PostgreSQL", openPostgres},
}

var views = map[string]store[projections.Views]{
	"redis":  {"Redis", openRedis},
	"rediss": {"Redis", openRedis},
}

func openESDB(ctx context.Context, url string, logger *slog.Logger) (record.Restorable, error) {
	return esdb.Open(ctx, url, logger)
}

func openPostgres(ctx context.Context, url string, logger *slog.Logger) (record.Restorable, error) {
	return postgres.Open(ctx, url, logger)
}

func openRedis(ctx context.Context, url string, _ *slog.Logger) (projections.Views, error) {
	return redis.Open(ctx, url)
}

// OpenLog opens the log at a URL. The empty URL means the embedded one, in dataDir/log.
func OpenLog(ctx context.Context, url, dataDir string, logger *slog.Logger) (events.Log, error) {
	log, err := OpenLogToRestore(ctx, url, dataDir, logger)
	if err != nil {
		return nil, err
	}
	if log.Unfinished() {
		_ = log.Close() // Nothing was written.
		return nil, fmt.Errorf("cannot open the log: %w", record.ErrUnfinished)
	}
	return log, nil
}

// OpenLogToRestore is [OpenLog], but also opens a log that a restore has left unfinished.
func OpenLogToRestore(ctx context.Context, url, dataDir string, logger *slog.Logger) (record.Restorable, error) {
	return open(ctx, "log", url, dataDir, logger, logs, func(dir string, files vfs.FS) (record.Restorable, error) {
		return pebblelog.Open(dir, pebblelog.Options{FS: files, Logger: logger})
	})
}

// OpenViews opens the views at a URL. The empty URL means the embedded ones, in dataDir/views.
func OpenViews(ctx context.Context, url, dataDir string, logger *slog.Logger) (projections.Views, error) {
	return open(ctx, "views", url, dataDir, logger, views, func(dir string, files vfs.FS) (projections.Views, error) {
		return pebbleviews.Open(dir, pebbleviews.Options{FS: files, Logger: logger})
	})
}

func open[T any](
	ctx context.Context, role, url, dataDir string, logger *slog.Logger, servers map[string]store[T],
	embedded func(string, vfs.FS) (T, error),
) (T, error) {
	if logger == nil {
		logger = slog.New(slog.DiscardHandler)
	}
	var opened, none T
	var what string
	var err error
	scheme, _, _ := strings.Cut(url, "://")
	switch server, known := servers[scheme]; {
	case url == "":
		dir := filepath.Join(dataDir, role)
		what = "embedded " + role + " in " + dir
		opened, err = embedded(dir, nil)
	case url == Memory:
		what = role + " in memory"
		opened, err = embedded(role, vfs.NewMem())
	case known:
		what = server.name + " " + role
		url, err = settleCredentials(url)
		if err == nil {
			opened, err = server.open(ctx, url, logger)
		}
	default:
		// The text is not repeated: nobody can tell which part of it is a password.
		what = role
		schemes := strings.Join(slices.Sorted(maps.Keys(servers)), ":// or ")
		err = fmt.Errorf("the URL must begin with %s://, or be left out for the embedded store", schemes)
	}
	if err != nil {
		return none, fmt.Errorf("cannot open the %s: %w", what, err)
	}
	return opened, nil
}
