package postgres

import (
	"context"
	"errors"
)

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
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	_, err := l.pool.Exec(ctx, `UPDATE flowledger_log SET format = greatest(format, $1)`, format)
	return named(err)
}

// Writable implements [events.Log].
func (l *Log) Writable(ctx context.Context) error {
	if err := l.usable(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var readOnly bool
	err := l.pool.QueryRow(ctx, `SELECT current_setting('transaction_read_only')::boolean`).Scan(&readOnly)
	if err == nil && readOnly {
		err = errors.New("it is read-only, as a standby is; connect to the primary")
	}
	return named(err)
}
