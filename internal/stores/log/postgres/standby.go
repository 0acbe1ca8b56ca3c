package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/flowledger/flowledger/events"
)

// PostgreSQL commits locally before it waits for a synchronous standby. If that
// wait is cancelled, or the server restarts, readers see a commit that a failover
// would lose. So being visible proves nothing. What does is a commit whose wait
// ran to its end: the standby then has that one and all before it. The tail's
// head moves only on such proof, and nothing past it leaves this package.

const (
	// synchronousSQL is true if this session's commits wait for a standby.
	synchronousSQL = `(current_setting('synchronous_standby_names') <> ''
	AND current_setting('synchronous_commit') <> 'local' AND NOT pg_is_in_recovery())`
	// confirmSQL is a write for the sake of its wait. No subscriber's checkpoint has the empty name.
	confirmSQL = `
INSERT INTO flowledger_checkpoints VALUES ('', (` + headSQL + `))
ON CONFLICT (name) DO UPDATE SET position = excluded.position RETURNING position`
	// standbyAwaySQL is true if no standby is connected, or a commit has long been waiting for one.
	standbyAwaySQL = synchronousSQL + ` AND (NOT EXISTS (SELECT FROM pg_stat_replication) OR EXISTS (
	SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND query_start < now() - interval '5 seconds'))`

	unreplicatedKey = "unreplicated"
)

var (
	errUnreplicated = errors.New("it stopped waiting for its synchronous standby, which may not have the write")
	errStandbyAway  = errors.New("its synchronous standby is away; bring it back, or change synchronous_standby_names")
)

// noteUnreplicated hears the only sign that a commit which succeeds did not reach
// the standby. The warning has no code of its own, and its text is translated.
func noteUnreplicated(conn *pgconn.PgConn, notice *pgconn.Notice) {
	if notice.Routine == "SyncRepWaitForLSN" {
		conn.CustomData()[unreplicatedKey] = true
	}
}

// durably runs work that commits, and fails unless the standbys, if any, have confirmed it.
func (l *Log) durably(ctx context.Context, work func(context.Context, *pgx.Conn) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	pooled, err := l.pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer pooled.Release()
	notes := pooled.Conn().PgConn().CustomData()
	delete(notes, unreplicatedKey)
	if err := work(ctx, pooled.Conn()); err != nil {
		return err
	}
	if notes[unreplicatedKey] != nil {
		return errUnreplicated
	}
	return nil
}

// confirm returns once the standbys have the log up to a position that this node has seen.
func (l *Log) confirm(ctx context.Context, seen events.Position) error {
	select {
	case l.confirming <- struct{}{}:
		defer func() { <-l.confirming }()
	case <-ctx.Done():
		return unconfirmed(ctx.Err())
	}
	if l.tail.Head() >= seen {
		return nil
	}
	var head events.Position
	err := l.durably(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		return conn.QueryRow(ctx, confirmSQL).Scan(&head)
	})
	if err != nil {
		return unconfirmed(err)
	}
	l.tail.Advance(head)
	return l.checkHead(head, seen)
}

func unconfirmed(cause error) error {
	return fmt.Errorf("the PostgreSQL server's synchronous standby has not confirmed the newest events; "+
		"bring it back, or change synchronous_standby_names: %w", concise(cause))
}
