package instance

import (
	"slices"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// SeesAllFacts reports whether [Sight.Fact] changes nothing.
func (s Sight) SeesAllFacts() bool {
	return s.whole || len(s.hidden) == 0 && len(s.state.discreetChildren) == 0 && !s.state.readPeople
}

// Fact gives one of the instance's facts as the caller may see it: the same one, or a copy with less in it.
// Variables are left out by name. What the model has worked out for a job, a message, a child, a local or the log
// may be made from anything, and is left out whole if anything is hidden.
func (s Sight) Fact(fact events.Fact) events.Fact {
	if ended, isReport := fact.(*events.ChildEnded); isReport && !s.whole &&
		slices.Contains(s.state.discreetChildren, ended.ChildID) {
		return edited(ended, func(f *events.ChildEnded) { f.Variables = nil })
	}
	if read, isReading := fact.(*events.OrganisationConsulted); isReading && !s.whole && len(s.hidden) == 0 {
		// A colleague's attributes and groups are for admins, though a rule has read them.
		return edited(read, func(f *events.OrganisationConsulted) { f.People, f.Groups = nil, nil })
	}
	if len(s.hidden) == 0 {
		return fact
	}
	if shown := s.withoutVariables(fact); shown != nil {
		return shown
	}
	return s.withoutDerived(fact)
}

func edited[T any](fact *T, edit func(*T)) *T {
	copied := *fact
	edit(&copied)
	return &copied
}

func (s Sight) withoutVariables(fact events.Fact) events.Fact {
	origin := func(o *events.Origin) { o.Variables, o.Defaults = s.Variables(o.Variables), s.Variables(o.Defaults) }
	switch f := fact.(type) {
	case *events.InstanceCreated:
		return edited(f, func(f *events.InstanceCreated) { origin(&f.Origin) })
	case *events.InstanceStarted:
		if f.Origin != nil {
			return &events.InstanceStarted{Origin: edited(f.Origin, origin)}
		}
	case *events.InstanceMigrated:
		return edited(f, func(f *events.InstanceMigrated) { f.Defaults = s.Variables(f.Defaults) })
	case *events.VariablesPatched:
		return &events.VariablesPatched{Variables: s.Variables(f.Variables)}
	case *events.VariablesSet:
		return edited(f, func(f *events.VariablesSet) {
			f.Variables = s.Variables(f.Variables)
			if f.Local {
				f.Variables = model.Variables{}
			}
		})
	case *events.WorkItemFinished:
		return edited(f, func(f *events.WorkItemFinished) { f.Variables = s.Variables(f.Variables) })
	case *events.JobCompleted:
		return edited(f, func(f *events.JobCompleted) { f.Variables = s.Variables(f.Variables) })
	case *events.MessageReceived:
		return edited(f, func(f *events.MessageReceived) { f.Variables = s.Variables(f.Variables) })
	case *events.FieldsRecomputed:
		return &events.FieldsRecomputed{
			Variables: s.Variables(f.Variables),
			Removed:   slices.DeleteFunc(slices.Clone(f.Removed), func(name string) bool { return !s.Sees(name) }),
		}
	case *events.InputsChanged:
		return edited(f, func(f *events.InputsChanged) { f.Changes = s.changes(f.Changes) })
	case *events.FieldFilesAdded:
		hidden := func(file events.FieldFile) bool { return !s.seesFile(file) }
		return &events.FieldFilesAdded{Files: slices.DeleteFunc(slices.Clone(f.Files), hidden)}
	}
	return nil
}

func (s Sight) withoutDerived(fact events.Fact) events.Fact {
	switch f := fact.(type) {
	case *events.NodeEntered:
		return edited(f, func(f *events.NodeEntered) { f.Locals = nil })
	case *events.NodePassed:
		return edited(f, func(f *events.NodePassed) { f.Locals = nil })
	case *events.EachBegan:
		return edited(f, func(f *events.EachBegan) { f.Elements = nil })
	case *events.Logged:
		return edited(f, func(f *events.Logged) { f.Text = s.Message(f.Text) })
	case *events.IncidentRaised:
		return edited(f, func(f *events.IncidentRaised) { f.Message = s.Message(f.Message) })
	case *events.JobOffered:
		return edited(f, func(f *events.JobOffered) { f.Inputs = nil })
	case *events.UndoKept:
		return edited(f, func(f *events.UndoKept) { f.Inputs, f.Failure = nil, s.Message(f.Failure) })
	case *events.JobFailed:
		return edited(f, func(f *events.JobFailed) { f.Message = s.Message(f.Message) })
	case *events.ConnectionCalled:
		return edited(f, func(f *events.ConnectionCalled) { f.Failure = s.Message(f.Failure) })
	case *events.MessageSent:
		return edited(f, func(f *events.MessageSent) { f.Variables, f.BusinessKey = nil, "" })
	case *events.ChildCalled:
		return edited(f, func(f *events.ChildCalled) { f.Variables = nil })
	case *events.ChildEnded:
		return edited(f, func(f *events.ChildEnded) { f.Variables = nil })
	case *events.CallFailed:
		return edited(f, func(f *events.CallFailed) { f.Message = s.Message(f.Message) })
	case *events.DirectoryConsulted:
		return &events.DirectoryConsulted{}
	case *events.OrganisationConsulted:
		return &events.OrganisationConsulted{}
	}
	return fact
}
