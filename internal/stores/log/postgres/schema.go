package postgres

import (
	"context"
	"errors"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// lockClass is the first key of Flowledger's advisory locks: "Flow" in ASCII.
const lockClass = "1181511543"

// sessionSQL overrides what a server's defaults could break. A statement must
// see what was committed before it got the lock; an acknowledged append must be
// on disk; a node that stalls or vanishes must not keep the lock; and a plan
// made while the table was empty must still suit it when it is large.
const sessionSQL = `
SET default_transaction_isolation = 'read committed';
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
SET lock_timeout = '10s';
SET idle_in_transaction_session_timeout = '10s';
SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3;
SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off`

// Names and events are bytea, since text refuses NUL and jsonb would rewrite what is hashed.
const schemaSQL = `
CREATE TABLE flowledger_log (
	id     text    NOT NULL,
	format integer NOT NULL
);
CREATE TABLE flowledger_appends (
	position      bigint  PRIMARY KEY, -- of the last event
	last_revision bigint  NOT NULL,
	event_count   integer NOT NULL,
	stream        bytea   NOT NULL,
	events        bytea   NOT NULL,
	UNIQUE (stream, last_revision)
);
CREATE TABLE flowledger_checkpoints (
	name     bytea  PRIMARY KEY,
	position bigint NOT NULL
)`

// install gives the log's id, after making the log if need be. Nodes that start together take turns.
func install(ctx context.Context, pool *pgxpool.Pool) (id string, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(`+lockClass+`, 0)`); err != nil {
			return err
		}
		var exists bool
		if err := tx.QueryRow(
			ctx,
			`SELECT EXISTS (SELECT FROM pg_tables WHERE tablename = 'flowledger_log' AND schemaname = ANY (current_schemas(false)))`,
		).Scan(&exists); err != nil {
			return err
		}
		if !exists {
			if _, err := tx.Exec(ctx, schemaSQL); err != nil {
				return err
			}
			id = uuid.NewString()
			_, err := tx.Exec(ctx, `INSERT INTO flowledger_log VALUES ($1, $2)`, id, events.FirstFormat)
			return err
		}
		var format int
		if err := tx.QueryRow(ctx, `SELECT id, format FROM flowledger_log`).Scan(&id, &format); err != nil {
			return err
		}
		return record.CheckFormat(format)
	})
	return id, err
}

type storedCheckpoints struct{ pool *pgxpool.Pool }

func (s storedCheckpoints) Checkpoint(ctx context.Context, name string) (position events.Position, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = s.pool.QueryRow(ctx, `SELECT position FROM flowledger_checkpoints WHERE name = $1`, []byte(name)).Scan(&position)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, nil
	}
	return position, named(err)
}

func (s storedCheckpoints) SaveCheckpoint(ctx context.Context, name string, position events.Position) error {
	_, err := s.pool.Exec(ctx,
		`INSERT INTO flowledger_checkpoints VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET position = $2`, []byte(name),
		int64(position))
	return named(err)
}
