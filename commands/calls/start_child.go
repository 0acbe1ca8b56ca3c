package calls

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// StartChild starts the child of a call that still waits. The child's id is fixed, so it starts once.
func (h Handler) StartChild(ctx context.Context, parentID string, call *events.ChildCalled) error {
	parent, err := h.read(ctx, parentID)
	// The child of an imported call comes by its own import, unless a retry has asked for another.
	isImported := err == nil && parent.WasImported(call.Visit) && !instance.IsDerived(call.ChildID)
	if err != nil || isImported || parent.Waiting(call.Visit, call.ChildID) == nil {
		return err
	}
	chain, err := h.callersOf(ctx, parent)
	if err != nil || isAbandoned(chain) {
		return err
	}
	decide := func(child *instance.State, now time.Time) ([]events.Fact, *instance.State, error) {
		if child.Phase != "" {
			return nil, nil, nil
		}
		version, err := h.Executor.Environment.Callee(ctx, call)
		if err != nil {
			return nil, nil, err
		}
		if err := checkRecursion(chain, call.DefinitionID); err != nil {
			return nil, nil, err
		}
		callee, err := h.Store.Graph(ctx, h.Caller.Tenant, version.Model)
		if err != nil {
			return nil, nil, err
		}
		if callee.Undoes() && len(unexpectedUndo(chain, call)) > 0 {
			return nil, nil, errUndoUnexpected
		}
		if err := h.Budget.Spend(ctx, h.Store, h.Caller, parent); err != nil {
			return nil, nil, err
		}
		g, err := h.Store.Graph(ctx, h.Caller.Tenant, parent.Model)
		if err != nil {
			return nil, nil, err
		}
		create := instance.Create{Origin: parent.ChildOrigin(call), Provenance: parent.ChildProvenance(g, call)}
		return h.Executor.DecideCreate(ctx, child, version, create, now)
	}
	_, err = h.Executor.Change(ctx, repository.Change[*instance.State]{ID: call.ChildID, Decide: decide})
	switch {
	case errors.Is(err, errUndoUnexpected):
		if err := h.expectUndo(ctx, unexpectedUndo(chain, call)); err != nil {
			return err
		}
		return h.StartChild(ctx, parentID, call)
	case repository.IsRefusal(err):
		fail := instance.FailCall{Visit: call.Visit, ChildID: call.ChildID, Message: "the call cannot start: " + err.Error()}
		return h.Executor.ExecuteIfExists(ctx, parentID, fail)
	case err == nil && call.Detached:
		return h.Executor.ExecuteIfExists(ctx, parentID, instance.ConfirmDelivery{Visit: call.Visit})
	}
	return err
}

// callersOf gives an instance and all above it, nearest first.
func (h Handler) callersOf(ctx context.Context, from *instance.State) ([]*instance.State, error) {
	chain := []*instance.State{from}
	for child := from; child.Parent != nil; child = chain[len(chain)-1] {
		parent, err := h.read(ctx, child.Parent.InstanceID)
		if err != nil {
			return nil, err
		}
		chain = append(chain, parent)
	}
	return chain, nil
}

// isAbandoned reports whether a caller in a chain no longer waits. A cancel is then on its way down, which children
// that multiply would outrun.
func isAbandoned(chain []*instance.State) bool {
	for i, child := range chain {
		if child.Parent == nil || child.Parent.Detached {
			return false
		}
		if chain[i+1].Waiting(child.Parent.Visit, child.ID) == nil {
			return true
		}
	}
	return false
}

// checkRecursion stops a recursion below a cancelled instance. The cancel does not travel to children that nobody
// waits for, and they may go on with any other work.
func checkRecursion(chain []*instance.State, calleeID string) error {
	recurs := slices.ContainsFunc(chain, func(s *instance.State) bool { return s.DefinitionID == calleeID })
	i := slices.IndexFunc(chain, func(s *instance.State) bool { return s.Phase == api.StatusCancelled || s.Deleted })
	if recurs && i >= 0 {
		return api.WrongState.Errorf("%q would call itself again, and instance %q above it is cancelled", calleeID,
			chain[i].ID)
	}
	return nil
}
