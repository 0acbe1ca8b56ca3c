package executor

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/queries/visibility"
)

// Answer gives the instance at its next wait. A repeated command gets it only if the caller may still read it.
func (e Executor) Answer(ctx context.Context, result Result) (api.Instance, error) {
	found := result.Snapshot
	if found.State.Paused() {
		found = e.continueRun(ctx, result)
	}
	if isUnderWay(found.State) {
		found = e.awaitNextWait(ctx, found)
	}
	open := e.Gate.OpenToActor
	if result.Repeated {
		open = e.Gate.Open
	}
	view, err := open(ctx, found)
	if err != nil {
		return api.Instance{}, err
	}
	return view.Instance(ctx), nil
}

// continueRun takes a paused run on for a few appends, beside the subscriber that guarantees it, so that the answer
// does not depend on how busy that is.
func (e Executor) continueRun(ctx context.Context, result Result) *visibility.Snapshot {
	const appends = 8
	for i := 0; i < appends && result.State.Paused(); i++ {
		system := e
		system.Caller = access.System(e.Caller.Tenant, "")
		if len(result.Facts) > 0 {
			system.Caller.Causation = result.LastID.String()
		}
		system.Gate.Caller, system.Environment.Caller = system.Caller, system.Caller
		next, err := system.ExecuteWithKey(ctx, result.State.ID, instance.Continue{}, repository.Idempotency{})
		if err != nil {
			break
		}
		e.Caller.Seen.Raise(system.Caller.Seen.Get())
		result = next
	}
	return result.Snapshot
}

// isUnderWay reports whether an instance waits for a subscriber, which is no wait of the model's.
func isUnderWay(state *instance.State) bool { return state.AwaitsDelivery() || state.Paused() }

// awaitNextWait gives the subscribers a moment. The command has taken effect, so a failure here only makes the answer
// an earlier one.
func (e Executor) awaitNextWait(ctx context.Context, found *visibility.Snapshot) *visibility.Snapshot {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = e.Signals.Instances(e.Caller.Tenant).Until(ctx, func() bool {
		later, err := e.Store.Instances.Read(ctx, e.Caller, found.State.ID)
		if err != nil || !later.State.Exists() {
			return true
		}
		found = later
		return !isUnderWay(found.State)
	})
	return found
}
