// Package postgres is a log in PostgreSQL that several nodes can share.
//
// Writers take turns under an advisory lock and number their own rows, so
// positions become visible in order and no reader can pass an unfinished write.
package postgres

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/flowledger/flowledger/internal/base/locks"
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

	locks    locks.Table // has one caller at a time ask the server for a name
	lockPool *pgxpool.Pool
	lease    record.Lease

	unfinished bool // a restore was, when the log was opened
	restore    restore

	rewound    atomic.Bool
	confirming chan struct{} // held by the one caller who asks the standbys
	wake       chan struct{} // tells the committer of the queue
	open       context.Context
	stop       context.CancelFunc
	workers    sync.WaitGroup

	mu    sync.Mutex
	queue []*request
}

// Open connects to a postgres:// URL, and makes the tables if they are not there.
func Open(ctx context.Context, url string, logger *slog.Logger) (*Log, error) {
	pool, err := connect(ctx, url, logger)
	if err != nil {
		return nil, withCure(concise(err))
	}
	lockPool, err := newLockPool(pool)
	if err != nil {
		pool.Close()
		return nil, err
	}
	l := &Log{
		node: rand.Text(), pool: pool, logger: logger, wake: make(chan struct{}, 1), confirming: make(chan struct{}, 1),
		lockPool: lockPool, lease: record.DefaultLease,
	}
	l.open, l.stop = context.WithCancel(context.Background())
	if err := l.load(ctx); err != nil {
		l.stop()
		lockPool.Close()
		pool.Close()
		return nil, withCure(concise(err))
	}
	l.Buffer = checkpoints.NewBuffer(storedCheckpoints{pool}, logger)
	l.workers.Go(l.commitGroups)
	if !l.unfinished {
		l.workers.Go(l.watch)
	}
	return l, nil
}

// load reads the log's identity and head. An unfinished log's head is left unknown, since it will go back.
func (l *Log) load(ctx context.Context) error {
	found, err := install(ctx, l.pool)
	if err != nil {
		return err
	}
	l.id, l.unfinished = found.id, found.format >= record.RestoreMark
	if err := record.CheckStoredFormat(found.format); err != nil || l.unfinished {
		return err
	}
	_, err = l.Head(ctx)
	return err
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
	l.lockPool.Close()
	l.pool.Close()
	return nil
}
