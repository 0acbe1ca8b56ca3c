package definitions

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// cascadePatience is how long a publisher waits for the cascade.
const cascadePatience = 10 * time.Second

// cascade re-pins the consumers of one publication. Each remembers the cause
// that it has obeyed, so it can be run again, or on several nodes at once.
type cascade struct {
	Handler
	cause events.Release
	// forReport means that it is run even if it has ended, for the publisher to hear what it did.
	forReport bool

	mu       sync.Mutex
	affected []api.Affected
}

// Cascade re-pins a version's consumers, unless that has been done.
func (h Handler) Cascade(ctx context.Context, cause events.Release) error {
	return (&cascade{Handler: h, cause: cause}).run(ctx)
}

// awaitCascade runs a cascade beside the subscriber that guarantees it, so as to report on it.
func (h Handler) awaitCascade(ctx context.Context, cause events.Release, causation string) []api.Affected {
	system := access.System(h.Caller.Tenant, causation)
	c := &cascade{Handler: h, cause: cause, forReport: true}
	c.Caller, c.Checker.Caller = system, system
	waiting, done := context.WithTimeout(ctx, cascadePatience)
	h.Background.Go(func() {
		defer done()
		_ = c.run(h.Store.Life) // The subscriber tries again, and reports failures.
	})
	<-waiting.Done()
	h.Caller.Seen.Raise(system.Seen.Get())
	c.mu.Lock()
	defer c.mu.Unlock()
	return append([]api.Affected{}, c.affected...)
}

func (c *cascade) run(ctx context.Context) error {
	name := c.Caller.Tenant + "/cascade/" + c.cause.DefinitionID
	if err := c.Locks.Lock(ctx, name); err != nil {
		return err
	}
	defer c.Locks.Unlock(name)
	published, err := c.Store.Definitions.State(ctx, c.Caller, c.cause.DefinitionID)
	if err != nil {
		return err
	}
	if !c.forReport && !slices.Contains(published.Cascading, c.cause.Version) {
		return nil
	}
	order, err := c.order(ctx)
	if err != nil {
		return err
	}
	pins, end := map[string]int{c.cause.DefinitionID: c.cause.Version}, definition.EndCascade{Version: c.cause.Version}
	for _, id := range order {
		affected, err := c.repin(ctx, id, pins)
		switch {
		case err != nil:
			return err
		case affected == nil:
			continue
		case affected.Problems != nil:
			end.LeftAlone++
		default:
			end.Updated++
		}
		c.mu.Lock()
		c.affected = append(c.affected, *affected)
		c.mu.Unlock()
	}
	_, err = c.execute(ctx, c.cause.DefinitionID, func(state *definition.State, _ time.Time) ([]events.Fact, error) {
		return factsOf(state, end)
	})
	return err
}

// order lists the definitions that the cascade can reach, each after all that it calls.
func (c *cascade) order(ctx context.Context) ([]string, error) {
	views, err := c.Views.Current(ctx, c.Caller)
	if err != nil {
		return nil, err
	}
	var finished []string
	seen := map[string]bool{c.cause.DefinitionID: true}
	var visit func(callee string) error
	visit = func(callee string) error {
		consumers, err := paging.All(func(part api.Paging) (api.Page[api.Consumer], error) {
			return views.Catalog().Consumers(ctx, callee, part)
		})
		if err != nil {
			return err
		}
		for _, consumer := range slices.Backward(consumers) {
			id := consumer.DefinitionID
			if seen[id] {
				continue
			}
			seen[id] = true
			state, err := c.Store.Definitions.State(ctx, c.Caller, id)
			if err != nil {
				return err
			}
			spreads, err := c.spreadsThrough(ctx, state.Published())
			if err == nil && spreads {
				err = visit(id)
			}
			if err != nil {
				return err
			}
			finished = append(finished, id)
		}
		return nil
	}
	err = visit(c.cause.DefinitionID)
	slices.Reverse(finished)
	return finished, err
}

func (c *cascade) spreadsThrough(ctx context.Context, version *definition.Version) (bool, error) {
	if version == nil {
		return false, nil
	}
	m, err := c.Checker.ModelOf(ctx, version)
	return err == nil && definition.Cascades(m), err
}
