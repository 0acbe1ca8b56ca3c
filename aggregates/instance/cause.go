package instance

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// setback is the last return, or the cancel.
type setback struct {
	cause *api.Cause
	// reopened is the visit that the return led to, which is the next one while reopening.
	reopened  events.VisitID
	reopening bool
	// rejectedAt is the node whose rejection ended the instance.
	rejectedAt string
}

// noteCancel also lets those for whom the instance waited go on reading it, so that they can learn what became of it.
func (s *State) noteCancel(f *events.InstanceCancelled, actor string) {
	s.setback = setback{cause: &api.Cause{Kind: api.CauseCancelled, By: actor, Comment: f.Comment}}
	if actor == s.Starter && s.Parent == nil && s.Trigger == nil {
		s.cause.Kind = api.CauseWithdrawn
	}
	for _, item := range s.CutOff() {
		s.addReaders(item.Holders())
	}
}

// CutOff gives the items that were open when the instance was cancelled. The caller must not change them.
func (s *State) CutOff() []Item {
	if s.Phase != api.StatusCancelled {
		return nil
	}
	first := len(s.closed)
	for first > 0 && s.closed[first-1].Status == api.ItemCancelled && s.closed[first-1].ClosedAt.Equal(s.EndedAt) {
		first--
	}
	return s.closed[first:]
}

// Cause is what has brought the instance to where it stands, or nil if its status says enough.
func (s *State) Cause(g *graph.Graph) *api.Cause {
	switch {
	case s.Phase == api.StatusCancelled, s.Status() == api.StatusRunning && s.Visit(s.reopened) != nil:
		return new(*s.cause)
	case s.Phase == api.StatusRejected && isStart(g, s.rejectedAt):
		for _, item := range slices.Backward(s.closed) {
			if item.Outcome == model.Reject {
				return &api.Cause{Kind: api.CauseGivenUp, By: item.By, Comment: item.Comment}
			}
		}
	}
	return nil
}

func isStart(g *graph.Graph, node string) bool { return g.Top.Start != nil && g.Top.Start.ID == node }
