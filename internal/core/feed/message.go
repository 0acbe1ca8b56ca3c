package feed

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// Present is the only way for an event to reach a caller or a subscriber, so no hash of a secret does. The data of
// one that cannot be read is null, since nobody knows what it holds.
func Present(e *events.Event) (api.Event, error) {
	shown := api.Event{
		ID: e.ID.String(), Position: paging.FormatPosition(e.Position), Stream: string(e.Stream), Revision: e.Revision,
		Type: e.Type, Schema: e.Schema, At: e.At, Actor: e.Actor, Via: e.Via, CausationID: e.Causation,
		Data: json.RawMessage("null"), Hash: e.Hash.String(),
	}
	fact, unreadable := events.Decode(e)
	secretive, hasSecret := fact.(events.Secretive)
	switch {
	case e.IsErased():
		shown.Erased = true
	case hasSecret:
		data, err := events.Encode(secretive.Redacted())
		if err != nil {
			return api.Event{}, err
		}
		shown.Data, shown.Schema = data[0], events.SchemaOf(e.Type)
	case unreadable == nil:
		shown.Data = slices.Clone(e.Data)
	}
	return shown, nil
}

// NewMessage is an event as Watermill carries it: the UUID is the event's id, and the payload an [api.Event] as JSON.
func NewMessage(e *events.Event) (*message.Message, error) {
	shown, err := Present(e)
	if err != nil {
		return nil, err
	}
	var payload bytes.Buffer
	encoder := json.NewEncoder(&payload)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(shown); err != nil {
		return nil, err
	}
	msg := message.NewMessage(shown.ID, bytes.TrimSpace(payload.Bytes()))
	msg.Metadata = message.Metadata{"type": shown.Type, "stream": shown.Stream, "position": shown.Position}
	return msg, nil
}
