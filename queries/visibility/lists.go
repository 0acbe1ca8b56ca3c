package visibility

import (
	"cmp"
	"context"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/projections/index"
)

// Index is the lists as the caller may see them.
func (g Gate) Index(action string) (index.View, error) {
	if err := g.Caller.Require(api.RoleUser, action); err != nil {
		return index.View{}, err
	}
	return g.Views.For(g.Caller).Index(g.Caller.Caller), nil
}

// Instances lists those that the caller may read.
func (g Gate) Instances(ctx context.Context, query api.InstanceQuery) (api.Page[api.Instance], error) {
	lists, err := g.Index("read instances")
	if err != nil {
		return api.Page[api.Instance]{}, err
	}
	page, err := lists.Instances(ctx, query)
	for i := 0; i < len(page.Items) && err == nil; i++ {
		page.Items[i].StarterName, err = g.nameOf(ctx, page.Items[i].Starter)
	}
	return page, err
}

// Inbox lists the caller's items.
func (g Gate) Inbox(ctx context.Context, query api.InboxQuery) (api.Page[api.WorkItem], error) {
	lists, err := g.Index("read an inbox")
	if err != nil {
		return api.Page[api.WorkItem]{}, err
	}
	page, err := lists.Inbox(ctx, query)
	if err != nil {
		return page, err
	}
	return page, g.nameStarters(ctx, page.Items)
}

// WorkItems lists everyone's items, for an admin or an auditor.
func (g Gate) WorkItems(ctx context.Context, query api.WorkItemQuery) (api.Page[api.WorkItem], error) {
	if err := g.Caller.Require(api.RoleAuditor, "list everyone's work items"); err != nil {
		return api.Page[api.WorkItem]{}, err
	}
	page, err := g.Views.For(g.Caller).Index(g.Caller.Caller).WorkItems(ctx, query)
	if err != nil {
		return page, err
	}
	return page, g.nameStarters(ctx, page.Items)
}

func (g Gate) nameStarters(ctx context.Context, items []api.WorkItem) (err error) {
	for i := 0; i < len(items) && err == nil; i++ {
		items[i].StarterName, err = g.nameOf(ctx, items[i].Starter)
	}
	return err
}

// nameOf is the id of someone who has no name.
func (g Gate) nameOf(ctx context.Context, id string) (string, error) {
	user, err := g.Store.Users.Recall(ctx, g.Caller, id)
	if err != nil {
		return "", err
	}
	return cmp.Or(user.Name, id), nil
}
