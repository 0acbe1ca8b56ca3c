package postgres

import (
	"context"
	"log/slog"
	"net"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/flowledger/flowledger/internal/stores/pgsession"
)

// sessionSQL overrides what a server's defaults could break. A statement must
// see what was committed before it got the lock; an acknowledged append must be
// on disk; the warning that a standby was not waited for must arrive; a node
// that stalls or vanishes must not keep the lock; and a plan made while the
// table was empty must still suit it when it is large.
const sessionSQL = `
SET default_transaction_isolation = 'read committed';
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
SET client_min_messages = warning;
SET lock_timeout = '10s';
SET idle_in_transaction_session_timeout = '10s';
SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3;
SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off`

// connect makes the pool for a URL.
func connect(ctx context.Context, url string, logger *slog.Logger) (*pgxpool.Pool, error) {
	config, settings, err := pgsession.Parse(url)
	if err != nil {
		return nil, err
	}
	config.ConnConfig.OnNotice = noteUnreplicated
	config.BeforeConnect = func(_ context.Context, config *pgx.ConnConfig) error {
		neverCancel(config)
		return nil
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error { return settings.Apply(ctx, conn, sessionSQL) }

	shared, err := sharesSessions(ctx, config.ConnConfig)
	if err != nil {
		return nil, err
	}
	if shared && settings["search_path"] != "" {
		return nil, errSharedSessions // The next statement could find another schema's log.
	}
	if shared {
		logger.Warn(errSharedSessions.Error())
	}
	return pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
}

// neverCancel has one connection hang up where the driver would dial again to cancel its statement. A cancelled
// wait for a standby shows the commit to readers, who must then wait too. Left alone, it stays hidden.
func neverCancel(config *pgx.ConnConfig) {
	var established atomic.Pointer[pgconn.PgConn]
	config.AfterConnect = func(_ context.Context, conn *pgconn.PgConn) error {
		established.Store(conn)
		return nil
	}
	dial := config.DialFunc
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn := established.Load()
		if conn == nil {
			return dial(ctx, network, address)
		}
		_ = conn.Conn().Close()
		return nil, net.ErrClosed
	}
}
