package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// restore is the one that this log has begun, if any.
type restore struct {
	// mark is higher for each attempt, so an earlier one that still runs can tell.
	mark   int
	format int
}

// Unfinished implements [record.Restorable].
func (l *Log) Unfinished() bool { return l.unfinished }

// BeginRestore implements [record.Restorable].
func (l *Log) BeginRestore(ctx context.Context, format int) error {
	return l.exclusively(ctx, func(ctx context.Context, tx pgx.Tx, stored int) error {
		if l.unfinished && stored >= record.RestoreMark {
			if _, err := tx.Exec(ctx, `TRUNCATE flowledger_appends, flowledger_checkpoints`); err != nil {
				return err
			}
		}
		var head events.Position
		if err := tx.QueryRow(ctx, headSQL).Scan(&head); err != nil {
			return err
		}
		if head != 0 {
			return record.ErrNotEmpty
		}
		if _, err := tx.Exec(ctx, clearSlotsSQL); err != nil {
			return err
		}
		l.restore = restore{mark: max(stored+1, record.RestoreMark), format: format}
		_, err := tx.Exec(ctx, `UPDATE flowledger_log SET format = $1`, l.restore.mark)
		return err
	})
}

// AppendAll implements [record.Restorable]. It writes all or none.
func (l *Log) AppendAll(ctx context.Context, batches [][]events.Event) error {
	group, lengths := make([]*request, len(batches)), map[events.Stream]int{}
	for i, batch := range batches {
		r, err := newRequest(ctx, batch)
		if err != nil {
			return err
		}
		length, follows := lengths[batch[0].Stream]
		if follows && length != batch[0].Revision {
			return events.ErrConflict
		}
		group[i], r.follows, lengths[batch[0].Stream] = r, follows, batch[0].Revision+len(batch)
	}
	return l.exclusively(ctx, func(ctx context.Context, tx pgx.Tx, _ int) error {
		if _, err := l.write(ctx, tx, group); err != nil {
			return err
		}
		if slices.ContainsFunc(group, func(r *request) bool { return r.position == 0 }) {
			return events.ErrConflict
		}
		return nil
	})
}

// FinishRestore implements [record.Restorable].
func (l *Log) FinishRestore(ctx context.Context) error {
	err := l.exclusively(ctx, func(ctx context.Context, tx pgx.Tx, _ int) error {
		_, err := tx.Exec(ctx, `UPDATE flowledger_log SET format = $1`, l.restore.format)
		return err
	})
	if err == nil {
		l.restore = restore{}
	}
	return err
}

// exclusively runs work in a transaction under the writers' lock, unless another
// restore has superseded this log's. The work is given the stored format or mark.
func (l *Log) exclusively(ctx context.Context, work func(ctx context.Context, tx pgx.Tx, stored int) error) error {
	if err := l.usable(); err != nil {
		return err
	}
	err := l.durably(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
			if _, err := tx.Exec(ctx, lockSQL); err != nil {
				return err
			}
			var stored int
			if err := tx.QueryRow(ctx, `SELECT format FROM flowledger_log`).Scan(&stored); err != nil {
				return err
			}
			if l.restore.mark != 0 && stored != l.restore.mark {
				return record.ErrSuperseded
			}
			return work(ctx, tx, stored)
		})
	})
	return named(withCure(err))
}
