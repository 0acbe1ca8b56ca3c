package instances

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/input"
)

// AddComment remarks on an instance.
func (h Handler) AddComment(ctx context.Context, id string, comment api.NewComment) (api.Comment, error) {
	if err := input.CheckComment(comment.Text); err != nil {
		return api.Comment{}, err
	}
	if err := h.Executor.Gate.MayComment(ctx, id); err != nil {
		return api.Comment{}, err
	}
	result, err := h.Executor.Execute(ctx, id, instance.AddComment(comment), request.AddComment(comment))
	if err != nil {
		return api.Comment{}, err
	}
	view, err := h.Executor.Gate.OpenToActor(ctx, result.Snapshot)
	if err != nil {
		return api.Comment{}, err
	}
	return view.LatestComment(comment.Text), nil
}

// MayComment refuses a caller whose comment would be refused, so that a page need not offer one.
func (h Handler) MayComment(ctx context.Context, id string) error {
	return h.Executor.Gate.MayComment(ctx, id)
}
