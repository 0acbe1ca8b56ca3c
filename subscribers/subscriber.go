package subscribers

import (
	"context"
	"encoding/json"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
)

// subscriber follows up some kinds of event.
type subscriber struct {
	name string
	// pace is how long events gather between two looks at the log.
	pace time.Duration
	// rule gives what follows from a fact, or nil.
	rule func(events.Fact) effect
	// skip, if set, sees every event in the order of the log, and spares the messages that would have no effect.
	skip func(context.Context, *events.Event) bool
	// isNewer marks one that the first release did not have.
	isNewer bool
}

// effect is what follows from an event.
type effect func(ctx context.Context, cause cause) error

// cause is an event that is being followed up.
type cause struct {
	api.Event
	// aggregateID is that of the event's stream.
	aggregateID string
	// system is the caller to send commands as, and areas are their handlers.
	system *access.Caller
	areas  *commands.Areas
	// subscriber is the name of the one that follows it up.
	subscriber string
	// redo means that an admin has asked for it again, and vouched that they asked for this one by itself.
	redo, vouched bool
}

// These mark, in a message's metadata, work that an admin has asked for again.
const redoKey, vouchedKey = "redo", "vouched"

// park sets the event aside, for an effect that must go on after a refusal.
func (c cause) park(ctx context.Context, reason string) error {
	return c.areas.Operations(c.system).Park(ctx, workOn(c.subscriber, c.Event), reason)
}

func (s subscriber) wants(ctx context.Context, e *events.Event) bool {
	return (s.skip == nil || !s.skip(ctx, e)) && s.rule(e.Fact) != nil
}

func (s subscriber) handle(areas *commands.Areas, msg *message.Message) error {
	c := cause{areas: areas, subscriber: s.name}
	c.redo, c.vouched = msg.Metadata.Get(redoKey) == "true", msg.Metadata.Get(vouchedKey) == "true"
	if err := json.Unmarshal(msg.Payload, &c.Event); err != nil {
		return err
	}
	stream := events.Stream(c.Stream)
	tenant, _, id := stream.Parts()
	c.aggregateID, c.system = id, access.System(tenant, c.ID)

	var fact events.Fact = &events.Unreadable{}
	if string(c.Data) != "null" {
		stored := events.Event{Stream: stream, Revision: c.Revision, Type: c.Type, Schema: c.Schema, Data: c.Data}
		fact = events.DecodeAll([]events.Event{stored})[0].Fact
	}
	follow := s.rule(fact)
	if follow == nil {
		return nil
	}
	return follow(msg.Context(), c)
}
