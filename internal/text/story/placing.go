package story

import (
	"github.com/flowledger/flowledger/events"
)

func (t *teller) placing(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.InstanceMoved:
		return t.moved(f).with(f.Reason).deed()
	case *events.TokensPlaced:
		return t.say("A branch was counted as having arrived.").minor()
	case *events.InstanceImported:
		return t.say("%s took %s over from %s.", t.actor(), t.request(), f.Source).deed()
	case *events.Backdated:
		if f.At.IsZero() {
			return t.say("From here on, it runs in Flowledger.")
		}
		return t.say("What follows happened at %s.", t.time(f.At)).minor()
	case *events.RunsCounted:
		return t.say("%d runs of %s were done.", f.Done, t.node(f.Node))
	}
	return Line{}
}

func (t *teller) moved(f *events.InstanceMoved) Line {
	named := func(ids []string) string {
		names := make([]string, len(ids))
		for i, id := range ids {
			names[i] = t.node(id)
		}
		return t.and(names)
	}
	switch {
	case len(f.From) == 0:
		return t.say("%s put %s at %s.", t.actor(), t.request(), named(f.To))
	case len(f.To) == 0:
		return t.say("%s took %s out of %s.", t.actor(), t.request(), named(f.From))
	}
	return t.say("%s moved %s from %s to %s.", t.actor(), t.request(), named(f.From), named(f.To))
}

// backdate gives the event in hand the time and actor that it had in another engine, if it is part of an import.
func (t *teller) backdate(fact events.Fact) {
	then, importing := t.state.Backdating()
	ending, isBackdated := fact.(*events.Backdated)
	t.isImported = importing && !t.hasGap && (!isBackdated || !ending.At.IsZero())
	if t.isImported {
		t.event.At, t.event.Actor, t.event.Via = then.At, then.By, ""
	}
}
