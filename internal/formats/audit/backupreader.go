package audit

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// maxLineBytes leaves room for an append in which every byte is escaped.
const maxLineBytes = 7 * events.MaxAppendBytes

// backupReader reads a backup's lines as events.
type backupReader struct {
	from io.Reader
	// broken is the first sign that lines were lost or moved. Reading goes on
	// past it, since the chains or a seal may tell what they were.
	broken string

	// format is the one that the file states, or a higher one if its events need that.
	format int

	// bytes tells whether two readings met the same file.
	bytes maphash.Hash

	checker dataChecker
	count   int
	digest  events.Hash
	ended   bool
}

func (b *backupReader) read(visit func(*events.Event, place) error) error {
	lines := bufio.NewScanner(transform.NewReader(io.TeeReader(b.from, &b.bytes), unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 64<<10), maxLineBytes)
	at := place{unit: "line"}
	for lines.Scan() {
		at.number++
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if err := b.readLine(lines.Bytes(), at, visit); err != nil {
			// A failed read leaves part of a line, which is no fault of the file.
			if lines.Err() != nil {
				return lines.Err()
			}
			return err
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return faultf("line %d is too long to be an event: this is not a Flowledger backup, or it is damaged", at.number+1)
	case err != nil:
		return err
	case b.count == 0 && !b.ended:
		return faultf("line 1: the file is empty, and even the backup of an empty log is not")
	case !b.ended:
		b.breaks("the backup is cut off after %s: its last line is missing", at)
	}
	return nil
}

// readAgain reads from the start once more, if the file allows it.
func (b *backupReader) readAgain(visit func(*events.Event, place) error) error {
	seeker, ok := b.from.(io.Seeker)
	if !ok {
		return errors.ErrUnsupported
	}
	if _, err := seeker.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return (&backupReader{from: b.from}).read(visit)
}

func (b *backupReader) readLine(text []byte, at place, visit func(*events.Event, place) error) error {
	var l line
	err := json.Unmarshal(text, &l)
	switch first := b.count == 0; {
	case b.ended:
		return faultf("%s comes after the backup's last line: lines were moved, or another file was added to it", at)
	case first && record.CheckFormat(l.Format) != nil:
		return faultf("%s: %v", at, record.CheckFormat(l.Format))
	case first && err != nil:
		return faultf("%s: this is not a Flowledger backup, or it is damaged: %s", at, misread(err))
	case err != nil:
		return faultf("%s is damaged or cut off: %s", at, misread(err))
	case first && l.Format < 1 && l.Link == "":
		return faultf("%s: this is not a Flowledger backup; "+
			"an audit export cannot be restored, so make one with `flowledger backup`", at)
	case first && l.Format < 1:
		b.breaks("%s: the backup's first line is missing or out of order", at)
	case first && l.Link == "" && l.Total != nil && *l.Total == 0:
		if err := sameObject(text, emptyLogLine(l.Format)); err != nil {
			return faultf("%s has been changed: %v", at, err)
		}
		b.format, b.ended = l.Format, true
		return nil
	case !first && l.Format != 0:
		b.breaks("%s: only a backup's first line has a format", at)
	}

	e := l.event()
	if err := l.checkText(text, &b.checker); err != nil {
		return faultf("%s: %s has been changed: %v", at, describe(&e), err)
	}
	b.format = max(b.format, l.Format, events.FormatOf(&e))
	if err := visit(&e, at); err != nil {
		return err
	}
	b.count, b.digest, b.ended = b.count+1, extend(b.digest, e.Hash), l.Total != nil
	if l.Link != brief(b.digest) {
		b.breaks("%s: events are missing or out of order before %s", at, describe(&e))
	} else if b.ended && *l.Total != b.count {
		b.breaks("%s: the backup should hold %d events, and holds %d", at, *l.Total, b.count)
	}
	return nil
}

// misread says why JSON did not decode, in the file's words and not in Go's.
func misread(err error) string {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		return fmt.Sprintf("%s has a value of the wrong type (%.40s)", cmp.Or(key, "it"), mismatch.Value)
	}
	if wrong, ok := errors.AsType[*time.ParseError](err); ok {
		return fmt.Sprintf("%.60q is not an RFC 3339 time", wrong.Value)
	}
	return err.Error()
}

func (b *backupReader) breaks(format string, args ...any) {
	if b.broken == "" {
		b.broken = fmt.Sprintf(format, args...)
	}
}
