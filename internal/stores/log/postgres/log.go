// Package postgres is a log in PostgreSQL that several nodes can share.
//
// Writers take turns under an advisory lock and number their own rows, so
// positions become visible in order and no reader can pass an unfinished write.
package postgres

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/flowledger/flowledger/internal/stores/log/checkpoints"
	"github.com/flowledger/flowledger/internal/stores/log/record"
	"github.com/flowledger/flowledger/internal/stores/log/tail"
)

// timeout bounds every exchange with the server.
const timeout = 15 * time.Second

// Log is an [events.Log]. Its positions count from 1 without gaps.
type Log struct {
	*checkpoints.Buffer
	id     string
	node   string // tells this node's notifications from others'
	pool   *pgxpool.Pool
	logger *slog.Logger
	tail   tail.Tail

	rewound atomic.Bool
	wake    chan struct{} // tells the committer of the queue
	open    context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup

	mu    sync.Mutex
	queue []*request
}

// Open connects to a postgres:// URL, and makes the tables if they are not there.
func Open(ctx context.Context, url string, logger *slog.Logger) (*Log, error) {
	config, err := pgxpool.ParseConfig(url)
	if wrong, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		wrong.ConnString = "the URL"
	}
	if err != nil {
		return nil, err
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = 8
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, 5*time.Second)
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sessionSQL)
		return err
	}
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, err
	}
	l := &Log{node: rand.Text(), pool: pool, logger: logger, wake: make(chan struct{}, 1)}
	l.open, l.stop = context.WithCancel(context.Background())
	l.id, err = install(ctx, pool)
	if err == nil {
		_, err = l.Head(ctx)
	}
	if err != nil {
		l.stop()
		pool.Close()
		return nil, withCure(concise(err))
	}
	l.Buffer = checkpoints.NewBuffer(storedCheckpoints{pool}, logger)
	l.workers.Go(l.commitGroups)
	l.workers.Go(l.watch)
	return l, nil
}

// ID implements [events.Log].
func (l *Log) ID() string { return l.id }

// usable says why no call can succeed any more, or gives nil.
func (l *Log) usable() error {
	switch {
	case l.open.Err() != nil:
		return record.ErrClosed
	case l.rewound.Load():
		return record.ErrRewound
	}
	return nil
}

// Close implements [events.Log].
func (l *Log) Close() error {
	l.mu.Lock()
	l.stop()
	l.mu.Unlock()
	l.workers.Wait()
	l.Buffer.Close()
	l.pool.Close()
	return nil
}
