// Package instances answers questions about instances, all through the gate.
package instances

import (
	"context"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/queries/environment"
	"github.com/flowledger/flowledger/queries/validation"
	"github.com/flowledger/flowledger/queries/visibility"
)

// Handler answers one caller.
type Handler struct {
	Gate        visibility.Gate
	Draw        visibility.Draw
	Environment environment.Source
	Checker     validation.Checker
}

// Instance reads an instance as it is now.
func (h Handler) Instance(ctx context.Context, id string) (api.Instance, error) {
	return h.InstanceAt(ctx, id, api.Moment{})
}

// InstanceAt reads an instance as it was.
func (h Handler) InstanceAt(ctx context.Context, id string, moment api.Moment) (api.Instance, error) {
	view, err := h.viewAt(ctx, id, moment)
	if err != nil {
		return api.Instance{}, err
	}
	return view.Instance(ctx), nil
}

// InstanceDiagram draws an instance with its path.
func (h Handler) InstanceDiagram(ctx context.Context, id string, moment api.Moment) ([]byte, error) {
	return h.DrawInstance(ctx, id, moment, h.Draw)
}

// DrawInstance is InstanceDiagram in the caller's own way.
func (h Handler) DrawInstance(ctx context.Context, id string, moment api.Moment, draw visibility.Draw) ([]byte, error) {
	view, err := h.viewAt(ctx, id, moment)
	if err != nil {
		return nil, err
	}
	return view.Diagram(draw), nil
}

func (h Handler) viewAt(ctx context.Context, id string, moment api.Moment) (visibility.View, error) {
	view, err := h.Gate.Read(ctx, id)
	if err != nil {
		return visibility.View{}, err
	}
	return view.At(ctx, moment)
}

// Instances lists those that the caller may read.
func (h Handler) Instances(ctx context.Context, query api.InstanceQuery) (api.Page[api.Instance], error) {
	return h.Gate.Instances(ctx, query)
}
