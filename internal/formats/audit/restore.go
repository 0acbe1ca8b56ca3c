package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/disk"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

const loadBytes = 4 << 20

// Restore copies a backup into a log that is empty, or that an earlier restore left unfinished.
// It verifies the whole backup, with its files, before it writes anything, and no server opens the log until all is
// written. Progress, if not nil, hears how many events are written so far.
func Restore(
	ctx context.Context, file io.ReadSeeker, into record.Restorable, files FileStores, progress func(events int),
) error {
	return LaterErasures{}.Restore(ctx, file, into, files, progress)
}

// Restore is [Restore] without what the erasures cover, which never reaches the log or the file store.
func (later LaterErasures) Restore(
	ctx context.Context, file io.ReadSeeker, into record.Restorable, files FileStores, progress func(events int),
) error {
	if err := checkEmpty(ctx, into); err != nil {
		return err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return fmt.Errorf("a backup is read twice, so it must be a file and not a pipe: %w", err)
	}
	verified := &backupReader{from: interruptible{ctx, file}}
	var inventory Inventory
	observe, checkSameLog := later.observer()
	verdict, err := verified.verify(nil, inventory.Observe, observe)
	if err := cmp.Or(err, checkSameLog()); err != nil {
		return err
	}
	uploaded := later.spare(inventory.Files())
	if verdict.OK && len(uploaded) > 0 && files.To == nil {
		return api.WrongState.Errorf("nothing was restored: the backup has files; say where they go with --files")
	}
	verdict, err = VerifyFiles(ctx, verdict, uploaded, files.From, time.Now)
	if err != nil {
		return err
	}
	if !verdict.OK {
		return api.Malformed.Errorf("nothing was restored: %s", verdict.Fault)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}

	if err := files.copy(ctx, uploaded); err != nil {
		return err
	}
	loading := loader{into: into, later: later, progress: progress}
	err = loading.load(ctx, file, verified)
	if errors.Is(err, disk.ErrFull) {
		err = disk.ErrFull // Unlike a server, a restore does not resume by itself.
	}
	if err != nil {
		return fmt.Errorf("the restore stopped after %d events; mend the cause and run it again: %w", loading.written, err)
	}
	return nil
}

func checkEmpty(ctx context.Context, log record.Restorable) error {
	if log.Unfinished() {
		return nil
	}
	head, err := log.Head(ctx)
	if err == nil && head != 0 {
		return api.WrongState.Errorf("%v", record.ErrNotEmpty)
	}
	return err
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
	into     record.Restorable
	later    LaterErasures
	progress func(int)

	open    []events.Event
	batches [][]events.Event
	bytes   int
	written int
}

// load writes a file's events, and finishes the restore only if they are those that were verified.
func (l *loader) load(ctx context.Context, file io.Reader, verified *backupReader) error {
	copies, err := l.later.missing()
	if err != nil {
		return err
	}
	format := verified.format
	for i := range copies {
		format = max(format, events.FormatOf(&copies[i]))
	}
	if err := l.into.BeginRestore(ctx, format); err != nil {
		return err
	}
	backup := backupReader{from: file}
	backup.bytes.SetSeed(verified.bytes.Seed())
	err = backup.read(func(e *events.Event, _ place) error { return l.add(ctx, e) })
	if err != nil {
		return err
	}
	if backup.bytes.Sum64() != verified.bytes.Sum64() {
		return errors.New("the file changed while it was read")
	}
	for i := range copies {
		if err := l.add(ctx, &copies[i]); err != nil {
			return err
		}
	}
	if err := l.flush(ctx); err != nil {
		return err
	}
	return l.into.FinishRestore(ctx)
}

func (l *loader) add(ctx context.Context, e *events.Event) error {
	if l.later.covers(e) {
		e.Erase()
	}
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
	if err := l.into.AppendAll(ctx, l.batches); err != nil {
		return err
	}
	for _, batch := range l.batches {
		l.written += len(batch)
	}
	l.batches, l.bytes = nil, 0
	if l.progress != nil {
		l.progress(l.written)
	}
	return nil
}
