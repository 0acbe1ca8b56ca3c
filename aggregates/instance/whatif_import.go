package instance

import (
	"fmt"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// takeImport lets the rerun begin where the instance was taken over, since no command led there.
func (r *rerun) takeImport(batch []events.Event) (*api.Divergence, error) {
	for _, e := range batch {
		if err := r.was.Apply(e.Fact, e.At, e.Actor); err != nil {
			return nil, err
		}
	}
	lost := r.was.lostIn(r.draft)
	if lost == "" {
		r.now = r.was.Fork().Clone()
		return nil, nil
	}
	found, _ := r.compare(0)
	found.Reason = fmt.Sprintf("it was taken over at %q, where it could not have waited", lost)
	return found, nil
}

// lostIn gives a node at which the instance waits, and which another model has no place for.
func (s *State) lostIn(g *graph.Graph) string {
	for i := range s.Visits {
		if v := &s.Visits[i]; !s.fits(v, g.Node(v.Node)) {
			return v.Node
		}
	}
	for _, token := range s.Tokens {
		if line := g.Line(token.Line); line == nil || line.To.ID != token.To {
			return token.To
		}
	}
	return ""
}

// fits tells a node's type by what its visit waits for.
func (s *State) fits(v *Visit, node *graph.Node) bool {
	switch {
	case node == nil || (node.Each != nil) != (v.each != nil || v.Run):
		return false
	case v.each != nil || s.hasIncident(v.Visit):
		return true
	case v.Job != nil:
		return node.Type == model.Service || node.Type == model.HTTP
	case v.Call != nil:
		return node.Type == model.Call
	case v.Awaits != "":
		return node.Type == model.Message
	case len(s.openItems(v.Visit)) > 0:
		return node.Type == model.Task
	case !v.Due.IsZero():
		return node.Type == model.Timer
	}
	return node.Type == model.Scope || node.Type == model.Condition || v.Delivery != nil
}
