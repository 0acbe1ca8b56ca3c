package instance

import (
	"maps"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func (s *State) applyFlow(fact events.Fact, at time.Time) bool {
	switch f := fact.(type) {
	case *events.NodeEntered:
		s.enter(f, at)
	case *events.NodeLeft:
		s.leave(f.Visit, f.Outcome, f.Exits, at)
	case *events.NodePassed:
		s.enter(&f.NodeEntered, at)
		s.leave(f.Visit, f.Outcome, f.Exits, at)
	case *events.NodesCancelled:
		s.cancel(f, at)
	case *events.TokensHalted:
		halted := values.SetOf(f.Tokens)
		for i := range s.Tokens {
			s.Tokens[i].halted = s.Tokens[i].halted || halted[s.Tokens[i].TokenID]
		}
	case *events.TokensRestored:
		s.undone = append(s.undone, f.Undone...)
		for _, token := range f.Tokens {
			s.Tokens = append(s.Tokens, Token{Token: token})
		}
	case *events.ScopeReopened:
		s.reopen(f.Visit)
	case *events.EachBegan:
		s.change(f.Visit, func(v *Visit) { v.each = &each{EachBegan: f} })
	case *events.OutcomeGiven:
		if f.Scope == 0 {
			s.Outcome = f.Outcome
		}
		s.change(f.Scope, func(v *Visit) { v.Outcome = f.Outcome })
	case *events.VariablesSet:
		if f.Local {
			s.change(f.Visit, func(v *Visit) { v.Locals = merged(v.Locals, f.Variables) })
		} else {
			s.assign(f.Visit, f.Variables)
		}
	case *events.IncidentRaised:
		s.Incidents = append(s.Incidents, f)
		s.change(f.Visit, func(v *Visit) { v.Due = time.Time{} })
	case *events.RunPaused:
		s.pause = f
		for _, step := range f.Steps {
			s.change(step.Visit, func(v *Visit) { v.Due = time.Time{} })
		}
	case *events.RunContinued:
		s.pause = nil
	case *events.Logged: // It is only for those who read the history.
	default:
		return false
	}
	return true
}

// change edits a visit if it is live.
func (s *State) change(id events.VisitID, edit func(*Visit)) {
	if v := s.Visit(id); v != nil {
		edit(v)
	}
}

func (s *State) enter(f *events.NodeEntered, at time.Time) {
	s.lastVisit = f.Visit
	if s.reopening {
		s.reopening, s.reopened = false, f.Visit
	}
	s.Visits = append(s.Visits, Visit{NodeEntered: *f, EnteredAt: at})
	s.dropTokens(f.Tokens)
	if f.Run {
		s.countRun(f.Scope, 1, 0)
	}
	if f.Watch == 0 {
		s.dropJoinIncidents(f.Scope)
	}
}

// dropJoinIncidents is for a scope in which something can move again.
func (s *State) dropJoinIncidents(scope events.VisitID) {
	s.dropIncidents(func(i *events.IncidentRaised) bool { return i.Stage == events.StageJoin && i.Scope == scope })
}

func (s *State) putTokens(from, scope events.VisitID, exits []events.Exit) {
	for _, exit := range exits {
		id := events.TokenID{Line: exit.Line, From: from}
		s.Tokens = append(s.Tokens, Token{Token: events.Token{TokenID: id, To: exit.To, Scope: scope}})
	}
}

func (s *State) leave(id events.VisitID, outcome model.Outcome, exits []events.Exit, at time.Time) {
	i, live := s.visitIndex(id)
	if !live {
		return
	}
	left := s.Visits[i]
	s.Visits = slices.Delete(s.Visits, i, i+1)
	s.retire(left, outcome, exits, at)
	s.putTokens(id, left.Scope, exits)
	if left.Run {
		s.countRun(left.Scope, 0, 1)
	}
	s.dropIncidents(func(incident *events.IncidentRaised) bool { return incident.Visit == id })
}

// reopen makes a past visit live again. Its entry in the past stays, and is superseded.
func (s *State) reopen(id events.VisitID) {
	for _, v := range slices.Backward(s.past) {
		if v.Visit == id {
			i, _ := s.visitIndex(id)
			s.Visits = slices.Insert(s.Visits, i, Visit{NodeEntered: v.NodeEntered, EnteredAt: v.EnteredAt})
			return
		}
	}
}

func (s *State) cancel(f *events.NodesCancelled, at time.Time) {
	gone := values.SetOf(f.Visits)
	s.Visits = slices.DeleteFunc(s.Visits, func(v Visit) bool {
		if gone[v.Visit] {
			s.retire(v, cancelled, nil, at)
		}
		return gone[v.Visit]
	})
	s.dropTokens(f.Tokens)
	s.dropIncidents(func(incident *events.IncidentRaised) bool {
		if incident.Visit != 0 {
			return gone[incident.Visit]
		}
		return !slices.ContainsFunc(s.Tokens, func(t Token) bool {
			return t.halted && incident.Stage == events.StageHalt || t.Scope == incident.Scope && t.To == incident.Node
		})
	})
}

// retire keeps of a visit what the trail and returns need.
func (s *State) retire(v Visit, outcome model.Outcome, exits []events.Exit, at time.Time) {
	if s.past == nil {
		s.past = make([]Visit, 0, 4)
	}
	s.past = append(s.past,
		Visit{NodeEntered: v.NodeEntered, EnteredAt: v.EnteredAt, LeftAt: at, Outcome: outcome, exits: exits, each: v.each})
}

func (s *State) countRun(of events.VisitID, started, done int) {
	s.change(of, func(v *Visit) {
		if v.each != nil {
			v.each = &each{EachBegan: v.each.EachBegan, started: v.each.started + started, done: v.each.done + done}
		}
	})
}

func (s *State) dropTokens(ids []events.TokenID) {
	switch len(ids) {
	case 0:
	case 1:
		s.Tokens = slices.DeleteFunc(s.Tokens, func(t Token) bool { return t.TokenID == ids[0] })
	default:
		gone := values.SetOf(ids)
		s.Tokens = slices.DeleteFunc(s.Tokens, func(t Token) bool { return gone[t.TokenID] })
	}
}

func (s *State) dropIncidents(over func(*events.IncidentRaised) bool) {
	s.Incidents = slices.DeleteFunc(s.Incidents, over)
}

// assign writes each variable to the nearest scope around a visit that has a local of its name, or to the instance.
func (s *State) assign(from events.VisitID, variables model.Variables) {
	rest := variables
	for v := s.Visit(from); v != nil && len(rest) > 0; v = s.Visit(v.Scope) {
		var own model.Variables
		for name := range v.Locals {
			if value, given := rest[name]; given {
				own = merged(own, model.Variables{name: value})
			}
		}
		if own != nil {
			v.Locals, rest = merged(v.Locals, own), maps.Clone(rest)
			maps.DeleteFunc(rest, func(name string, _ any) bool { _, taken := own[name]; return taken })
		}
	}
	s.noteEdits(rest)
	s.Values = merged(s.Values, rest)
}
