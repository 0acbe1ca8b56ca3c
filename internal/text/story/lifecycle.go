package story

import (
	"cmp"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func (t *teller) lifecycle(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.InstanceCreated:
		return t.say("%s created %s, to be started later%s.", t.actor(), t.origin(f.Origin), t.given(f.Variables)).deed()
	case *events.InstanceStarted:
		return t.started(f.Origin).deed()
	case *events.InstanceSuspended:
		return t.say("%s suspended %s.", t.actor(), t.request()).deed()
	case *events.InstanceResumed:
		return t.say("%s resumed %s.", t.actor(), t.request()).deed()
	case *events.InstanceFaulted:
		return t.say("It waits until an admin retries or cancels it.").minor()
	case *events.InstanceRecovered:
		return t.say("No problem is left.")
	case *events.InstanceRetried:
		return t.say("%s retried what had stopped in %s.", t.actor(), t.request()).deed()
	case *events.InstanceRelabelled:
		return t.say("It is now called %s%s.", t.quote(f.Name), t.optional(", with the reference %s", f.BusinessKey))
	case *events.InstanceMigrated:
		return t.say("%s moved %s to version %d of its workflow.", t.actor(), t.request(), f.Version).deed()
	case *events.InstanceCompleted:
		return t.say("It was completed.")
	case *events.InstanceRejected:
		if t.is(f.Node, model.Start) {
			return t.say("It ended, since it was given up.")
		}
		if f.Node == "" {
			return t.say("It ended as rejected.")
		}
		return t.say("It ended as rejected at %s.", t.node(f.Node))
	case *events.InstanceCancelled:
		if t.event.Actor == t.state.Starter && t.state.Parent == nil && t.state.Trigger == nil {
			return t.say("%s withdrew %s.", t.actor(), t.request()).with(f.Comment).deed()
		}
		return t.say("%s cancelled %s.", t.actor(), t.request()).with(f.Comment).deed()
	case *events.InstanceDeleted:
		return t.say("%s deleted %s.", t.actor(), t.request()).deed()
	case *events.VariablesPatched:
		return t.say("%s set %s.", t.actor(), t.within(t.values(f.Variables))).deed()
	case *events.VariablesRemoved:
		return t.say("%s removed %s.", t.actor(), t.within(t.labels(f.Names))).deed()
	case *events.RunPaused:
		return t.say("It paused, with more to do than one command may.").minor()
	case *events.RunContinued:
		return t.say("It went on.").minor()
	case *events.DirectoryConsulted:
		return t.say("Managers and members of groups were looked up.").minor()
	}
	return Line{}
}

func (t *teller) started(origin *events.Origin) Line {
	if origin == nil {
		return t.say("%s started %s%s.", t.actor(), t.request(), "")
	}
	who := t.actor()
	switch {
	case origin.Parent != nil:
		who = t.words("Another request")
	case origin.Trigger != nil && origin.Trigger.Message != "":
		who = t.words("The message %s", t.quote(origin.Trigger.Message))
	case origin.Trigger != nil:
		who = t.words("Its schedule")
	}
	return t.say("%s started %s%s.", who, t.origin(*origin), t.given(origin.Variables))
}

func (t *teller) origin(origin events.Origin) string {
	workflow := cmp.Or(t.workflow, origin.DefinitionID)
	name := t.quote(cmp.Or(origin.Name, workflow))
	if t.alone != nil {
		t.alone.subject = true
		return name
	}
	return t.words("%s (%s, version %d%s)", name, workflow, origin.Version,
		t.optional(", reference %s", origin.BusinessKey))
}
