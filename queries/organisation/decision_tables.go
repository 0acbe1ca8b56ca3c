package organisation

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// DecisionTable reads one table.
func (h Handler) DecisionTable(ctx context.Context, id string) (api.DecisionTable, error) {
	found, err := h.table(ctx, id)
	if err != nil {
		return api.DecisionTable{}, err
	}
	return found.Present(), nil
}

// TryDecisionTable gives the first rule that matches some values.
func (h Handler) TryDecisionTable(ctx context.Context, id string, given model.Variables) (api.Decision, error) {
	found, err := h.table(ctx, id)
	if err != nil {
		return api.Decision{}, err
	}
	given, err = values.Normalize(given)
	if err != nil {
		return api.Decision{}, err
	}
	rule, results := found.Table.Decide(given)
	return api.Decision{Rule: rule, Results: results}, nil
}

// DecisionTables lists the tables.
func (h Handler) DecisionTables(ctx context.Context, part api.Paging) (api.Page[api.DecisionTable], error) {
	if err := h.Caller.Require(api.RoleDesigner, "read decision tables"); err != nil && !h.Caller.Auditor {
		return api.Page[api.DecisionTable]{}, err
	}
	return h.Views.For(h.Caller).Organisation().Tables(ctx, part)
}

func (h Handler) table(ctx context.Context, id string) (*decisiontable.State, error) {
	if err := h.Caller.Require(api.RoleDesigner, "read decision tables"); err != nil && !h.Caller.Auditor {
		return nil, err
	}
	found, err := h.Store.Tables.State(ctx, h.Caller, id)
	if err != nil {
		return nil, err
	}
	if found.Table == nil {
		return nil, decisiontable.NotFound(id)
	}
	return found, nil
}
