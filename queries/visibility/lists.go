package visibility

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// Instances lists those that the caller may read. The read model keeps, for each person and group, the list that
// [instance.Caller.MayRead] would give; a property test holds the two together.
func (g Gate) Instances(ctx context.Context, query api.InstanceQuery) (api.Page[api.Instance], error) {
	if err := g.Caller.Require(api.RoleUser, "read instances"); err != nil {
		return api.Page[api.Instance]{}, err
	}
	return g.Views.For(g.Caller).Work().Instances(ctx, g.Caller.Caller, query)
}

// Inbox lists the caller's items.
func (g Gate) Inbox(ctx context.Context, query api.InboxQuery) (api.Page[api.WorkItem], error) {
	if err := g.Caller.Require(api.RoleUser, "read an inbox"); err != nil {
		return api.Page[api.WorkItem]{}, err
	}
	return g.Views.For(g.Caller).Work().Inbox(ctx, g.Caller.Caller, query)
}

// WorkItems lists everyone's items, for an admin.
func (g Gate) WorkItems(ctx context.Context, query api.WorkItemQuery) (api.Page[api.WorkItem], error) {
	if err := g.Caller.Require(api.RoleAuditor, "list everyone's work items"); err != nil {
		return api.Page[api.WorkItem]{}, err
	}
	return g.Views.For(g.Caller).Work().WorkItems(ctx, query)
}
