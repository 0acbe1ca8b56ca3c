package calls

import (
	"context"
	"errors"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// UndoChild has a child undo its work if that is what its parent waits for, and tells the parent once nothing is left.
func (h Handler) UndoChild(ctx context.Context, parentID, childID string) error {
	parent, err := h.read(ctx, parentID)
	if err != nil || !parent.AwaitsUndoOf(childID) {
		return err
	}
	result, err := h.Executor.ExecuteWithKey(ctx, childID, instance.UndoForCaller{}, repository.Idempotency{})
	switch {
	case errors.Is(err, api.NotFound): // It was never started, or has been deleted.
	case err != nil || result.State.IsUndoing():
		return err
	}
	return h.Executor.ExecuteIfExists(ctx, parentID, instance.HearUndone{ChildID: childID})
}

// undoIfAbandoned undoes a child that completed when its call was already over, and that no parent will ask to.
func (h Handler) undoIfAbandoned(ctx context.Context, child *instance.State) error {
	parent, err := h.read(ctx, child.Parent.InstanceID)
	if err != nil || !parent.Exists() || parent.KeepsUndoOf(child.ID) {
		return err
	}
	return h.Executor.ExecuteIfExists(ctx, child.ID, instance.UndoForCaller{})
}

// errUndoUnexpected holds back a child that can undo its work until its callers know of that.
var errUndoUnexpected = errors.New("the callers do not expect an undo yet")

// unexpectedUndo gives, by instance, what the callers in a chain have yet to be told of a call's child.
func unexpectedUndo(chain []*instance.State, call *events.ChildCalled) map[string]instance.ExpectUndo {
	news := map[string]instance.ExpectUndo{}
	expect, detached := instance.ExpectUndo{Visit: call.Visit, ChildID: call.ChildID}, call.Detached
	for _, caller := range chain {
		if detached {
			break
		}
		if expect.IsNewsTo(caller) {
			news[caller.ID] = expect
		}
		if caller.Parent != nil {
			expect, detached = instance.ExpectUndo{Visit: caller.Parent.Visit, ChildID: caller.ID}, caller.Parent.Detached
		}
	}
	return news
}

func (h Handler) expectUndo(ctx context.Context, news map[string]instance.ExpectUndo) error {
	for id, expect := range news {
		if err := h.Executor.ExecuteIfExists(ctx, id, expect); err != nil {
			return err
		}
	}
	return nil
}
