package calls

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// FollowParent brings a child in line with its parent: deleted with it, cancelled once the call is over, and
// suspended for as long as the parent is. A child that nobody waits for follows only a delete.
func (h Handler) FollowParent(ctx context.Context, childID string) error {
	// A parent may change again while its child is being changed, and that news may have been handled already.
	for {
		command, err := h.nextStep(ctx, childID)
		if err != nil || command == nil {
			return err
		}
		result, err := h.Executor.ExecuteWithKey(ctx, childID, command, repository.Idempotency{})
		if repository.HasCode(err, api.NotFound, api.WrongState) {
			return nil // Someone else has just changed it, and looks again.
		}
		if err != nil || len(result.Facts) == 0 {
			return err
		}
	}
}

// FollowSuspension has each child that an instance waits for follow it.
func (h Handler) FollowSuspension(ctx context.Context, parentID string) error {
	parent, err := h.read(ctx, parentID)
	if err != nil {
		return err
	}
	var children []string
	for i := range parent.Visits {
		if call := parent.Visits[i].Call; call != nil {
			children = append(children, call.ChildID)
		}
	}
	return h.AllFollowParent(ctx, children)
}

// AllFollowParent is FollowParent for several children.
func (h Handler) AllFollowParent(ctx context.Context, childIDs []string) error {
	var group errgroup.Group
	group.SetLimit(executor.AtOnce)
	for _, id := range childIDs {
		group.Go(func() error { return h.FollowParent(ctx, id) })
	}
	return group.Wait()
}

// nextStep is nil for a child that is in line, or was never started.
func (h Handler) nextStep(ctx context.Context, childID string) (instance.Command, error) {
	child, err := h.read(ctx, childID)
	if err != nil || !child.Exists() || child.Parent == nil {
		return nil, err
	}
	parent, err := h.read(ctx, child.Parent.InstanceID)
	switch {
	case err != nil:
		return nil, err
	case parent.Deleted:
		return instance.Delete{}, nil
	case child.Ended() || child.Parent.Detached:
		return nil, nil
	case parent.Waiting(child.Parent.Visit, childID) == nil:
		return instance.CancelForCaller, nil
	case parent.Suspended && !child.Suspended:
		return instance.Suspend{}, nil
	case parent.Suspended || !child.Suspended:
		return nil, nil
	}
	suspender, err := h.suspenderOf(ctx, childID)
	if err != nil || suspender != instance.SystemActor {
		return nil, err // What an admin has suspended, an admin resumes.
	}
	return instance.Resume{}, nil
}

// suspenderOf is who last suspended an instance.
func (h Handler) suspenderOf(ctx context.Context, id string) (actor string, err error) {
	err = h.Store.Replay(ctx, events.KindInstance.Stream(h.Caller.Tenant, id), 0, func(e *events.Event) error {
		if _, suspends := e.Fact.(*events.InstanceSuspended); suspends {
			actor = e.Actor
		}
		return nil
	})
	return actor, err
}
