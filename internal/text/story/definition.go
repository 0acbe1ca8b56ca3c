package story

import (
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/text/retell"
)

func (t *teller) definition(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.DefinitionCreated:
		return t.say("%s created %s.", t.actor(), t.wholeWorkflow()).minor()
	case *events.DraftSaved:
		switch {
		case f.Cause != nil:
			return t.say("Version %d was saved to call version %d of %s, which had been published.",
				f.Number, f.Cause.Version, t.quote(t.nameOf(retell.Workflow, f.Cause.DefinitionID)))
		case f.RevertedFrom > 0:
			return t.say("%s saved a copy of %s as version %d.", t.actor(), t.version(f.RevertedFrom), f.Number)
		}
		return t.say("%s saved %s as a draft.", t.actor(), t.version(f.Number))
	case *events.CallsPinned:
		return t.say("Version %d keeps to the present versions of the workflows that it calls.", f.Version).minor()
	case *events.Published:
		return t.say("%s published %s.", t.actor(), t.version(f.Version)).deed()
	case *events.ConsumersUpdated:
		line := t.say("Workflows that now call version %d: %d; left alone: %d.", f.Version, f.Updated, f.LeftAlone)
		line.Minor = f.Updated+f.LeftAlone == 0
		return line
	case *events.VersionRetracted:
		return t.say("Version %d went offline for a newer one.", f.Version)
	case *events.Retracted:
		return t.say("%s took %s offline.", t.actor(), t.version(f.Version))
	case *events.DefinitionSuspended:
		return t.say("%s stopped new requests in %s.", t.actor(), t.wholeWorkflow())
	case *events.DefinitionActivated:
		return t.say("%s allowed new requests in %s again.", t.actor(), t.wholeWorkflow())
	case *events.AccessSet:
		return t.say("%s changed who edits %s and who views its requests.", t.actor(), t.wholeWorkflow())
	case *events.VersionDeleted:
		return t.say("%s deleted %s.", t.actor(), t.version(f.Version)).deed()
	case *events.DefinitionDeleted:
		return t.say("%s deleted %s.", t.actor(), t.wholeWorkflow()).deed()
	}
	return Line{}
}

func (t *teller) version(number int) string { return t.within(t.words("version %d", number)) }

func (t *teller) wholeWorkflow() string {
	if t.alone == nil {
		return t.words("the workflow")
	}
	return t.words("the workflow %s", t.subject())
}
