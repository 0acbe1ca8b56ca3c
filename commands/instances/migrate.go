package instances

import (
	"context"
	"maps"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/queries/visibility"
)

// MigrateInstance moves an instance to another version of its definition.
func (h Handler) MigrateInstance(ctx context.Context, id string, migration api.Migration) (api.Instance, error) {
	if err := h.Caller.Require(api.RoleAdmin, "migrate instances"); err != nil {
		return api.Instance{}, err
	}
	found, err := h.Store.Instances.Read(ctx, h.Caller, id)
	if err != nil {
		return api.Instance{}, err
	}
	if !found.State.Exists() {
		return api.Instance{}, instance.NotFound(id)
	}
	target, err := h.versionToMigrateTo(ctx, found.State.DefinitionID, migration.Version)
	if err != nil {
		return api.Instance{}, err
	}
	g, err := h.Store.Graph(ctx, h.Caller.Tenant, target.Model)
	if err != nil {
		return api.Instance{}, err
	}
	move := instance.Migrate{To: executor.BindingOf(target), Graph: g, Nodes: maps.Clone(migration.Nodes)}
	if migration.DryRun {
		return h.dryRun(ctx, *found, move)
	}
	return h.Executor.ExecuteAndAnswer(ctx, id, move, request.Migrate{To: move.To, Nodes: move.Nodes})
}

func (h Handler) versionToMigrateTo(ctx context.Context, definitionID string, number int) (*definition.Version, error) {
	if number == 0 {
		return nil, api.InvalidRequest.Errorf("give the number of the version to migrate to")
	}
	state, err := h.Store.Definitions.State(ctx, h.Caller, definitionID)
	if err != nil {
		return nil, err
	}
	version, err := state.Select(api.Selector(strconv.Itoa(number)))
	if err == nil && version.Draft {
		return nil, api.NotPublished.Errorf(
			"cannot migrate to version %d: it is a draft, which may still change; publish it first", number)
	}
	return version, err
}

// dryRun answers as a command would, from a copy of the instance.
func (h Handler) dryRun(
	ctx context.Context, copied visibility.Snapshot, command instance.Command,
) (api.Instance, error) {
	_, after, err := h.Executor.Decide(ctx, copied.State.Fork(), command, h.Store.Now())
	if err != nil {
		return api.Instance{}, err
	}
	copied.State = after
	view, err := h.Executor.Gate.Open(ctx, &copied)
	if err != nil {
		return api.Instance{}, err
	}
	return view.Instance(ctx), nil
}
