package record

import (
	"context"
	"errors"

	"github.com/flowledger/flowledger/events"
)

// RestoreMark and the numbers above it stand in for a log's format while a
// restore is unfinished, so that releases which know no such mark refuse the log too.
const RestoreMark = 1 << 30

var (
	// ErrNotEmpty means that a restore would write over a log.
	ErrNotEmpty = errors.New("the log is not empty; restore into a new data folder, database or stream prefix")
	// ErrSuperseded ends a restore when another has begun on the same log.
	ErrSuperseded = errors.New("another restore into the same log has begun")
	// ErrUnfinished is why a server does not open a log.
	ErrUnfinished = errors.New(
		"a restore into it has not finished; wait for it, or if it has stopped, run `flowledger restore` again")
)

// Restorable is a log that a backup can be copied into. Nothing else may use it
// meanwhile, and after a failed restore it must be opened anew.
type Restorable interface {
	events.Log

	// Unfinished reports whether a restore had begun, and not finished, when the
	// log was opened. Such a log is good for nothing but BeginRestore.
	Unfinished() bool

	// BeginRestore durably marks an empty log as unfinished, for events of a
	// format. It discards what an unfinished restore left, and refuses any other
	// events with ErrNotEmpty.
	BeginRestore(ctx context.Context, format int) error

	// AppendAll makes many appends in order, as fast as the store can. If it
	// fails, some may have been written.
	AppendAll(ctx context.Context, batches [][]events.Event) error

	// FinishRestore durably lifts the mark.
	FinishRestore(ctx context.Context) error
}
