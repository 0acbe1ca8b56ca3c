package postgres

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// A hold is an open transaction with two advisory locks: the name's, and a random one, its fence. The server ends it
// when its node dies or stalls, or when the server restarts, and the node may not hear of that in time. So an append
// made under a hold checks the fence during its turn to write, and a new holder waits for that turn to end.

const (
	// lockConnections is how many names one node may hold or wait for on the server at a time.
	lockConnections = 4

	takeSQL = `
SET LOCAL lock_timeout = '1min';
SELECT pg_advisory_xact_lock(%d), pg_advisory_xact_lock(%d)`
	awaitWriterSQL = `
SAVEPOINT turn; ` + lockSQL + `; ROLLBACK TO turn;
SET LOCAL idle_in_transaction_session_timeout = %d`
	// fenceSQL divides by zero if nobody has the fence. Only an error keeps the statements after it from running.
	fenceSQL       = `SELECT 1 / (NOT pg_try_advisory_xact_lock_shared($1::bigint))::integer`
	divisionByZero = "22012"
)

type fenceKey struct{}

// fenceOf gives the fence of the hold under which a call is made, or 0.
func fenceOf(ctx context.Context) int64 {
	fence, _ := ctx.Value(fenceKey{}).(int64)
	return fence
}

// explainFence translates the failure of fenceSQL.
func explainFence(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == divisionByZero {
		return record.ErrLockLost
	}
	return err
}

// newLockPool keeps holders and waiters from taking the connections that a holder needs for its work.
func newLockPool(like *pgxpool.Pool) (*pgxpool.Pool, error) {
	config := like.Config()
	config.MaxConns, config.MinConns, config.MinIdleConns = lockConnections, 0, 0
	config.MaxConnIdleTime = time.Minute
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return true }
	config.PingTimeout = timeout
	return pgxpool.NewWithConfig(context.Background(), config)
}

// Lock implements [events.Log].
func (l *Log) Lock(ctx context.Context, name string) (context.Context, func(), error) {
	if err := l.usable(); err != nil {
		return nil, nil, err
	}
	if err := l.locks.Lock(ctx, name); err != nil {
		return nil, nil, err
	}
	fence := 1 + rand.Int64N(1<<62)
	tx, until, err := l.take(ctx, name, fence)
	if err != nil {
		l.locks.Unlock(name)
		return nil, nil, named(err)
	}
	held, end := context.WithDeadline(context.WithValue(ctx, fenceKey{}, fence), until)
	unlock := sync.OnceFunc(func() {
		end()
		rollBack(tx)
		l.locks.Unlock(name)
	})
	stop := context.AfterFunc(l.open, unlock)
	return held, func() {
		stop()
		unlock()
	}, nil
}

// take waits for a lock, and says until when it may be used.
func (l *Log) take(ctx context.Context, name string, fence int64) (pgx.Tx, time.Time, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	defer context.AfterFunc(l.open, cancel)()
	tx, err := l.lockPool.Begin(ctx)
	if err != nil {
		return nil, time.Time{}, err
	}
	if _, err := tx.Exec(ctx, fmt.Sprintf(takeSQL, l.keyOf(name), fence)); err != nil {
		rollBack(tx)
		return nil, time.Time{}, err
	}
	until := time.Now().Add(l.lease.Use)
	if _, err := tx.Exec(ctx, fmt.Sprintf(awaitWriterSQL, l.lease.Whole().Milliseconds())); err != nil {
		rollBack(tx)
		return nil, time.Time{}, err
	}
	return tx, until, nil
}

// keyOf holds the log's id, since several logs may share a database.
func (l *Log) keyOf(name string) int64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(l.id + name))
	return int64(hash.Sum64() >> 1)
}

// rollBack ends a hold. If it fails, the driver hangs up, which ends it too.
func rollBack(tx pgx.Tx) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	_ = tx.Rollback(ctx)
}
