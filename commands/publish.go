package commands

import (
	"cmp"
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Publish makes the latest version the published one.
func (s *Session) Publish(ctx context.Context, id string) (api.Version, error) {
	return s.publishNamed(ctx, id, "")
}

// publishNamed takes the id of the version that the caller means, if they named one.
func (s *Session) publishNamed(ctx context.Context, id, versionID string) (api.Version, error) {
	return s.publishIf(ctx, id, func(state *definition.State, latest *definition.Version) error {
		if versionID == "" || versionID == latest.ID {
			return nil
		}
		_, err := state.Identified(versionID)
		return cmp.Or(err,
			error(api.WrongState.Errorf("only the latest version of %q, %d, can be published; revert to this one first", id,
				latest.Number)))
	})
}

// PublishReviewed publishes the latest version if it is still the one that the caller looked at.
func (s *Session) PublishReviewed(ctx context.Context, id, etag string) (api.Version, error) {
	return s.publishIf(ctx, id, func(state *definition.State, latest *definition.Version) error {
		if state.Present(latest).ETag != etag {
			return api.Stale.Errorf("definition %q has changed since it was reviewed; review it again", id)
		}
		return nil
	})
}

func (s *Session) publishIf(
	ctx context.Context, id string, meant func(state *definition.State, latest *definition.Version) error,
) (api.Version, error) {
	if err := s.require(api.RoleDesigner, "publish definitions"); err != nil {
		return api.Version{}, err
	}
	done, err := s.changeDefinition(ctx, id, true,
		func(state *definition.State, _ time.Time) ([]events.Fact, *definition.State, error) {
			latest, err := state.Select(api.Latest)
			if err == nil {
				err = meant(state, latest)
			}
			if err != nil || latest == state.Published() {
				return nil, nil, err
			}
			return s.decidePublish(ctx, state, latest)
		})
	if err != nil {
		return api.Version{}, err
	}
	return s.afterPublishing(ctx, done)
}

func (s *Session) decidePublish(
	ctx context.Context, state *definition.State, latest *definition.Version,
) ([]events.Fact, *definition.State, error) {
	g, err := s.engine.graph(ctx, s.tenant, latest.Model)
	if err != nil {
		return nil, nil, err
	}
	file, err := s.notes(ctx, latest.Notes)
	if err != nil {
		return nil, nil, err
	}
	pinned, err := s.pinCalls(ctx, g.Model)
	if err == nil {
		err = s.vet(ctx, pinned, file)
	}
	content := latest.Model
	if err == nil && pinned != g.Model {
		var stored []byte
		stored, err = encode(pinned)
		if err == nil {
			content, err = contentID(stored), s.store(ctx, stored)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	return definition.Decide(state, definition.Publish{Model: content, Cascades: definition.Cascades(pinned)})
}

// afterPublishing presents the latest version after a command, and waits for its cascade if the command began one.
func (s *Session) afterPublishing(ctx context.Context, done result[*definition.State]) (api.Version, error) {
	shown, err := s.presentVersion(ctx, done.state, done.state.Latest())
	if shown.IsPublished {
		shown.Affected = []api.Affected{}
	}
	if len(done.facts) > 0 && err == nil {
		if published, ok := done.facts[len(done.facts)-1].(*events.Published); ok && published.Cascades {
			shown.Affected = s.awaitCascade(ctx, events.Release{DefinitionID: done.state.ID, Version: published.Version},
				done.lastID.String())
		}
	}
	return shown, err
}

// Retract takes the published version offline, and gives that version.
func (s *Session) Retract(ctx context.Context, id string) (api.Version, error) {
	return s.retract(ctx, id, "")
}

func (s *Session) retract(ctx context.Context, id, versionID string) (api.Version, error) {
	if err := s.require(api.RoleDesigner, "retract definitions"); err != nil {
		return api.Version{}, err
	}
	var retracted *definition.Version
	done, err := s.changeDefinition(ctx, id, false,
		func(state *definition.State, _ time.Time) ([]events.Fact, *definition.State, error) {
			retracted = state.Published()
			if versionID != "" {
				if named, err := state.Identified(versionID); err != nil {
					return nil, nil, err
				} else if named != retracted {
					return nil, nil, api.NotPublished.Errorf("cannot retract version %d of %q: it is not the published one",
						named.Number, id)
				}
			}
			return definition.Decide(state, definition.Retract{})
		})
	if err != nil {
		return api.Version{}, err
	}
	return s.presentVersion(ctx, done.state, retracted)
}

// Revert adds a copy of a version as the latest.
func (s *Session) Revert(ctx context.Context, id string, version int) (api.Version, error) {
	if err := s.require(api.RoleDesigner, "change definitions"); err == nil && version == 0 {
		return api.Version{}, api.InvalidRequest.Errorf("give the number of the version to revert to")
	}
	return s.commandDefinition(ctx, id, func(now time.Time) definition.Command {
		return definition.Revert{Number: version, ID: newVersionID(id), At: now}
	})
}

// SuspendDefinition refuses new starts.
func (s *Session) SuspendDefinition(ctx context.Context, id string) (api.Version, error) {
	return s.commandDefinition(ctx, id, func(time.Time) definition.Command { return definition.Suspend(true) })
}

// ActivateDefinition allows them again.
func (s *Session) ActivateDefinition(ctx context.Context, id string) (api.Version, error) {
	return s.commandDefinition(ctx, id, func(time.Time) definition.Command { return definition.Suspend(false) })
}

func (s *Session) commandDefinition(
	ctx context.Context, id string, command func(now time.Time) definition.Command,
) (api.Version, error) {
	if err := s.require(api.RoleDesigner, "change definitions"); err != nil {
		return api.Version{}, err
	}
	done, err := s.changeDefinition(ctx, id, false,
		func(state *definition.State, now time.Time) ([]events.Fact, *definition.State, error) {
			return definition.Decide(state, command(now))
		})
	if err != nil {
		return api.Version{}, err
	}
	return s.presentVersion(ctx, done.state, done.state.Latest())
}
