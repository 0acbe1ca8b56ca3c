package record

import (
	"encoding/json"
	"time"
	"unicode/utf8"

	"github.com/flowledger/flowledger/events"
)

// Envelope is the readable form of what surrounds an event's id, stream, revision, type and data.
type Envelope struct {
	Schema    int         `json:"schema"`
	At        time.Time   `json:"at"`
	Actor     Text        `json:"actor"`
	Via       Text        `json:"via,omitempty"`
	Causation Text        `json:"causationId,omitempty"`
	Key       Text        `json:"key,omitempty"`
	Request   Text        `json:"request,omitempty"`
	Last      bool        `json:"last,omitempty"`
	Salt      events.Salt `json:"salt"`
	Hash      events.Hash `json:"hash"`
}

// EnvelopeOf takes an event's envelope.
func EnvelopeOf(e *events.Event) Envelope {
	return Envelope{
		Schema: e.Schema, At: e.At, Actor: Text(e.Actor), Via: Text(e.Via), Causation: Text(e.Causation),
		Key: Text(e.Key), Request: Text(e.Request), Last: e.Last, Salt: e.Salt, Hash: e.Hash,
	}
}

// Event gives an event with just the envelope's fields.
func (v *Envelope) Event() events.Event {
	return events.Event{
		Schema: v.Schema, At: v.At.UTC(), Actor: string(v.Actor), Via: string(v.Via), Causation: string(v.Causation),
		Key: string(v.Key), Request: string(v.Request), Last: v.Last, Salt: v.Salt, Hash: v.Hash,
	}
}

// Text is a JSON string, or {"base64": ...} if it is not UTF-8: hashes cover
// its bytes, and a JSON string would change them.
type Text string

type encodedText struct {
	Base64 []byte `json:"base64"`
}

// MarshalJSON implements [json.Marshaler].
func (t Text) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(t)) {
		return json.Marshal(string(t))
	}
	return json.Marshal(encodedText{[]byte(t)})
}

// UnmarshalJSON implements [json.Unmarshaler].
func (t *Text) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(t))
	}
	var encoded encodedText
	err := json.Unmarshal(data, &encoded)
	*t = Text(encoded.Base64)
	return err
}
