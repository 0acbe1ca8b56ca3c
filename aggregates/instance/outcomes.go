package instance

import (
	"regexp"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// skipped stands for the outcome of a task that counts as approved though nobody was asked.
const skipped model.Outcome = "skipped"

// outcomeOf is how a visit with some items has ended. It is empty for a live one.
func outcomeOf(v *Visit, items []*Item) model.Outcome {
	switch {
	case slices.ContainsFunc(items, func(item *Item) bool { return item.Outcome == returned }):
		return returned
	case v.LeftAt.IsZero():
		return ""
	}
	return v.Outcome
}

var managerRule = regexp.MustCompile(`^\s*managers?\(`)

// whySkipped is empty unless a visit is to a task that ended well without asking anyone.
func (s *State) whySkipped(v *Visit, items []*Item, g *graph.Graph) (reason api.Reason) {
	node := g.Node(v.Node)
	if node == nil || node.Task() == nil || v.LeftAt.IsZero() || normal(v.Outcome) != "" {
		return ""
	}
	for _, item := range items {
		if item.Skipped == "" && item.Status != api.ItemCancelled {
			return ""
		}
		if item.Skipped != "" {
			reason = api.Reason(item.Skipped)
		}
	}
	rules := node.Task().Candidate
	switch {
	case len(items) > 0, v.each != nil && v.each.started > 0:
		return reason
	case v.each == nil && len(rules) == 1 && rules[0].When == "" && managerRule.MatchString(string(rules[0].Expression)) &&
		len(s.adjustmentsAt(v.Visit)) == 0:
		return api.ReasonNoManager
	}
	return api.ReasonNobody
}

// verdictOn is outcomeOf, but tells a skipped task from an approved one.
func (s *State) verdictOn(v *Visit, items []*Item, g *graph.Graph) model.Outcome {
	if s.whySkipped(v, items, g) != "" {
		return skipped
	}
	return outcomeOf(v, items)
}

// CopiedOutcomes says how each task on which someone was copied has ended, if it has.
func (s *State) CopiedOutcomes(g *graph.Graph) map[events.VisitID]model.Outcome {
	if !slices.ContainsFunc(s.closed, func(item Item) bool { return !isNobody(item.CC) }) {
		return nil
	}
	outcomes, visits := map[events.VisitID]model.Outcome{}, lineage(s.allVisits())
	for id, items := range s.itemsByVisit() {
		copied := slices.ContainsFunc(items, func(item *Item) bool { return !isNobody(item.CC) })
		if copied && id > 0 && int(id) <= len(visits) {
			outcomes[id] = s.verdictOn(visits.visit(id), items, g)
		}
	}
	return outcomes
}
