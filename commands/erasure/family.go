package erasure

import (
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
	s := &surveyor{Handler: h, since: since}
	s.group, s.ctx = errgroup.WithContext(ctx)
	s.group.SetLimit(executor.AtOnce)
	s.group.Go(func() error { return s.member(root, true) })
	err := s.group.Wait()
	return int(s.count.Load()), err
}

// surveyor looks at several members at a time. One after another, a large family would outlast the lock's lease.
type surveyor struct {
	Handler
	ctx   context.Context
	since time.Time
	group *errgroup.Group
	count atomic.Int64
}

// member takes an instance for as good as ended if an end or a delete is on its way down to it.
func (s *surveyor) member(member *instance.State, ending bool) error {
	held, err := s.Store.Holds.State(s.ctx, s.Caller, member.ID)
	switch {
	case err != nil:
		return err
	case held.Placed != nil || !s.since.IsZero() && held.StoodSince(s.since):
		return api.OnHold.Errorf("instance %q is on a legal hold; lift that first", member.ID)
	case member.IsUndoing():
		return api.WrongState.Errorf("instance %q still has work to undo; let it finish, or skip it", member.ID)
	case !ending && member.OverAt().IsZero():
		return api.WrongState.Errorf("instance %q, which it started, has not ended; cancel that first", member.ID)
	}
	s.count.Add(1)
	calls, err := s.callsOf(s.ctx, member)
	if err != nil {
		return err
	}
	for _, call := range calls {
		look := func() error { return s.child(call.ChildID, member.Deleted || !call.Detached) }
		// Waiting for a free place could leave only parents in them.
		if s.group.TryGo(look) {
			continue
		}
		if err := look(); err != nil {
			return err
		}
	}
	return nil
}

func (s *surveyor) child(id string, ending bool) error {
	child, err := s.Store.Instances.State(s.ctx, s.Caller, id)
	if err != nil || child.Phase == "" || child.Erased {
		return err
	}
	return s.member(child, ending)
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
