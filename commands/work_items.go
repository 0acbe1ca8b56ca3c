package commands

import (
	"cmp"
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// item takes a work item's id apart.
func (s *Session) item(id string) (instanceID string, number events.ItemNumber, err error) {
	instanceID, number, ok := instance.SplitPartID[events.ItemNumber](id)
	err = s.require(api.RoleUser, "work on items")
	if err == nil && !ok {
		err = instance.ItemNotFound(id)
	}
	return instanceID, number, err
}

// Finish approves or rejects a work item.
func (s *Session) Finish(ctx context.Context, id string, finish api.Finish) (api.Instance, error) {
	of, c, err := s.finishCommand(id, finish)
	return s.command(ctx, of, c, err)
}

func (s *Session) finishCommand(id string, finish api.Finish) (string, instance.Finish, error) {
	of, number, err := s.item(id)
	if err == nil {
		finish.Variables, err = values.Normalize(finish.Variables)
	}
	return of, instance.Finish{Item: number, Finish: finish}, cmp.Or(err, checkComment(finish.Comment))
}

// PreFinish says which choices a finish would have to make.
func (s *Session) PreFinish(ctx context.Context, id string, finish api.Finish) ([]api.Need, error) {
	of, c, err := s.finishCommand(id, finish)
	if err != nil {
		return nil, err
	}
	state, env, err := s.holderOf(ctx, of, id)
	if err != nil {
		return nil, err
	}
	needs, err := instance.Needs(state, c, env)
	return append([]api.Need{}, needs...), err
}

// holderOf reads the instance of a work item.
func (s *Session) holderOf(ctx context.Context, instanceID, itemID string) (*instance.State, instance.Env, error) {
	found, err := s.engine.instances.read(ctx, s, instanceID)
	if err != nil {
		return nil, instance.Env{}, err
	} else if !found.state.Exists() {
		return nil, instance.Env{}, instance.ItemNotFound(itemID)
	}
	g, err := s.engine.graph(ctx, s.tenant, found.state.Model)
	return found.state, s.env(ctx, g, s.engine.now()), err
}

// Claim makes the caller the assignee.
func (s *Session) Claim(ctx context.Context, id string) (api.Instance, error) {
	of, number, err := s.item(id)
	return s.command(ctx, of, instance.Claim{Item: number}, err)
}

// Release opens a claimed item to its candidates again.
func (s *Session) Release(ctx context.Context, id string) (api.Instance, error) {
	of, number, err := s.item(id)
	return s.command(ctx, of, instance.Release{Item: number}, err)
}

// Forward makes another person the assignee.
func (s *Session) Forward(ctx context.Context, id string, to api.Handover) (api.Instance, error) {
	of, number, err := s.item(id)
	if err == nil {
		err = cmp.Or(checkComment(to.Comment), s.checkAble(ctx, "to", to.To))
	}
	return s.command(ctx, of, instance.Forward{Item: number, To: to.To, Comment: to.Comment}, err)
}

// AddSigner opens one more item that the task needs.
func (s *Session) AddSigner(ctx context.Context, id, user string) (api.Instance, error) {
	of, number, err := s.item(id)
	if err == nil {
		err = s.checkAble(ctx, "user", user)
	}
	return s.command(ctx, of, instance.AddSigner{Item: number, User: user}, err)
}

// checkAble refuses someone who could never act on an item. They need not be registered.
func (s *Session) checkAble(ctx context.Context, what, id string) error {
	if err := directory.CheckPerson(what, id); err != nil {
		return err
	}
	user, err := s.engine.users.recall(ctx, s, id)
	if err == nil && user.Disabled {
		return api.InvalidRequest.Errorf("%s is disabled, and could not act on the item", id)
	}
	return err
}

// Return goes back to an earlier task or to the start.
func (s *Session) Return(ctx context.Context, id string, to api.Handover) (api.Instance, error) {
	of, number, err := s.item(id)
	return s.command(ctx, of, instance.Return{Item: number, To: to.To, Comment: to.Comment},
		cmp.Or(err, checkComment(to.Comment)))
}

// WorkItem reads one item.
func (s *Session) WorkItem(ctx context.Context, id string) (api.WorkItem, error) {
	of, number, err := s.item(id)
	if err != nil {
		return api.WorkItem{}, err
	}
	state, env, err := s.holderOf(ctx, of, id)
	if err != nil {
		return api.WorkItem{}, err
	}
	item := state.Item(number)
	if item == nil || !s.caller.MaySee(state, item) {
		return api.WorkItem{}, instance.ItemNotFound(id)
	}
	return state.PresentItem(item, env), nil
}

// Inbox lists the caller's items.
func (s *Session) Inbox(ctx context.Context, query api.InboxQuery) (api.Page[api.WorkItem], error) {
	if err := s.require(api.RoleUser, "read an inbox"); err != nil {
		return api.Page[api.WorkItem]{}, err
	}
	return s.views().Inbox(ctx, s.caller, query)
}

// WorkItems lists everyone's items.
func (s *Session) WorkItems(ctx context.Context, query api.WorkItemQuery) (api.Page[api.WorkItem], error) {
	if err := s.require(api.RoleAdmin, "list everyone's work items"); err != nil {
		return api.Page[api.WorkItem]{}, err
	}
	return s.views().WorkItems(ctx, query)
}
