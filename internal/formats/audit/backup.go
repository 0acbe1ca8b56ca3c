package audit

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// line is one line of a backup. That of an empty log has only Format and Total.
type line struct {
	// Format is on the first line.
	Format   int         `json:"format,omitempty"`
	ID       uuid.UUID   `json:"id"`
	Stream   record.Text `json:"stream"`
	Revision int         `json:"revision"`
	Type     record.Text `json:"type"`
	record.Envelope
	// Link is the digest, in brief, of the events up to this one.
	Link string `json:"link"`
	// Total is on the last line, and counts the events.
	Total *int `json:"total,omitempty"`
	// DataBase64 replaces Data if that could not stand in a line byte for byte.
	DataBase64 []byte          `json:"dataBase64,omitempty"`
	Data       json.RawMessage `json:"data,omitempty"`
}

// Backup writes the whole log so far, one JSON event a line. It copies what is
// stored, sound or not. If it fails, what it wrote will not pass for a whole backup.
func Backup(ctx context.Context, log events.Log, w io.Writer) error {
	out := bufio.NewWriterSize(w, 64<<10)
	var held *events.Event // until it is known whether it is the last
	var digest events.Hash
	count := 0
	write := func(total *int) error {
		digest = extend(digest, held.Hash)
		l := line{
			ID: held.ID, Stream: record.Text(held.Stream), Revision: held.Revision, Type: record.Text(held.Type),
			Envelope: record.EnvelopeOf(held), Link: brief(digest), Total: total,
		}
		if count == 1 {
			l.Format = events.FirstFormat
		}
		return l.write(out, held.Data)
	}

	err := logSource(ctx, log)(func(e *events.Event, _ place) (err error) {
		if held != nil {
			err = write(nil)
		}
		held = e
		count++
		return err
	})
	switch {
	case err != nil:
		return err
	case held != nil:
		err = write(&count)
	default:
		err = json.NewEncoder(out).Encode(map[string]int{"format": events.FirstFormat, "total": 0})
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// write adds the data itself, since encoding/json would reformat it.
func (l *line) write(out *bufio.Writer, data []byte) error {
	fits := json.Valid(data) && utf8.Valid(data) && !bytes.ContainsAny(data, "\r\n") &&
		len(bytes.TrimSpace(data)) == len(data)
	if !fits {
		l.DataBase64 = data
	}
	text, err := json.Marshal(l)
	if err != nil {
		return err
	}
	// A bufio.Writer keeps its first error, so the last write reports it.
	_, _ = out.Write(text[:len(text)-1])
	if fits {
		_, _ = out.WriteString(`,"data":`)
		_, _ = out.Write(data)
	}
	_, err = out.WriteString("}\n")
	return err
}
