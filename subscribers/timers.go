package subscribers

import (
	"encoding/json"

	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/flowledger/flowledger/aggregates/parked"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
)

// timersName is that of the subscriber whose messages come from the clock.
const timersName = "timers"

// dueMessage is a time that has come, as Watermill carries it. The same time gives the same UUID.
func dueMessage(tenant string, due events.Due) (*message.Message, error) {
	payload, err := json.Marshal(due)
	if err != nil {
		return nil, err
	}
	msg := message.NewMessage(parked.IDOf(events.Work{Subscriber: timersName, Due: &due}), payload)
	msg.Metadata.Set(tenantKey, tenant)
	return msg, nil
}

// tenantKey names the tenant in the metadata of a message that has no stream.
const tenantKey = "tenant"

// fire fires a timer, a deadline or a timed trigger, or lets an upload expire.
func (a *All) fire(msg *message.Message) error {
	var due events.Due
	if err := json.Unmarshal(msg.Payload, &due); err != nil {
		return err
	}
	system := access.System(tenantOf(msg), "")
	if due.FileID != "" {
		return a.areas.Files(system).Expire(msg.Context(), due.FileID)
	}
	return a.areas.Timers(system).Fire(msg.Context(), due)
}
