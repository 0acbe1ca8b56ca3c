package erasure

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// survey counts a top-level instance with all below it, or says why they may not be erased. They must have been over
// and free of holds ever since a time, unless that is zero.
func (h Handler) survey(ctx context.Context, root *instance.State, since time.Time) (int, error) {
	switch over := root.OverAt(); {
	case root.Phase == "":
		return 0, instance.NotFound(root.ID)
	case root.Parent != nil:
		return 0, api.WrongState.Errorf("instance %q is a part of %q; erase that one", root.ID, root.Parent.RootID)
	case over.IsZero() || !since.IsZero() && over.After(since):
		return 0, api.WrongState.Errorf("instance %q has not ended; cancel or delete it first", root.ID)
	}
	return h.surveyMember(ctx, root, since, true)
}

// surveyMember takes an instance for as good as ended if an end or a delete is on its way down to it.
func (h Handler) surveyMember(ctx context.Context, member *instance.State, since time.Time, ending bool) (int, error) {
	held, err := h.Store.Holds.State(ctx, h.Caller, member.ID)
	switch {
	case err != nil:
		return 0, err
	case held.Placed != nil || !since.IsZero() && held.StoodSince(since):
		return 0, api.OnHold.Errorf("instance %q is on a legal hold; lift that first", member.ID)
	case member.IsUndoing():
		return 0, api.WrongState.Errorf("instance %q still has work to undo; let it finish, or skip it", member.ID)
	case !ending && member.OverAt().IsZero():
		return 0, api.WrongState.Errorf("instance %q, which it started, has not ended; cancel that first", member.ID)
	}
	calls, err := h.callsOf(ctx, member)
	if err != nil {
		return 0, err
	}
	// One child after another, a large family would outlast the lock's lease.
	var group errgroup.Group
	group.SetLimit(executor.AtOnce)
	var below atomic.Int64
	failures := make([]error, len(calls))
	for i, call := range calls {
		group.Go(func() error {
			count, err := h.surveyChild(ctx, call.ChildID, since, member.Deleted || !call.Detached)
			below.Add(int64(count))
			failures[i] = err
			return nil
		})
	}
	_ = group.Wait() // The answer is the first child's failure, not the quickest.
	return 1 + int(below.Load()), cmp.Or(failures...)
}

func (h Handler) surveyChild(ctx context.Context, id string, since time.Time, ending bool) (int, error) {
	child, err := h.Store.Instances.State(ctx, h.Caller, id)
	if err != nil || child.Phase == "" || child.Erased {
		return 0, err
	}
	return h.surveyMember(ctx, child, since, ending)
}

func (h Handler) callsOf(ctx context.Context, parent *instance.State) (calls []*events.ChildCalled, err error) {
	if !parent.HasCalled() {
		return nil, nil
	}
	err = h.Store.Replay(ctx, events.KindInstance.Stream(h.Caller.Tenant, parent.ID), 0, func(e *events.Event) error {
		if call, is := e.Fact.(*events.ChildCalled); is {
			calls = append(calls, call)
		}
		return nil
	})
	return calls, err
}

// mustStay reports whether an error is why an instance cannot be erased now. A damaged one cannot, and verify says so.
func mustStay(err error) bool {
	return repository.IsRefusal(err) || errors.Is(err, api.Internal)
}
