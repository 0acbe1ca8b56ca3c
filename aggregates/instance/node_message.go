package instance

import (
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// MaxKept is how many early messages an instance keeps.
const MaxKept = 100

func (d *decision) beginMessage(id events.VisitID, message *graph.Message) error {
	name, err := d.messageName(id, message.Name, message.NameFrom)
	if err == nil && (!message.Keeps || !d.useKept(id, name)) {
		d.record(&events.MessageAwaited{Step: d.step(id), Name: name})
	}
	return err
}

// maxMessageName bounds one that is worked out.
const maxMessageName = 256

func (d *decision) messageName(id events.VisitID, fixed string, from model.Expression) (string, error) {
	if from == "" {
		return fixed, nil
	}
	name, err := d.evalText(from, d.viewFrom(id))
	if err == nil && (name == "" || len(name) > maxMessageName) {
		err = fmt.Errorf("the message's name must have 1 to %d bytes, and `%.200s` gave %d", maxMessageName, from, len(name))
	}
	return name, err
}

// useKept hands a visit the oldest kept message of a name, if there is one.
func (d *decision) useKept(id events.VisitID, name string) bool {
	if d.Suspended || d.holdsKept || d.keptIndex(name) < 0 {
		return false
	}
	was := *d.Visit(id)
	d.handKept(was.Step, name, false)
	d.fire(was)
	return true
}

// handKept gives a visit the oldest kept message of a name. Shared means that another visit gets it next.
func (d *decision) handKept(to events.Step, name string, shared bool) {
	variables := d.kept[d.keptIndex(name)].Variables
	d.record(&events.KeptMessageUsed{Step: to, Name: name, Shared: shared})
	d.valueBytes = 0 // Its variables were admitted by an earlier command.
	d.recompute(variables)
}

// inOrderSent lets several visits begin to wait, from the one given on, and only then hands them the kept messages.
// So the first that was sent has its effect first, whichever node it is for.
func (d *decision) inOrderSent(from events.VisitID, begin func()) {
	if len(d.kept) < 2 || d.holdsKept || d.Suspended {
		begin()
		return
	}
	d.holdsKept = true
	begin()
	for _, kept := range slices.Clone(d.kept) {
		first, _ := d.visitIndex(from)
		i := slices.IndexFunc(d.Visits[first:], func(v Visit) bool { return v.Awaits == kept.Name && keeps(d.node(v.Visit)) })
		if i >= 0 {
			was := d.Visits[first+i]
			d.handKept(was.Step, kept.Name, false)
			d.fire(was)
		}
	}
	d.holdsKept = false
}

// keeps reports whether a node takes a message that came before it waited.
func keeps(node *graph.Node) bool {
	message, isMessage := node.Spec.(*graph.Message)
	return isMessage && message.Keeps
}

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
		return keeps(node) && node.Awaits() == c.Name
	})
	if len(woken) == 0 && !early {
		return nil
	}
	variables, files, err := d.acceptDeclared(c.Variables)
	if err != nil {
		return err
	}
	received := &events.MessageReceived{Name: c.Name, Variables: variables, Broadcast: c.Broadcast}
	if d.Suspended {
		woken = nil
	}
	for _, v := range woken {
		received.Visits = append(received.Visits, v.Visit)
	}
	pending := variables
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
	if err := d.recordFiles(files); err != nil {
		return err
	}
	d.recompute(variables)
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
			d.handKept(was.Step, kept.Name, i < len(woken)-1)
		}
		for _, was := range woken {
			d.fire(was)
		}
	}
}
