// Package workitems answers questions about work items, all through the gate.
package workitems

import (
	"context"
	"errors"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/input"
	"github.com/flowledger/flowledger/queries/environment"
	"github.com/flowledger/flowledger/queries/visibility"
)

// Handler answers one caller.
type Handler struct {
	Caller      *access.Caller
	Gate        visibility.Gate
	Environment environment.Source
}

// WorkItem reads one item.
func (h Handler) WorkItem(ctx context.Context, id string) (api.WorkItem, error) {
	item, err := input.ParseItemID(h.Caller, id)
	if err != nil {
		return api.WorkItem{}, err
	}
	view, err := h.instanceOf(ctx, item)
	if err != nil {
		return api.WorkItem{}, err
	}
	return view.Item(ctx, item.Number, h.Environment)
}

func (h Handler) instanceOf(ctx context.Context, item input.ItemID) (visibility.View, error) {
	view, err := h.Gate.Find(ctx, item.Instance)
	if errors.Is(err, api.NotFound) {
		return view, instance.ItemNotFound(instance.PartID(item.Instance, item.Number))
	}
	return view, err
}

// Inbox lists the caller's items.
func (h Handler) Inbox(ctx context.Context, query api.InboxQuery) (api.Page[api.WorkItem], error) {
	return h.Gate.Inbox(ctx, query)
}

// WorkItems lists everyone's items.
func (h Handler) WorkItems(ctx context.Context, query api.WorkItemQuery) (api.Page[api.WorkItem], error) {
	return h.Gate.WorkItems(ctx, query)
}
