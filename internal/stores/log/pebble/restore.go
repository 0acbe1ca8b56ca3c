package pebble

import (
	"context"

	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// Unfinished implements [record.Restorable].
func (l *Log) Unfinished() bool { return l.unfinished }

// BeginRestore implements [record.Restorable]. An unfinished log has loaded nothing, so only its files need emptying.
func (l *Log) BeginRestore(ctx context.Context, format int) error {
	if l.tail.Head() != 0 {
		return record.ErrNotEmpty
	}
	l.restoreFormat = format
	return l.changeAbout(ctx, func(a *about) {
		a.Format = max(a.Format+1, record.RestoreMark)
		_ = l.gathering.batch.DeleteRange([]byte{aboutTag + 1}, []byte{appendTag + 1}, nil)
	})
}

// FinishRestore implements [record.Restorable].
func (l *Log) FinishRestore(ctx context.Context) error {
	return l.changeAbout(ctx, func(a *about) { a.Format = l.restoreFormat })
}
