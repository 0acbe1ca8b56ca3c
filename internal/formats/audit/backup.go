package audit

import (
	"bufio"
	"context"
	"io"

	"github.com/flowledger/flowledger/events"
)

// Backup writes the whole log so far, one JSON event a line. It copies what is
// stored, sound or not. If it fails, what it wrote will not pass for a whole backup.
func Backup(ctx context.Context, log events.Log, w io.Writer) error {
	read, format, err := snapshot(ctx, log)
	if err != nil {
		return err
	}
	file := backupWriter{out: bufio.NewWriterSize(w, 64<<10), format: format}
	if err := read(file.add); err != nil {
		return err
	}
	if err := file.end(); err != nil {
		return err
	}
	return file.out.Flush()
}

// backupWriter writes events as a backup's lines.
type backupWriter struct {
	out     *bufio.Writer
	format  int
	checker dataChecker

	held   line // until it is known whether it is the last
	count  int
	digest events.Hash
}

func (b *backupWriter) add(e *events.Event, _ place) error {
	if b.count > 0 {
		if err := b.writeHeld(); err != nil {
			return err
		}
	}
	b.count, b.digest = b.count+1, extend(b.digest, e.Hash)
	b.held = line{Link: brief(b.digest)}
	b.held.hold(e, &b.checker)
	if b.count == 1 {
		b.held.Format = b.format
	}
	return nil
}

func (b *backupWriter) end() error {
	if b.count == 0 {
		return b.write(emptyLogLine(b.format))
	}
	b.held.Total = &b.count
	return b.writeHeld()
}

func (b *backupWriter) writeHeld() error {
	text, err := b.held.encode()
	if err != nil {
		return err
	}
	return b.write(text)
}

func (b *backupWriter) write(text []byte) error {
	_, err := b.out.Write(append(text, '\n'))
	return err
}
