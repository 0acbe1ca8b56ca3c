package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

var errSharedSessions = errors.New("the pooler before PostgreSQL shares sessions among its clients, " +
	"which loses their settings; set its pool_mode to session, or connect directly")

// sharesSessions looks for a pooler in transaction or statement mode. A busy one may escape notice.
func sharesSessions(ctx context.Context, config *pgx.ConnConfig) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	sessions := map[uint32]bool{}
	for range 2 {
		conn, err := pgx.ConnectConfig(ctx, config)
		if err != nil {
			return false, err
		}
		defer conn.Close(ctx)
		var session uint32
		err = conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeSimpleProtocol).Scan(&session)
		if err != nil || session == conn.PgConn().PID() { // A pooler announces a process id of its own making.
			return false, err
		}
		sessions[session] = true
	}
	return len(sessions) == 1, nil
}
