package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

const writableSQL = `SELECT current_setting('transaction_read_only')::boolean, ` + standbyAwaySQL

var errReadOnly = errors.New("it is read-only, as a standby is; connect to the primary")

// Format implements [events.Log].
func (l *Log) Format(ctx context.Context) (format int, err error) {
	if err := l.usable(); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = l.pool.QueryRow(ctx, `SELECT format FROM flowledger_log`).Scan(&format)
	return format, named(err)
}

// RaiseFormat implements [events.Log].
func (l *Log) RaiseFormat(ctx context.Context, format int) error {
	if err := l.usable(); err != nil {
		return err
	}
	err := l.durably(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, `UPDATE flowledger_log SET format = greatest(format, $1)`, format)
		return err
	})
	return named(withCure(err))
}

// Writable implements [events.Log].
func (l *Log) Writable(ctx context.Context) error {
	if err := l.usable(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var readOnly, standbyAway bool
	err := l.pool.QueryRow(ctx, writableSQL).Scan(&readOnly, &standbyAway)
	switch {
	case readOnly:
		return named(errReadOnly)
	case standbyAway:
		return named(errStandbyAway)
	}
	return named(err)
}
