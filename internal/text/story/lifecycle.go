package story

import (
	"cmp"
	"strings"

	"github.com/flowledger/flowledger/events"
)

func (t *teller) lifecycle(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.InstanceCreated:
		t.bind(f.VersionID)
		return t.say("%s created %s, to be started later%s.", t.actor(), t.origin(f.Origin), t.given(f.Variables))
	case *events.InstanceStarted:
		return t.started(f.Origin)
	case *events.InstanceSuspended:
		return t.say("%s suspended it.", t.actor())
	case *events.InstanceResumed:
		return t.say("%s resumed it.", t.actor())
	case *events.InstanceFaulted:
		return t.say("It is faulted until it is retried or cancelled.").minor()
	case *events.InstanceRecovered:
		return t.say("No incident is left.")
	case *events.InstanceRetried:
		return t.say("%s retried the steps that had stopped.", t.actor())
	case *events.InstanceRelabelled:
		return t.say("It is now called %s%s.", t.quote(f.Name), t.optional(", with the key %s", f.BusinessKey))
	case *events.InstanceMigrated:
		t.bind(f.VersionID)
		return t.say("%s moved it from version %d to version %d.", t.actor(), t.state.Version, f.Version)
	case *events.InstanceCompleted:
		return t.say("It was completed.")
	case *events.InstanceRejected:
		if f.Node == "" {
			return t.say("It ended as rejected.")
		}
		return t.say("It ended as rejected at %s.", t.node(f.Node))
	case *events.InstanceCancelled:
		if t.event.Actor == t.state.Starter && t.state.Parent == nil && t.state.Trigger == nil {
			return t.say("%s withdrew it.", t.actor()).with(f.Comment)
		}
		return t.say("%s cancelled it.", t.actor()).with(f.Comment)
	case *events.InstanceDeleted:
		return t.say("%s deleted it.", t.actor())
	case *events.VariablesPatched:
		return t.say("%s set %s.", t.actor(), t.values(f.Variables))
	case *events.VariablesRemoved:
		return t.say("%s removed %s.", t.actor(), strings.Join(f.Names, ", "))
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
		return t.say("%s started it.", t.actor())
	}
	t.bind(origin.VersionID)
	who := t.actor()
	switch {
	case origin.Parent != nil:
		who = t.words("The instance %s", origin.Parent.InstanceID)
	case origin.Trigger != nil && origin.Trigger.Message != "":
		who = t.words("The message %s", t.quote(origin.Trigger.Message))
	case origin.Trigger != nil:
		who = t.words("Its schedule")
	}
	return t.say("%s started %s%s.", who, t.origin(*origin), t.given(origin.Variables))
}

func (t *teller) origin(origin events.Origin) string {
	return t.words("%s (%s, version %d%s)", t.quote(cmp.Or(origin.Name, origin.DefinitionID)),
		origin.DefinitionID, origin.Version, t.optional(", key %s", origin.BusinessKey))
}
