package audit

import (
	"encoding/json"
	"fmt"
	"time"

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
	// DataBase64 replaces Data if that could not stand in a line.
	DataBase64 []byte          `json:"dataBase64,omitempty"`
	Data       json.RawMessage `json:"data,omitempty"`
}

func emptyLogLine(format int) []byte { return fmt.Appendf(nil, `{"format":%d,"total":0}`, format) }

// hold puts an event in a line.
func (l *line) hold(e *events.Event, checker *dataChecker) {
	l.ID, l.Stream, l.Revision, l.Type = e.ID, record.Text(e.Stream), e.Revision, record.Text(e.Type)
	l.Envelope, l.Data, l.DataBase64 = record.EnvelopeOf(e), e.Data, nil
	if checker.check(e.Type, e.Data) != nil {
		l.Data, l.DataBase64 = nil, e.Data
	}
}

// event gives the event as a log would keep it.
func (l *line) event() events.Event {
	e := l.Event()
	e.ID, e.Stream, e.Revision, e.Type, e.Data = l.ID, events.Stream(l.Stream), l.Revision, string(l.Type), l.Data
	e.At = e.At.Truncate(time.Microsecond)
	if l.Data == nil {
		e.Data = l.DataBase64
	}
	return e
}

// encode adds the data itself, since encoding/json would reformat it.
func (l line) encode() ([]byte, error) {
	data := l.Data
	l.Data = nil
	text, err := json.Marshal(&l)
	if err != nil || data == nil {
		return text, err
	}
	return fmt.Appendf(text[:len(text)-1], `,"data":%s}`, []byte(data)), nil
}

// checkText refuses the text that a line was read from, if another reader could take it for something else.
func (l line) checkText(text []byte, checker *dataChecker) error {
	e, inline := l.event(), l.Data != nil
	l.hold(&e, checker)
	if inline && l.Data == nil {
		return fmt.Errorf("in its data, %w", checker.check(e.Type, e.Data))
	}
	written, err := l.encode()
	if err != nil {
		return err
	}
	return sameObject(text, written)
}
