package story

import (
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
)

func (t *teller) undoing(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.UndoKept:
		if f.Failure != "" {
			return t.say("How to undo %s could not be worked out.", t.node(f.Node)).with(t.retell(f.Failure))
		}
		return t.say("It noted how to undo %s%s.", t.node(f.Node), t.given(f.Inputs)).minor()
	case *events.UndoExpected:
		return t.say("What %s calls can undo its work.", t.node(f.Node)).minor()
	case *events.WorkCutShort:
		return t.say("Work that is still going on at %s is to be undone.", t.nodesAt(f.Visits))
	case *events.JobLapsed:
		return t.say("The job of %s was not completed in time, so there is nothing of it to undo.", t.node(f.Node))
	case *events.UndoOwed:
		return t.owed(f.Cause)
	case *events.UndoBegan:
		if f.ChildID != "" {
			return t.say("The request that %s called was asked to undo its work.", t.node(f.Node))
		}
		return t.say("The undoing of %s began.", t.node(f.Node))
	case *events.UndoEnded:
		if f.Skipped {
			return t.say("%s gave up undoing %s.", t.actor(), t.within(t.node(f.Node))).deed()
		}
		return t.say("%s was undone.", t.node(f.Node))
	case *events.UndoFinished:
		return t.say("Nothing is left to undo.")
	case *events.UndoAwaited:
		return t.say("%s waits until earlier work has been undone.", t.node(f.Node))
	case *events.UndoAwaitEnded:
		return t.say("%s no longer waits for work to be undone.", t.node(f.Node)).minor()
	}
	return t.undoJob(fact)
}

func (t *teller) owed(cause events.UndoCause) Line {
	switch cause {
	case events.UndoForEnd:
		return t.say("Its work is to be undone, newest first.")
	case events.UndoForReturn:
		return t.say("The work since that step is to be undone, newest first.")
	case events.UndoForCaller:
		return t.say("Its caller asked for its work to be undone, newest first.")
	}
	return t.say("Some of its work is to be undone, newest first.").minor()
}

// undoJob tells of the job of an undo, which must not read as the node's own.
func (t *teller) undoJob(fact events.Fact) Line {
	stepped, isStepped := fact.(events.Stepped)
	if !isStepped || !t.state.IsUndo(stepped.Where().Visit) {
		return Line{}
	}
	switch f := fact.(type) {
	case *events.JobOffered:
		return t.say("The undo of %s was offered as a job of the type %s.", t.node(f.Node), t.quote(f.Type)).minor()
	case *events.JobActivated:
		return t.say("The undo of %s was taken up until %s.", t.node(f.Node), t.time(f.Until)).minor()
	case *events.JobCompleted:
		return t.say("%s did the undo of %s%s.", t.actor(), t.node(f.Node), t.given(f.Variables)).minor()
	case *events.JobFailed:
		return t.say("The undo of %s failed%s.", t.node(f.Node),
			t.optional(", and is offered again from %s", t.time(f.RetryAt))).with(t.retell(f.Message))
	}
	return Line{}
}

func (t *teller) nodesAt(ids []events.VisitID) string {
	var nodes []string
	for _, id := range ids {
		if visit := t.state.Visit(id); visit != nil {
			nodes = append(nodes, t.node(visit.Node))
		}
	}
	return t.and(values.Union(nil, nodes))
}
