package environment

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Callee is the version that a call runs. A pinned one keeps running after it is retracted.
func (s Source) Callee(ctx context.Context, call *events.ChildCalled) (*definition.Version, error) {
	state, err := s.Store.Definitions.State(ctx, s.Caller, call.DefinitionID)
	if err != nil {
		return nil, err
	}
	if call.Version == 0 {
		return state.Startable(nil)
	}
	version := state.Numbered(call.Version)
	switch {
	case version == nil || version.Draft:
		return nil, api.NotFound.Errorf("version %d of %q is gone", call.Version, call.DefinitionID)
	case state.Suspended:
		return nil, api.Suspended.Errorf("%q is suspended; activate it, then retry", call.DefinitionID)
	}
	return version, nil
}

// Callees follows calls for a preview, for as long as a context lasts.
func (s Source) Callees(ctx context.Context) instance.Callees { return callees{s, ctx} }

type callees struct {
	Source
	ctx context.Context
}

func (c callees) Child(call *events.ChildCalled) (*instance.State, *graph.Graph, error) {
	child, err := c.Store.Instances.State(c.ctx, c.Caller, call.ChildID)
	if err != nil || !child.Exists() {
		return nil, nil, err
	}
	g, err := c.Store.Graph(c.ctx, c.Caller.Tenant, child.Model)
	return child, g, err
}

func (c callees) Prepare(call *events.ChildCalled, create *instance.Create) (*graph.Graph, error) {
	version, err := c.Callee(c.ctx, call)
	if err != nil {
		return nil, err
	}
	g, err := c.Store.Graph(c.ctx, c.Caller.Tenant, version.Model)
	if err != nil {
		return nil, err
	}
	return g, c.PrepareStart(c.ctx, g, create)
}
