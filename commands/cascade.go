package commands

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
)

// cascadePatience is how long a publisher waits for the cascade.
const cascadePatience = 10 * time.Second

// cascade re-pins the consumers of one publication. Each remembers the cause
// that it has obeyed, so it can be run again, or on several nodes at once.
type cascade struct {
	*Session
	cause events.Release

	mu       sync.Mutex
	affected []api.Affected
}

// awaitCascade runs a cascade beside the subscriber that guarantees it, so as to report on it.
func (s *Session) awaitCascade(ctx context.Context, cause events.Release, causation string) []api.Affected {
	c, done := &cascade{Session: s.engine.System(s.tenant, causation), cause: cause}, make(chan struct{})
	s.engine.background.Go(func() {
		defer close(done)
		_ = c.run(s.engine.life, true) // The subscriber tries again, and reports failures.
	})
	patience := time.NewTimer(cascadePatience)
	defer patience.Stop()
	select {
	case <-done:
	case <-patience.C:
	case <-ctx.Done():
	}
	s.position.raise(c.position.get())
	c.mu.Lock()
	defer c.mu.Unlock()
	return append([]api.Affected{}, c.affected...)
}

// Cascade re-pins a version's consumers, unless that has been done.
func (s *Session) Cascade(ctx context.Context, cause events.Release) error {
	return (&cascade{Session: s, cause: cause}).run(ctx, false)
}

func (c *cascade) run(ctx context.Context, evenIfDone bool) error {
	turn := fmt.Sprintf("%s/cascade/%s", c.tenant, c.cause.DefinitionID)
	if err := c.engine.turns.lock(ctx, turn); err != nil {
		return err
	}
	defer c.engine.turns.unlock(turn)
	root, err := c.engine.definitions.read(ctx, c.Session, c.cause.DefinitionID)
	if err != nil || !evenIfDone && !slices.Contains(root.state.Cascading, c.cause.Version) {
		return err
	}
	order, err := c.order(ctx)
	pins, end := map[string]int{c.cause.DefinitionID: c.cause.Version}, definition.EndCascade{Version: c.cause.Version}
	for i := 0; i < len(order) && err == nil; i++ {
		var affected *api.Affected
		affected, err = c.repin(ctx, order[i], pins)
		if affected != nil {
			if affected.Problems != nil {
				end.LeftAlone++
			} else {
				end.Updated++
			}
			c.mu.Lock()
			c.affected = append(c.affected, *affected)
			c.mu.Unlock()
		}
	}
	if err != nil {
		return err
	}
	_, err = c.changeDefinition(ctx, c.cause.DefinitionID, false,
		func(state *definition.State, _ time.Time) ([]events.Fact, *definition.State, error) {
			return definition.Decide(state, end)
		})
	return err
}

// order lists the definitions that the cascade can reach, each after all that it calls.
func (c *cascade) order(ctx context.Context) ([]string, error) {
	views, err := c.currentViews(ctx)
	if err != nil {
		return nil, err
	}
	var finished []string
	seen := map[string]bool{c.cause.DefinitionID: true}
	var visit func(callee string) error
	visit = func(callee string) error {
		consumers, err := projections.All(
			func(paging api.Paging) (api.Page[api.Consumer], error) { return views.Consumers(ctx, callee, paging) },
		)
		for _, consumer := range slices.Backward(consumers) {
			id := consumer.DefinitionID
			if seen[id] || err != nil {
				continue
			}
			seen[id] = true
			var found *snapshot[*definition.State]
			found, err = c.engine.definitions.read(ctx, c.Session, id)
			if err != nil {
				break
			}
			var spreads bool
			spreads, err = c.spreadsThrough(ctx, found.state.Published())
			if spreads {
				err = visit(id)
			}
			finished = append(finished, id)
		}
		return err
	}
	err = visit(c.cause.DefinitionID)
	slices.Reverse(finished)
	return finished, err
}

func (c *cascade) spreadsThrough(ctx context.Context, version *definition.Version) (bool, error) {
	if version == nil {
		return false, nil
	}
	g, err := c.engine.graph(ctx, c.tenant, version.Model)
	return err == nil && definition.Cascades(g.Model), err
}

// repin raises one consumer's pins, and adds it to them if the cascade goes on through it.
func (c *cascade) repin(ctx context.Context, id string, pins map[string]int) (*api.Affected, error) {
	done, err := c.changeDefinition(ctx, id, true,
		func(state *definition.State, now time.Time) ([]events.Fact, *definition.State, error) {
			if _, obeyed := state.Obeyed(c.cause); obeyed || state.Latest() == nil {
				return nil, nil, nil
			}
			return c.decideRepin(ctx, state, pins, now)
		})
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Code == api.InvalidDefinition {
		latest := done.state.Latest()
		return &api.Affected{
			DefinitionID: id, Version: latest.Number, IsPublished: latest == done.state.Published(),
			Problems: refusal.Problems,
		}, nil
	} else if err != nil {
		return nil, err
	}
	affected, obeyed := done.state.Obeyed(c.cause)
	if !obeyed {
		return nil, nil
	}
	if affected.IsPublished {
		if spreads, err := c.spreadsThrough(ctx, done.state.Numbered(affected.Version)); err != nil {
			return nil, err
		} else if spreads {
			pins[id] = affected.Version
		}
	}
	return &affected, nil
}

func (c *cascade) decideRepin(
	ctx context.Context, state *definition.State, pins map[string]int, now time.Time,
) ([]events.Fact, *definition.State, error) {
	latest := state.Latest()
	g, err := c.engine.graph(ctx, c.tenant, latest.Model)
	if err != nil {
		return nil, nil, err
	}
	repinned := draft{
		format: "json",
		model: definition.Repinned(g.Model,
			func(call events.Release) int { return max(call.Version, pins[call.DefinitionID]) }),
	}
	if repinned.model == g.Model {
		return nil, nil, nil
	}
	publish := latest == state.Published()
	if !publish {
		// A draft may have problems of its own, which stay; only new ones keep it from being re-pinned.
		file, err := c.notes(ctx, latest.Notes)
		before, errBefore := c.referenceProblems(ctx, g.Model)
		after, errAfter := c.referenceProblems(ctx, repinned.model)
		if err := errors.Join(err, errBefore, errAfter); err != nil {
			return nil, nil, err
		}
		if len(errorsAmong(after)) > len(errorsAmong(before)) {
			return nil, nil, c.vet(ctx, repinned.model, notes{})
		}
		for _, problem := range errorsAmong(file.Problems) {
			repinned.notes.Problems = append(repinned.notes.Problems,
				model.Problem{
					Severity: problem.Severity, Code: problem.Code, Message: problem.Message, Node: problem.Node,
					LineID: problem.LineID,
				})
		}
	}
	return c.decideSave(ctx, state, repinned, definition.Save{Cause: &c.cause}, publish, now)
}
