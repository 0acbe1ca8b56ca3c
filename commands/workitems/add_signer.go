package workitems

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/input"
)

// AddSigner opens one more item that the task needs.
func (h Handler) AddSigner(ctx context.Context, id, user string) (api.Instance, error) {
	return h.AddSignerWithComment(ctx, id, api.Handover{To: user})
}

// AddSignerWithComment is AddSigner with a comment for the signer.
func (h Handler) AddSignerWithComment(ctx context.Context, id string, signer api.Handover) (api.Instance, error) {
	item, err := input.ParseItemID(h.Caller, id)
	if err != nil {
		return api.Instance{}, err
	}
	if err := input.CheckComment(signer.Comment); err != nil {
		return api.Instance{}, err
	}
	if err := h.checkCanAct(ctx, "user", signer.To); err != nil {
		return api.Instance{}, err
	}
	add := instance.AddSigner{Item: item.Number, User: signer.To, Comment: signer.Comment}
	asked := request.AddSigner{Item: item.Number, User: signer.To, Comment: signer.Comment}
	return h.Executor.ExecuteAndAnswer(ctx, item.Instance, add, asked)
}
