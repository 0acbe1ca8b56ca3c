package postgres

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// maxAppendEvents is how far past a revision the append that holds it can end.
const maxAppendEvents = events.MaxAppendBytes / events.EnvelopeBytes

const (
	streamSQL = `
SELECT position, events FROM flowledger_appends
WHERE stream = $1 AND last_revision BETWEEN $2 AND $4 AND last_revision - event_count + 1 < $3
ORDER BY last_revision`
	pageSQL = `
SELECT position, events FROM (
	SELECT position, events,
		sum(event_count) OVER earlier AS count_before, sum(octet_length(events)) OVER earlier AS bytes_before
	FROM (SELECT * FROM flowledger_appends WHERE position > $1 ORDER BY position LIMIT $2) next
	WINDOW earlier AS (ORDER BY position ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
) page
WHERE count_before IS NULL OR count_before < $2 AND bytes_before < $3
ORDER BY position`
)

// ReadStream implements [events.Log].
func (l *Log) ReadStream(ctx context.Context, stream events.Stream, from, limit int) ([]events.Event, error) {
	end := int64(min(from, math.MaxInt32)) + int64(min(limit, math.MaxInt32))
	list, err := l.readConfirmed(ctx, streamSQL, []byte(stream), int64(from), end, end+maxAppendEvents)
	return record.Window(list, from, limit), err
}

// ReadAll implements [events.Log].
func (l *Log) ReadAll(ctx context.Context, after events.Position, limit int) ([]events.Event, error) {
	after, limit = min(after, math.MaxInt64), min(max(limit, 1), 10_000)
	list, err := l.readConfirmed(ctx, pageSQL, int64(after), int64(limit), int64(record.PageBytes))
	return record.After(list, after), err
}

// readConfirmed gives only events that are known to be durable. If it meets others,
// it learns the head, which takes in every append acknowledged so far, and reads again.
func (l *Log) readConfirmed(ctx context.Context, sql string, args ...any) ([]events.Event, error) {
	list, err := l.read(ctx, sql, args...)
	if err != nil || len(list) == 0 || list[len(list)-1].Position <= l.tail.Head() {
		return list, err
	}
	head, err := l.Head(ctx)
	if err != nil {
		return nil, err
	}
	list, err = l.read(ctx, sql, args...)
	return slices.DeleteFunc(list, func(e events.Event) bool { return e.Position > head }), err
}

func (l *Log) read(ctx context.Context, sql string, args ...any) (list []events.Event, err error) {
	if err := l.usable(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	rows, err := l.pool.Query(ctx, sql, args...)
	if err != nil {
		return nil, named(err)
	}
	defer rows.Close()
	for rows.Next() {
		var last int64
		var stored []byte
		if err := rows.Scan(&last, &stored); err != nil {
			return nil, named(err)
		}
		list, err = record.Decode(list, stored, events.Position(last))
		if err != nil {
			return nil, fmt.Errorf("position %d: %w", last, err)
		}
	}
	if err := rows.Err(); err != nil {
		return nil, named(err)
	}
	return list, nil
}

// Head implements [events.Log].
func (l *Log) Head(ctx context.Context) (head events.Position, err error) {
	if err := l.usable(); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	known := l.tail.Head()
	var synchronous bool
	if err := l.pool.QueryRow(ctx, `SELECT (`+headSQL+`), `+synchronousSQL).Scan(&head, &synchronous); err != nil {
		return 0, named(err)
	}
	if synchronous && head > known {
		if err := l.confirm(ctx, head); err != nil {
			return 0, err
		}
	}
	l.tail.Advance(head)
	return head, l.checkHead(head, known)
}

// Follow implements [events.Log]. At the head it waits through an outage.
func (l *Log) Follow(ctx context.Context, after events.Position, handle func([]events.Event) error) error {
	return l.tail.Follow(ctx, l, l.open.Done(), after, handle)
}
