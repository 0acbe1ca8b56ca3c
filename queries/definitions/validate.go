package definitions

import (
	"context"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/queries/validation"
)

// Validate checks a file and stores nothing.
func (h Handler) Validate(ctx context.Context, file api.File) (api.Validation, error) {
	_, drafts, err := h.Preview(ctx, "", file)
	if err != nil {
		return api.Validation{}, err
	}
	all := []model.Problem{}
	for _, draft := range drafts {
		all = append(all, draft.Problems...)
	}
	return api.Validation{Valid: len(validation.ErrorsAmong(all)) == 0, Problems: all}, nil
}

// Preview reads a file as saving it would, and gives its format, and its models with all their problems.
func (h Handler) Preview(ctx context.Context, definitionID string, file api.File) (string, []model.Draft, error) {
	drafts, err := h.Checker.ReadOwnDrafts(ctx, file, definitionID, "validate definitions")
	if err != nil {
		return "", nil, err
	}
	previews := make([]model.Draft, len(drafts))
	for i, draft := range drafts {
		problems, err := h.Checker.Problems(ctx, draft.Model, draft.Notes)
		if err != nil {
			return "", nil, err
		}
		previews[i] = model.Draft{Model: *draft.Model, Problems: problems, Places: draft.Notes.Places}
	}
	return drafts[0].Format, previews, nil
}

// DeclaredIDs gives the id that a file has for each of its models, which may be empty. It is for those who may edit the
// definition named, or with none for designers.
func (h Handler) DeclaredIDs(ctx context.Context, definitionID string, file api.File) ([]string, error) {
	if err := h.Checker.RequireEditor(ctx, definitionID, "validate definitions"); err != nil {
		return nil, err
	}
	_, drafts, err := h.Checker.Rules.ReadFile(file)
	ids := make([]string, len(drafts))
	for i, draft := range drafts {
		ids[i] = draft.Model.ID
	}
	return ids, err
}
