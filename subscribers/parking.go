package subscribers

import (
	"encoding/json"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/message/router/middleware"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
)

// parkingLot is the Publisher of Watermill's poison queue: it parks work in the log. If it cannot, the message is
// nacked and comes again, so nothing is dropped.
type parkingLot struct{ areas *commands.Areas }

// Publish implements [message.Publisher].
func (p parkingLot) Publish(_ string, messages ...*message.Message) error {
	for _, msg := range messages {
		// Work that was cut short by the node's closing has not failed.
		if err := msg.Context().Err(); err != nil {
			return err
		}
		work, causation, err := workOf(msg)
		if err != nil {
			return err
		}
		reason := msg.Metadata.Get(middleware.ReasonForPoisonedKey)
		if err := p.areas.Operations(access.System(tenantOf(msg), causation)).Park(msg.Context(), work, reason); err != nil {
			return err
		}
	}
	return nil
}

// Close implements [message.Publisher].
func (parkingLot) Close() error { return nil }

// workOf is what the log keeps of a message: enough to make it again, and none of the users' data.
func workOf(msg *message.Message) (work events.Work, causation string, err error) {
	work.Subscriber = msg.Metadata.Get(middleware.PoisonedHandlerKey)
	if work.Subscriber == timersName {
		err = json.Unmarshal(msg.Payload, &work.Due)
		return work, "", err
	}
	var event api.Event
	err = json.Unmarshal(msg.Payload, &event)
	return workOn(work.Subscriber, event), event.ID, err
}

func workOn(subscriber string, event api.Event) events.Work {
	reference := events.Reference{Stream: events.Stream(event.Stream), Revision: event.Revision, Type: event.Type}
	return events.Work{Subscriber: subscriber, Event: &reference}
}
