package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/flowledger/flowledger/events"
)

// A log of the first release has no table of slots. The first write makes it, so that reading such a log takes no
// right to create one.
const (
	slotsTableSQL = `
CREATE TABLE IF NOT EXISTS flowledger_slots (
	name    bytea  PRIMARY KEY,
	version bigint NOT NULL,
	data    bytea
)`
	addSlotsTableSQL = `SELECT pg_advisory_xact_lock(` + lockClass + `, 0);` + slotsTableSQL
	clearSlotsSQL    = `DO $$ BEGIN DELETE FROM flowledger_slots; EXCEPTION WHEN undefined_table THEN NULL; END $$`

	slotSQL      = `SELECT data, version FROM flowledger_slots WHERE name = $1`
	writeSlotSQL = `
INSERT INTO flowledger_slots AS slot
SELECT $1::bytea, 1, $3::bytea WHERE $2::bigint <= 0 OR EXISTS (SELECT FROM flowledger_slots WHERE name = $1)
ON CONFLICT (name) DO UPDATE SET version = slot.version + 1, data = excluded.data WHERE $2 IN (slot.version, -1)`
)

func lacksTable(err error) bool {
	const undefinedTable = "42P01"
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == undefinedTable
}

// ReadSlot implements [events.Slots].
func (l *Log) ReadSlot(ctx context.Context, name string) (data []byte, version int, err error) {
	if err := l.usable(); err != nil {
		return nil, 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = l.pool.QueryRow(ctx, slotSQL, []byte(name)).Scan(&data, &version)
	if errors.Is(err, pgx.ErrNoRows) || lacksTable(err) {
		return nil, 0, nil
	}
	return data, version, named(withCure(err))
}

// WriteSlot implements [events.Slots].
func (l *Log) WriteSlot(ctx context.Context, name string, version int, data []byte) error {
	if err := l.usable(); err != nil {
		return err
	}
	var written pgconn.CommandTag
	err := l.durably(ctx, func(ctx context.Context, conn *pgx.Conn) (err error) {
		written, err = conn.Exec(ctx, writeSlotSQL, []byte(name), version, data)
		if !lacksTable(err) {
			return err
		}
		if _, err := conn.Exec(ctx, addSlotsTableSQL); err != nil {
			return err
		}
		written, err = conn.Exec(ctx, writeSlotSQL, []byte(name), version, data)
		return err
	})
	if err == nil && written.RowsAffected() == 0 {
		return events.ErrConflict
	}
	return named(withCure(err))
}
