package postgres

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/flowledger/flowledger/events"
)

// lockClass is the first key of Flowledger's advisory locks: "Flow" in ASCII.
const lockClass = "1181511543"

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
);` + slotsTableSQL

const installedSQL = `
SELECT EXISTS (SELECT FROM pg_tables WHERE tablename = 'flowledger_log' AND schemaname = ANY (current_schemas(false)))`

// about is the one row of flowledger_log.
type about struct {
	id     string
	format int
}

// install reads what a log says of itself, after making it if need be. Nodes that start together take turns.
func install(ctx context.Context, pool *pgxpool.Pool) (found about, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(`+lockClass+`, 0)`); err != nil {
			return err
		}
		var installed bool
		if err := tx.QueryRow(ctx, installedSQL).Scan(&installed); err != nil {
			return err
		}
		if installed {
			return tx.QueryRow(ctx, `SELECT id, format FROM flowledger_log`).Scan(&found.id, &found.format)
		}
		if _, err := tx.Exec(ctx, schemaSQL); err != nil {
			return err
		}
		found = about{id: uuid.NewString(), format: events.FirstFormat}
		_, err := tx.Exec(ctx, `INSERT INTO flowledger_log VALUES ($1, $2)`, found.id, found.format)
		return err
	})
	return found, err
}
