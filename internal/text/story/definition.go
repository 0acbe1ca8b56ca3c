package story

import "github.com/flowledger/flowledger/events"

func (t *teller) definition(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.DefinitionCreated:
		return t.say("%s created the definition.", t.actor())
	case *events.DraftSaved:
		switch {
		case f.Cause != nil:
			return t.say("Version %d was saved to call version %d of %s, which had been published.",
				f.Number, f.Cause.Version, f.Cause.DefinitionID)
		case f.RevertedFrom > 0:
			return t.say("%s saved a copy of version %d as version %d.", t.actor(), f.RevertedFrom, f.Number)
		}
		return t.say("%s saved version %d as a draft.", t.actor(), f.Number)
	case *events.CallsPinned:
		return t.say("The calls of version %d were pinned.", f.Version).minor()
	case *events.Published:
		return t.say("%s published version %d.", t.actor(), f.Version)
	case *events.ConsumersUpdated:
		line := t.say("Consumers moved to version %d: %d; left alone: %d.", f.Version, f.Updated, f.LeftAlone)
		line.Minor = f.Updated+f.LeftAlone == 0
		return line
	case *events.VersionRetracted:
		return t.say("Version %d went offline for a newer one.", f.Version)
	case *events.Retracted:
		return t.say("%s took version %d offline.", t.actor(), f.Version)
	case *events.DefinitionSuspended:
		return t.say("%s stopped new starts.", t.actor())
	case *events.DefinitionActivated:
		return t.say("%s allowed starts again.", t.actor())
	case *events.AccessSet:
		return t.say("%s changed who edits the workflow and who views its requests.", t.actor())
	case *events.VersionDeleted:
		return t.say("%s deleted version %d.", t.actor(), f.Version)
	case *events.DefinitionDeleted:
		return t.say("%s deleted the definition.", t.actor())
	}
	return Line{}
}
