package organisation

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// PutDecisionTable creates or replaces a table from a spreadsheet.
func (h Handler) PutDecisionTable(ctx context.Context, id string, file []byte) (api.DecisionTable, error) {
	return h.ReplaceDecisionTable(ctx, id, file, "")
}

// ReplaceDecisionTable is PutDecisionTable, refused as Stale unless the table still has the ETag, if one is given.
func (h Handler) ReplaceDecisionTable(
	ctx context.Context,
	id string,
	file []byte,
	etag string,
) (api.DecisionTable, error) {
	if err := h.Caller.Require(api.RoleDesigner, "change decision tables"); err != nil {
		return api.DecisionTable{}, err
	}
	rows, err := h.ReadTable(file)
	if err != nil {
		return api.DecisionTable{}, err
	}
	saved, err := h.Store.Tables.Record(ctx, h.Caller, id, func(state *decisiontable.State) ([]events.Fact, error) {
		return state.Replace(rows, etag)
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
