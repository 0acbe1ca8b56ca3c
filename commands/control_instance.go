package commands

import (
	"cmp"
	"context"
	"maps"
	"strconv"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func (s *Session) env(ctx context.Context, g *graph.Graph, now time.Time) instance.Env {
	return instance.Env{Now: now, Caller: s.caller, Graph: g, Directory: lookups{ctx, s}}
}

// run sends a command to an instance.
func (s *Session) run(
	ctx context.Context, id string, c instance.Command, key idempotency,
) (result[*instance.State], error) {
	return s.engine.instances.execute(ctx, s, change[*instance.State]{id: id, once: key,
		decide: func(state *instance.State, now time.Time) ([]events.Fact, *instance.State, error) {
			if !state.Exists() {
				return nil, nil, instance.NotFound(id)
			}
			g, err := s.engine.graph(ctx, s.tenant, state.Model)
			if err != nil {
				return nil, nil, err
			}
			return instance.Decide(state, c, s.env(ctx, g, now))
		}})
}

// runOnce is run for a caller's command, which may come with an idempotency key. Refused, if not nil, stops it.
func (s *Session) runOnce(
	ctx context.Context, id string, c instance.Command, refused error,
) (done result[*instance.State], err error) {
	if refused != nil {
		return done, refused
	}
	var key idempotency
	if api.IdempotencyKey(ctx) != "" {
		key, err = once(ctx, instance.Name(c), c)
		if err != nil {
			return done, err
		}
	}
	return s.run(ctx, id, c, key)
}

// command is runOnce, answering with the instance.
func (s *Session) command(ctx context.Context, id string, c instance.Command, refused error) (api.Instance, error) {
	done, err := s.runOnce(ctx, id, c, refused)
	return s.presentAtNextWait(ctx, done.snapshot, err)
}

// presentAtNextWait gives a subscriber a moment to pass on what the instance has sent, since that is no wait of the
// model's.
func (s *Session) presentAtNextWait(
	ctx context.Context, found *snapshot[*instance.State], err error,
) (api.Instance, error) {
	if err != nil || !found.state.AwaitsDelivery() {
		return s.present(ctx, found, err)
	}
	waiting, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	// The command has taken effect, so a failure here only makes the answer an earlier one.
	_ = s.engine.workChanged[s.engine.bucket(s.tenant)].Until(waiting, func() bool {
		later, err := s.engine.instances.read(waiting, s, found.state.ID)
		if err != nil || !later.state.Exists() {
			return true
		}
		found = later
		return !found.state.AwaitsDelivery()
	})
	return s.present(ctx, found, nil)
}

func (s *Session) present(ctx context.Context, found *snapshot[*instance.State], err error) (api.Instance, error) {
	if err != nil {
		return api.Instance{}, err
	} else if !found.state.Exists() {
		return api.Instance{}, instance.NotFound(found.state.ID)
	}
	g, err := s.engine.graph(ctx, s.tenant, found.state.Model)
	if err != nil {
		return api.Instance{}, err
	}
	return found.state.Present(g, found.revision()), nil
}

// CancelInstance ends an instance. Its starter may withdraw it.
func (s *Session) CancelInstance(ctx context.Context, id, comment string) (api.Instance, error) {
	return s.command(ctx, id, instance.Cancel{Comment: comment},
		cmp.Or(s.require(api.RoleUser, "cancel instances"), checkComment(comment)))
}

// SuspendInstance holds an instance.
func (s *Session) SuspendInstance(ctx context.Context, id string) (api.Instance, error) {
	return s.command(ctx, id, instance.Suspend{}, s.require(api.RoleAdmin, "suspend instances"))
}

// ResumeInstance lets it go on.
func (s *Session) ResumeInstance(ctx context.Context, id string) (api.Instance, error) {
	return s.command(ctx, id, instance.Resume{}, s.require(api.RoleAdmin, "resume instances"))
}

// RetryInstance tries again every step that has an incident.
func (s *Session) RetryInstance(ctx context.Context, id string) (api.Instance, error) {
	return s.command(ctx, id, instance.Retry{}, s.require(api.RoleAdmin, "retry instances"))
}

// SetVariables replaces the variables given.
func (s *Session) SetVariables(ctx context.Context, id string, variables model.Variables) (model.Variables, error) {
	variables, err := values.Normalize(variables)
	shown, err := s.command(ctx, id, instance.Patch{Variables: variables},
		cmp.Or(s.require(api.RoleAdmin, "set variables"), err))
	return shown.Variables, err
}

// DeleteInstance removes an instance from every query.
func (s *Session) DeleteInstance(ctx context.Context, id string) error {
	_, err := s.runOnce(ctx, id, instance.Delete{}, s.require(api.RoleAdmin, "delete instances"))
	return err
}

// MigrateInstance moves an instance to another version of its definition.
func (s *Session) MigrateInstance(ctx context.Context, id string, migration api.Migration) (api.Instance, error) {
	if err := s.require(api.RoleAdmin, "migrate instances"); err != nil {
		return api.Instance{}, err
	}
	found, err := s.readable(ctx, id)
	if err != nil {
		return api.Instance{}, err
	}
	if migration.Version == 0 {
		return api.Instance{}, api.InvalidRequest.Errorf("give the number of the version to migrate to")
	}
	_, target, err := s.selectVersion(ctx, found.state.DefinitionID, api.Selector(strconv.Itoa(migration.Version)))
	if err != nil {
		return api.Instance{}, err
	} else if target.Draft {
		return api.Instance{}, api.NotPublished.Errorf(
			"cannot migrate to version %d: it is a draft, which may still change; publish it first", target.Number)
	}
	move := instance.Migrate{To: bindingOf(target), Nodes: maps.Clone(migration.Nodes)}
	move.Graph, err = s.engine.graph(ctx, s.tenant, target.Model)
	if err != nil || !migration.DryRun {
		return s.command(ctx, id, move, err)
	}
	tried := *found
	g, err := s.engine.graph(ctx, s.tenant, found.state.Model)
	if err == nil {
		_, tried.state, err = instance.Decide(found.state.Fork(), move, s.env(ctx, g, s.engine.now()))
	}
	return s.present(ctx, &tried, err)
}
