package instance

import (
	"errors"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// MaxKept is how many early messages an instance keeps.
const MaxKept = 100

func beginMessage(d *decision, id events.VisitID, node *graph.Node) error {
	if !keeps(node) || !d.useKept(id, node.Message) {
		d.record(&events.MessageAwaited{Step: d.step(id), Name: node.Message})
	}
	return nil
}

// useKept hands a visit the oldest kept message of a name, if there is one.
func (d *decision) useKept(id events.VisitID, name string) bool {
	if d.Suspended || d.keptIndex(name) < 0 {
		return false
	}
	was := *d.Visit(id)
	d.record(&events.KeptMessageUsed{Step: was.Step, Name: name})
	d.fire(was)
	return true
}

func keeps(node *graph.Node) bool { return node.Keep == nil || *node.Keep }

// Deliver brings a message. It does nothing if the instance has no use for it.
type Deliver struct {
	Name      string
	Variables model.Variables
	// Broadcast reaches every node that waits now, and no other.
	Broadcast bool
}

func (c Deliver) decide(d *decision) error {
	if d.Ended() {
		return d.wrongState("deliver the message")
	}
	woken := d.listening(c)
	early := !c.Broadcast && slices.ContainsFunc(d.Graph.Nodes, func(node *graph.Node) bool {
		return node.Type == model.Message && node.Message == c.Name && keeps(node)
	})
	if len(woken) == 0 && !early {
		return nil
	}
	received := &events.MessageReceived{Name: c.Name, Variables: c.Variables, Broadcast: c.Broadcast}
	if d.Suspended {
		woken = nil
	}
	for _, v := range woken {
		received.Visits = append(received.Visits, v.Visit)
	}
	pending := c.Variables
	if len(woken) == 0 {
		if len(d.kept) >= MaxKept {
			return api.TooLarge.Errorf("instance %q already keeps %d messages that it has not used", d.ID, MaxKept)
		}
		for _, kept := range d.kept {
			pending = merged(kept.Variables, pending)
		}
	}
	if err := d.admit(pending); err != nil {
		return err
	}
	d.record(received)
	for _, was := range woken {
		d.fire(was)
	}
	return nil
}

// listening gives the visits that a message wakes. Sent to this instance, it
// is used once: by the oldest node that would have kept it, besides any signals.
func (d *decision) listening(message Deliver) (woken []Visit) {
	used := false
	for i := range d.Visits {
		v := &d.Visits[i]
		if v.Awaits != message.Name {
			continue
		}
		once := !message.Broadcast && keeps(d.Graph.Node(v.Node))
		if !once || !used {
			woken = append(woken, *v)
		}
		used = used || once
	}
	return woken
}

// useMessagesKeptWhileSuspended wakes what waited for them.
func (d *decision) useMessagesKeptWhileSuspended() {
	for _, kept := range slices.Clone(d.kept) {
		if !slices.Contains(d.kept, kept) {
			continue // A watcher that listens again has taken it.
		}
		woken := d.listening(Deliver{Name: kept.Name, Broadcast: kept.Broadcast})
		for i, was := range woken {
			d.record(&events.KeptMessageUsed{Step: was.Step, Name: kept.Name, Shared: i < len(woken)-1})
		}
		for _, was := range woken {
			d.fire(was)
		}
	}
}

func beginSend(d *decision, id events.VisitID, node *graph.Node) (err error) {
	sent := &events.MessageSent{Step: d.step(id), Name: node.Message}
	sent.Variables, err = d.passedOn(id, node)
	if err != nil {
		return err
	}
	if node.BusinessKey != "" {
		sent.BusinessKey, err = d.evalText(node.BusinessKey, d.viewFrom(id))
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
