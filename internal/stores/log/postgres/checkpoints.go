package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/flowledger/flowledger/events"
)

const (
	checkpointSQL = `SELECT position FROM flowledger_checkpoints WHERE name = $1`
	// A checkpoint may be lost, so it waits for no standby.
	saveCheckpointSQL = `
INSERT INTO flowledger_checkpoints SELECT $1::bytea, $2::bigint FROM set_config('synchronous_commit', 'local', true)
ON CONFLICT (name) DO UPDATE SET position = excluded.position`
)

type storedCheckpoints struct{ pool *pgxpool.Pool }

func (s storedCheckpoints) Checkpoint(ctx context.Context, name string) (position events.Position, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = s.pool.QueryRow(ctx, checkpointSQL, []byte(name)).Scan(&position)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, nil
	}
	return position, named(err)
}

func (s storedCheckpoints) SaveCheckpoint(ctx context.Context, name string, position events.Position) error {
	_, err := s.pool.Exec(ctx, saveCheckpointSQL, []byte(name), int64(position))
	return named(err)
}
