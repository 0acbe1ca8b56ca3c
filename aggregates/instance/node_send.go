package instance

import (
	"errors"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
)

func (d *decision) beginSend(id events.VisitID, send *graph.Send) (err error) {
	sent := &events.MessageSent{Step: d.step(id)}
	sent.Name, err = d.messageName(id, send.Message, send.MessageFrom)
	if err != nil {
		return err
	}
	sent.Variables, err = d.passedOn(id, send.Inputs)
	if err != nil {
		return err
	}
	if send.ToSelf {
		return d.sendToSelf(id, Deliver{Name: sent.Name, Variables: sent.Variables, Broadcast: true})
	}
	if send.InheritVariables {
		sent.Variables = merged(d.visible(id), sent.Variables)
		if err := d.room(0, values.Size(sent.Variables)); err != nil {
			return err
		}
	}
	if send.BusinessKey != "" {
		sent.BusinessKey, err = d.evalText(send.BusinessKey, d.viewFrom(id))
		if err != nil {
			return err
		} else if sent.BusinessKey == "" {
			return errors.New("the business key to send to is empty")
		}
	}
	if values.Size(sent.Variables) > values.MaxBytes {
		return errors.New("the message's variables are larger than an instance may hold")
	}
	d.record(sent)
	return nil
}

func (d *decision) sendToSelf(id events.VisitID, message Deliver) error {
	err := message.decide(d)
	// The message may have interrupted its sender.
	if err == nil && d.Visit(id) != nil {
		d.leave(id, "")
	}
	return err
}

// ConfirmDelivery lets a send, an escalate or a call that does not wait go on. Repeating it does nothing.
type ConfirmDelivery struct{ Visit events.VisitID }

func (c ConfirmDelivery) decide(d *decision) error {
	if v := d.Visit(c.Visit); v != nil && v.awaitsDelivery() {
		d.record(&events.DeliveryConfirmed{Step: v.Step})
		d.leave(c.Visit, "")
	}
	return nil
}

// AwaitsDelivery reports whether a step waits only for the engine itself to confirm a delivery.
func (s *State) AwaitsDelivery() bool {
	for i := range s.Visits {
		if s.Visits[i].awaitsDelivery() {
			return true
		}
	}
	return false
}

func (v *Visit) awaitsDelivery() bool { return v.Delivery != nil || v.Call != nil && v.Call.Detached }
