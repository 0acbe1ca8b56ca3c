package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

const (
	headSQL = `SELECT coalesce(max(position), 0) FROM flowledger_appends`
	// The lock is a statement of its own, so that the next one's snapshot is taken under it.
	lockSQL = `SELECT pg_advisory_xact_lock(` + lockClass + `, 'flowledger_appends'::regclass::oid::integer)`
	// insertSQL numbers and writes the appends whose streams are where they
	// expect, unless the log has fallen behind the head that this node knows.
	insertSQL = `
WITH head (position) AS (` + headSQL + `),
fitting AS (
	SELECT new.*, (head.position + sum(event_count) OVER (ORDER BY n))::bigint AS position
	FROM head, unnest($1::bytea[], $2::bigint[], $3::integer[], $4::bytea[], $5::boolean[])
		WITH ORDINALITY AS new (stream, revision, event_count, events, follows, n)
	WHERE head.position >= $6 AND (follows OR revision = coalesce((
		SELECT last_revision + 1 FROM flowledger_appends old
		WHERE old.stream = new.stream ORDER BY last_revision DESC LIMIT 1), 0))
),
written AS (
	INSERT INTO flowledger_appends (position, last_revision, event_count, stream, events)
	SELECT position, revision + event_count - 1, event_count, stream, events FROM fitting
)
SELECT n, position FROM fitting`
	notifySQL = `
SELECT position FROM (` + headSQL + `) head (position),
	pg_notify($1, $2 || CASE WHEN ` + synchronousSQL + ` THEN '` + unconfirmedHead + `' ELSE position::text END)`
)

type sender interface {
	SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults
}

// write sends a group in one round trip, which outside a transaction is one by
// itself. It gives each append that fitted its position, and returns the new head.
func (l *Log) write(ctx context.Context, to sender, group []*request) (head events.Position, err error) {
	known := l.tail.Head()
	var statements pgx.Batch
	statements.Queue(lockSQL)
	if len(group) > 0 && group[0].fence != 0 {
		statements.Queue(fenceSQL, group[0].fence)
	}
	statements.Queue(insertSQL, insertArguments(group, known)...).Query(func(rows pgx.Rows) error {
		var number, position int64
		_, err := pgx.ForEachRow(rows, []any{&number, &position}, func() error {
			group[number-1].position = events.Position(position)
			return nil
		})
		return err
	})
	statements.Queue(notifySQL, l.channel(), l.node+" ").QueryRow(func(row pgx.Row) error { return row.Scan(&head) })
	if err := to.SendBatch(ctx, &statements).Close(); err != nil {
		return 0, err
	}
	return head, l.checkHead(head, known)
}

// insertArguments turns a group into the columns of insertSQL.
func insertArguments(group []*request, known events.Position) []any {
	streams := make([][]byte, len(group))
	revisions := make([]int64, len(group))
	counts := make([]int32, len(group))
	stored := make([][]byte, len(group))
	follows := make([]bool, len(group))
	for i, r := range group {
		streams[i], revisions[i], counts[i] = []byte(r.batch[0].Stream), int64(r.batch[0].Revision), int32(len(r.batch))
		stored[i], follows[i] = r.stored, r.follows
	}
	return []any{streams, revisions, counts, stored, follows, int64(known)}
}

// checkHead holds the server's head against the one known before it was asked.
func (l *Log) checkHead(head, known events.Position) error {
	if head >= known {
		return nil
	}
	if !l.rewound.Swap(true) {
		l.logger.Error(record.ErrRewound.Error(), "head", head, "was", known)
	}
	return record.ErrRewound
}
