package letters

import (
	"context"
	"errors"
	"slices"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/notice"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// Recipients gives the ids of those who are to hear of a notice and take mail. Nobody hears of their own action.
func (o Office) Recipients(ctx context.Context, tenant string, n *notice.Notice) ([]string, error) {
	a := audience{Office: o, ctx: ctx, system: access.System(tenant, ""), notice: n}
	concerned, err := a.concerned()
	if err != nil {
		return nil, err
	}
	var recipients []string
	for _, id := range slices.Compact(slices.Sorted(slices.Values(concerned))) {
		user, err := o.Store.Users.Recall(ctx, a.system, id)
		if onlyOutage(err) != nil {
			return nil, err
		}
		if err == nil && id != n.Data.Actor && takesMail(user) {
			recipients = append(recipients, id)
		}
	}
	return recipients, nil
}

func takesMail(user *directory.User) bool { return user.Email != "" && !user.Disabled && !user.NoMail }

// audience finds the people of one notice.
type audience struct {
	Office
	ctx    context.Context
	system *access.Caller
	notice *notice.Notice
}

func (a audience) concerned() ([]string, error) {
	n := a.notice
	switch f := n.Fact.(type) {
	case *events.WorkItemOpened:
		return a.ofOpening(f)
	case *events.WorkItemForwarded, *events.WorkItemReleased:
		return a.withDelegates(n.Item.Holders())
	case *events.WorkItemsHandedOver:
		return a.once(f.Items, events.People{UserIDs: []string{f.To}})
	case *events.WorkItemsReassigned:
		return a.newHolders(f)
	case *events.WorkItemsReminded:
		return a.once(f.Items, n.Item.Holders())
	case *events.WorkItemsOverdue:
		if n.Type == api.NoticeItemOverdue { // It also tells those to whom the item has passed.
			return a.once(f.Items, n.Item.Holders())
		}
	case *events.WorkItemReturned:
		return []string{n.Data.Starter}, nil
	case *events.InstanceCompleted, *events.InstanceRejected, *events.InstanceCancelled:
		return []string{n.Data.Starter}, nil
	case *events.CommentAdded:
		return a.ofComment()
	}
	return nil, nil
}

func (a audience) ofOpening(opened *events.WorkItemOpened) ([]string, error) {
	copied, err := a.members(opened.CC)
	if err != nil || a.notice.Skipped {
		return copied, err
	}
	holders, err := a.once(nil, a.notice.Item.Holders())
	return append(copied, holders...), err
}

// once is withDelegates, but gives nobody for an item that is like the one before it among several: a pool's items all
// go to the same people. Without a list, the several are those that opened together.
func (a audience) once(several []events.ItemNumber, people events.People) ([]string, error) {
	item := a.notice.Item
	before := item.Number - 1
	if at := slices.Index(several, item.Number); at > 0 {
		before = several[at-1]
	} else if several != nil {
		before = 0
	}
	if item.Assignee != "" || before == 0 {
		return a.withDelegates(people)
	}
	state, err := a.Store.Instances.State(a.ctx, a.system, a.notice.Data.InstanceID)
	if err != nil {
		return nil, onlyOutage(err)
	}
	twin := state.Item(before)
	if twin != nil && twin.Visit == item.Visit && (several == nil && twin.CreatedAt.Equal(item.CreatedAt) ||
		several != nil && twin.Assignee == "") {
		return nil, nil
	}
	return a.withDelegates(people)
}

// newHolders leaves out those who had the item before a migration.
func (a audience) newHolders(reassigned *events.WorkItemsReassigned) ([]string, error) {
	holders, err := a.once(reassigned.Items, a.notice.Item.Holders())
	if err != nil {
		return nil, err
	}
	before, err := a.stateBefore()
	if err != nil || before.Item(a.notice.Item.Number) == nil {
		return holders, onlyOutage(err)
	}
	earlier, err := a.withDelegates(before.Item(a.notice.Item.Number).Holders())
	return slices.DeleteFunc(holders, func(id string) bool { return slices.Contains(earlier, id) }), err
}

func (a audience) ofComment() ([]string, error) {
	state, err := a.stateBefore()
	if err != nil {
		return nil, onlyOutage(err)
	}
	var holders events.People
	for i := range state.Items {
		of := state.Items[i].Holders()
		holders.UserIDs = values.Union(holders.UserIDs, of.UserIDs)
		holders.GroupIDs = values.Union(holders.GroupIDs, of.GroupIDs)
	}
	people, err := a.members(holders)
	return append(people, state.Starter), err
}

func (a audience) stateBefore() (*instance.State, error) {
	isPast := func(e *events.Event) bool { return e.Position >= a.notice.Position }
	then, err := a.Store.Instances.ReadUntil(a.ctx, a.system, a.notice.Data.InstanceID, isPast)
	if err != nil {
		return nil, err
	}
	return then.State, nil
}

// onlyOutage passes over a stream that is damaged, which would otherwise hold up all later mail of its tenant.
func onlyOutage(err error) error {
	if errors.Is(err, api.Unavailable) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return nil
}

// withDelegates adds whoever may stand in for one of those who are named. Compose looks more closely.
func (a audience) withDelegates(people events.People) ([]string, error) {
	all, err := a.members(people)
	if err != nil {
		return nil, err
	}
	lists, now := a.Views.At(a.system.Tenant, a.notice.Position).Organisation(), a.Store.Now()
	for _, user := range people.UserIDs {
		err := paging.Each(func(part api.Paging) (api.Page[api.Delegation], error) {
			return lists.Delegations(a.ctx, user, api.DelegationQuery{Paging: part, User: user}, now)
		}, func(d api.Delegation) error {
			all = append(all, d.To)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// members takes as many of each group as a task could ask one by one.
func (a audience) members(people events.People) ([]string, error) {
	all, view := slices.Clone(people.UserIDs), a.Views.At(a.system.Tenant, a.notice.Position).People()
	for _, group := range people.GroupIDs {
		list, of := view.Members, group
		if department, isOne := events.DepartmentOf(group); isOne {
			list, of = view.DepartmentMembers, department
		}
		members, err := list(a.ctx, of, instance.MaxPeople+1)
		if err != nil {
			return nil, err
		}
		if len(members) > instance.MaxPeople {
			members = members[:instance.MaxPeople]
			a.Store.Logger.Warn("a group is too large for all of it to be mailed", "tenant", a.system.Tenant,
				"group", group, "mailed", len(members))
		}
		all = append(all, members...)
	}
	return all, nil
}
