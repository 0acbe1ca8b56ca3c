// Package reports counts, sums and exports instances, as far as the caller may read them.
package reports

import (
	"cmp"
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/queries/visibility"
)

// Handler answers one caller.
type Handler struct {
	Gate visibility.Gate
	// NewSheet is an adapter, which the core may not import.
	NewSheet NewSheet
}

// InboxCounts counts the caller's open items.
func (h Handler) InboxCounts(ctx context.Context) (api.InboxCounts, error) {
	lists, err := h.Gate.Index("read an inbox")
	if err != nil {
		return api.InboxCounts{}, err
	}
	return lists.InboxCounts(ctx)
}

// GrantedDefinitions gives the ids of those that name the caller among their editors, and among their viewers.
func (h Handler) GrantedDefinitions(ctx context.Context) (edited, viewed []string, err error) {
	lists, err := h.Gate.Index("read definitions")
	if err != nil {
		return nil, nil, err
	}
	return lists.Granted(ctx)
}

// Report counts and sums a definition's instances.
func (h Handler) Report(ctx context.Context, definitionID string, query api.ReportQuery) (api.Report, error) {
	caller, store := h.Gate.Caller, h.Gate.Store
	lists, err := h.Gate.Index("read reports")
	if err != nil {
		return api.Report{}, err
	}
	state, err := store.Definitions.State(ctx, caller, definitionID)
	if err != nil {
		return api.Report{}, err
	}
	if !caller.ReadsAll() && !caller.IsNamed(state.Access.Viewers) {
		return api.Report{}, api.Forbidden.Errorf("the report of %.140q is for admins, auditors and its viewers",
			definitionID)
	}
	version, err := state.Select(api.LatestOrPublished)
	if err != nil {
		return api.Report{}, err
	}
	if err := checkUnpaged("a report", query.InstanceQuery); err != nil {
		return api.Report{}, err
	}
	if query.DefinitionID != "" && query.DefinitionID != definitionID {
		return api.Report{}, api.InvalidRequest.Errorf("definitionId is %.80q, and the report is of %q",
			query.DefinitionID, definitionID)
	}
	query.DefinitionID = definitionID
	report, err := lists.Report(ctx, query)
	if err != nil {
		return api.Report{}, err
	}
	g, err := store.Graph(ctx, caller.Tenant, version.Model)
	if err != nil {
		return api.Report{}, err
	}
	arrange(report.Steps, g)
	return report, nil
}

func checkUnpaged(what string, query api.InstanceQuery) error {
	if query.Paging != (api.Paging{}) {
		return api.InvalidRequest.Errorf("%s covers all that its filters match; leave out limit and cursor", what)
	}
	return nil
}

// arrange names steps as the model does, and puts them in its order. Those that only older versions had come last.
func arrange(steps []api.ReportStep, g *graph.Graph) {
	after := map[string]int{}
	for i, node := range g.Nodes {
		after[node.ID] = len(g.Nodes) - i
	}
	for i := range steps {
		steps[i].Name = steps[i].Node
		if node := g.Node(steps[i].Node); node != nil {
			steps[i].Name = cmp.Or(node.Name, node.ID)
		}
	}
	slices.SortFunc(steps,
		func(a, b api.ReportStep) int { return cmp.Or(after[b.Node]-after[a.Node], cmp.Compare(a.Node, b.Node)) })
}
