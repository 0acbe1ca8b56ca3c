package postgres

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

const (
	// Rows are locked in one order, so nodes that erase together take turns.
	lockAppendsSQL = `
SELECT position, stream, events FROM flowledger_appends WHERE stream = ANY ($1) ORDER BY position FOR UPDATE`
	rewriteAppendsSQL = `
UPDATE flowledger_appends SET events = erased.events
FROM unnest($1::bigint[], $2::bytea[]) AS erased (position, events)
WHERE flowledger_appends.position = erased.position`
)

// CanDestroy implements [events.Log]. Old versions of the rows stay until the server has vacuumed.
func (*Log) CanDestroy() bool { return true }

// Erase implements [events.Log].
func (l *Log) Erase(ctx context.Context, erasures []events.Event) error {
	if err := l.usable(); err != nil {
		return err
	}
	for some := range slices.Chunk(erasures, 100) {
		err := l.durably(ctx, func(ctx context.Context, conn *pgx.Conn) error {
			return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error { return rewrite(ctx, tx, some) })
		})
		if err != nil {
			return named(withCure(err))
		}
	}
	l.tail.Forget()
	return nil
}

func rewrite(ctx context.Context, tx pgx.Tx, erasures []events.Event) error {
	byStream, streams := map[events.Stream][]*events.Event{}, make([][]byte, len(erasures))
	for i := range erasures {
		e := &erasures[i]
		byStream[e.Stream], streams[i] = append(byStream[e.Stream], e), []byte(e.Stream)
	}
	rows, err := tx.Query(ctx, lockAppendsSQL, streams)
	if err != nil {
		return err
	}
	var position int64
	var stream, stored []byte
	var positions []int64
	var rewritten [][]byte
	_, err = pgx.ForEachRow(rows, []any{&position, &stream, &stored}, func() (err error) {
		erased := stored
		for _, erasure := range byStream[events.Stream(stream)] {
			erased, _, err = record.Erase(erased, erasure)
			if err != nil {
				return fmt.Errorf("position %d: %w", position, err)
			}
		}
		if !bytes.Equal(erased, stored) {
			positions, rewritten = append(positions, position), append(rewritten, erased)
		}
		return nil
	})
	if err != nil || len(positions) == 0 {
		return err
	}
	_, err = tx.Exec(ctx, rewriteAppendsSQL, positions, rewritten)
	return err
}
