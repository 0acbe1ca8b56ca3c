package instance

import (
	"slices"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// placing is what an instance keeps of its moves and its import.
type placing struct {
	moves []move
	// ImportedFrom names the engine in which it began, if that is another.
	ImportedFrom string
	// backdating is set within an import, and lastImported is the last visit that one brought.
	backdating   events.Backdating
	lastImported events.VisitID
}

type move struct {
	api.Moved
	// after is the last visit before it.
	after events.VisitID
}

// Backdating gives the time and person that the next fact is told with, while an import is being applied.
func (s *State) Backdating() (backdating events.Backdating, importing bool) {
	return s.backdating, !s.backdating.At.IsZero()
}

// WasImported reports whether a visit began in another engine.
func (s *State) WasImported(id events.VisitID) bool { return id <= s.lastImported }

func (s *State) applyPlacing(fact events.Fact, at time.Time, actor string) bool {
	switch f := fact.(type) {
	case *events.InstanceMoved:
		s.moves = append(slices.Clip(s.moves), move{api.Moved{Move: api.Move(*f), By: actor, At: at}, s.lastVisit})
	case *events.TokensPlaced:
		s.lastVisit = f.Visit
		s.putTokens(f.Visit, f.Scope, f.Lines)
		s.dropJoinIncidents(f.Scope)
	case *events.InstanceImported:
		s.ImportedFrom, s.backdating = f.Source, f.Backdating
	case *events.Backdated:
		s.backdating, s.lastImported = f.Backdating, s.lastVisit
	case *events.RunsCounted:
		s.countRun(f.Visit, f.Done, f.Done)
	default:
		return false
	}
	return true
}

// movesByVisit gives the move that began each visit, and the one that cut it short. Visits are in order.
func (s *State) movesByVisit(visits []Visit) (began, ended map[events.VisitID]*api.Moved) {
	began, ended = map[events.VisitID]*api.Moved{}, map[events.VisitID]*api.Moved{}
	atTime := map[int64][]*move{}
	for _, m := range s.moves {
		m.From, m.To = slices.Clone(m.From), slices.Clone(m.To)
		atTime[m.At.UnixNano()] = append(atTime[m.At.UnixNano()], &m)
	}
	for i := range visits {
		v := &visits[i]
		for _, m := range atTime[v.EnteredAt.UnixNano()] {
			if v.Visit > m.after && slices.Contains(m.To, v.Node) {
				began[v.Visit] = &m.Moved
			}
		}
		for _, m := range atTime[v.LeftAt.UnixNano()] {
			if v.Visit <= m.after && v.Outcome == cancelled && ended[v.Visit] == nil {
				ended[v.Visit] = &m.Moved
			}
		}
	}
	return began, ended
}
