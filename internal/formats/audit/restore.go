package audit

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

const loadBytes = 4 << 20

// bulkLog is a log that can make many appends, in order, for one fsync.
type bulkLog interface {
	AppendAll(ctx context.Context, batches [][]events.Event) error
}

// Restore copies a backup into an empty log. It verifies the whole file before
// it writes anything. Progress, if not nil, hears how many events are written so far.
func Restore(ctx context.Context, file io.ReadSeeker, into events.Log, progress func(events int)) error {
	if head, err := into.Head(ctx); err != nil {
		return err
	} else if head != 0 {
		return api.WrongState.Errorf("the log is not empty; restore into a new data folder, database or stream prefix")
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return fmt.Errorf("a backup is read twice, so it must be a file and not a pipe: %w", err)
	}
	if verdict, err := VerifyBackup(interruptible{ctx, file}, nil); err != nil {
		return err
	} else if !verdict.OK {
		return api.Malformed.Errorf("nothing was restored: %s", verdict.Fault)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}

	loading, backup := loader{into: into, progress: progress}, backupReader{from: file}
	err := backup.read(func(e *events.Event, _ place) error { return loading.add(ctx, e) })
	if err == nil && backup.broken != "" {
		err = errors.New("the file changed while it was read")
	}
	if err == nil {
		err = loading.flush(ctx)
	}
	if err != nil {
		return fmt.Errorf("the restore stopped after %d events; empty the log before you try again: %w", loading.written, err)
	}
	return nil
}

// interruptible stops reading when its context ends.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(into []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(into)
}

// loader gathers events into appends, and appends into loads.
type loader struct {
	into     events.Log
	progress func(int)

	open    []events.Event
	batches [][]events.Event
	bytes   int
	written int
}

func (l *loader) add(ctx context.Context, e *events.Event) error {
	l.open = append(l.open, *e)
	if !e.Last {
		return nil
	}
	l.batches, l.bytes, l.open = append(l.batches, l.open), l.bytes+events.Size(l.open), nil
	if l.bytes < loadBytes {
		return nil
	}
	return l.flush(ctx)
}

func (l *loader) flush(ctx context.Context) error {
	bulk, inBulk := l.into.(bulkLog)
	if inBulk {
		if err := bulk.AppendAll(ctx, l.batches); err != nil {
			return err
		}
	}
	for _, batch := range l.batches {
		if !inBulk {
			if _, err := l.into.Append(ctx, batch); err != nil {
				return err
			}
		}
		l.written += len(batch)
	}
	l.batches, l.bytes = nil, 0
	if l.progress != nil {
		l.progress(l.written)
	}
	return nil
}
