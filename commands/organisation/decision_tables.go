package organisation

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// PutDecisionTable creates or replaces a table from a spreadsheet.
func (h Handler) PutDecisionTable(ctx context.Context, id string, file []byte) (api.DecisionTable, error) {
	if err := h.Caller.Require(api.RoleDesigner, "change decision tables"); err != nil {
		return api.DecisionTable{}, err
	}
	rows, err := h.ReadTable(file)
	if err != nil {
		return api.DecisionTable{}, err
	}
	saved, err := h.Store.Tables.Record(ctx, h.Caller, id, func(state *decisiontable.State) ([]events.Fact, error) {
		return state.Save(rows)
	})
	if err != nil {
		return api.DecisionTable{}, err
	}
	return saved.State.Present(), nil
}

// DeleteDecisionTable removes a table.
func (h Handler) DeleteDecisionTable(ctx context.Context, id string) error {
	if err := h.Caller.Require(api.RoleDesigner, "change decision tables"); err != nil {
		return err
	}
	_, err := h.Store.Tables.Record(ctx, h.Caller, id, (*decisiontable.State).Delete)
	return err
}
