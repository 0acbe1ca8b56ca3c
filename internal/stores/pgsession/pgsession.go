// Package pgsession reads a PostgreSQL URL, for the log and the index alike.
package pgsession

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	pgx "github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Settings are the server settings of a URL. They are kept out of the start-up message, where a pooler would refuse
// them.
type Settings map[string]string

// Parse keeps the URL's password out of its error.
func Parse(url string) (*pgxpool.Config, Settings, error) {
	config, err := pgxpool.ParseConfig(url)
	if wrong, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		wrong.ConnString = "the URL"
	}
	if err != nil {
		return nil, nil, err
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = 8
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, 5*time.Second)
	settings := Settings{}
	for name, value := range config.ConnConfig.RuntimeParams {
		if name != "application_name" && name != "options" {
			settings[name] = value
			delete(config.ConnConfig.RuntimeParams, name)
		}
	}
	return config, settings, nil
}

// Apply gives a new connection the settings, and then runs the store's own statements.
func (s Settings) Apply(ctx context.Context, conn *pgx.Conn, statements string) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for name, value := range s {
		if _, err := conn.Exec(ctx, `SELECT set_config($1, $2, false)`, pgx.QueryExecModeExec, name, value); err != nil {
			return err
		}
	}
	_, err := conn.Exec(ctx, statements)
	return err
}
