package commands

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
)

func (s *Session) selectVersion(
	ctx context.Context, id string, which api.Selector,
) (*definition.State, *definition.Version, error) {
	if err := s.require(api.RoleUser, "read definitions"); err != nil {
		return nil, nil, err
	}
	found, err := s.engine.definitions.read(ctx, s, id)
	if err != nil {
		return nil, nil, err
	}
	version, err := found.state.Select(which)
	return found.state, version, err
}

func (s *Session) findVersion(ctx context.Context, versionID string) (*definition.State, *definition.Version, error) {
	if err := s.require(api.RoleUser, "read definitions"); err != nil {
		return nil, nil, err
	}
	found, err := s.engine.definitions.read(ctx, s, definition.DefinitionOf(versionID))
	if err != nil {
		return nil, nil, err
	}
	version, err := found.state.Identified(versionID)
	return found.state, version, err
}

// presentVersion gives a version with a model of the caller's own. A draft's problems include its references as
// they are now.
func (s *Session) presentVersion(
	ctx context.Context, state *definition.State, version *definition.Version,
) (api.Version, error) {
	shown := state.Present(version)
	stored, err := s.engine.compiled(ctx, s.tenant, version.Model)
	if err != nil {
		return shown, err
	}
	if err := json.Unmarshal(stored.json, &shown.Model); err != nil {
		return shown, err
	}
	file, err := s.notes(ctx, version.Notes)
	problems := slices.Concat(file.Problems, placed(stored.problems(), file.Places))
	if err == nil && version.Draft {
		problems, err = s.problems(ctx, stored.graph.Model, file)
	}
	shown.Problems = append([]model.Problem{}, problems...)
	return shown, err
}

// Definition reads one version of a definition.
func (s *Session) Definition(ctx context.Context, id string, which api.Selector) (api.Version, error) {
	state, version, err := s.selectVersion(ctx, id, which)
	if err != nil {
		return api.Version{}, err
	}
	return s.presentVersion(ctx, state, version)
}

// Version reads a version by its own id.
func (s *Session) Version(ctx context.Context, versionID string) (api.Version, error) {
	state, version, err := s.findVersion(ctx, versionID)
	if err != nil {
		return api.Version{}, err
	}
	return s.presentVersion(ctx, state, version)
}

// Versions lists a definition's versions, newest first.
func (s *Session) Versions(ctx context.Context, id string, paging api.Paging) (api.Page[api.Version], error) {
	page := api.Page[api.Version]{Items: []api.Version{}}
	state, _, err := s.selectVersion(ctx, id, api.Latest)
	if err != nil {
		return page, err
	}
	from, limit, err := numberedPage(paging)
	for _, version := range slices.Backward(state.Versions) {
		if err != nil || from != 0 && version.Number > from {
			continue
		} else if len(page.Items) == limit {
			page.Next = strconv.Itoa(version.Number)
			break
		}
		page.Items = append(page.Items, state.Present(version))
	}
	return page, err
}

// numberedPage reads the paging of a list whose cursor is a number.
func numberedPage(paging api.Paging) (from, limit int, err error) {
	if paging.Cursor != "" {
		from, err = strconv.Atoi(paging.Cursor)
		if err != nil || from < 0 {
			return 0, 0, projections.BadCursor()
		}
	}
	limit, err = projections.Limit(paging)
	return from, limit, err
}

// Source is a version's file as uploaded, or its model if it had none.
func (s *Session) Source(ctx context.Context, id string, which api.Selector) (api.File, error) {
	_, version, err := s.selectVersion(ctx, id, which)
	if err != nil {
		return api.File{}, err
	}
	if version.Source != "" {
		source, err := s.engine.content(ctx, s.tenant, version.Source)
		return api.File{Source: source, Format: version.Format}, err
	}
	stored, err := s.engine.compiled(ctx, s.tenant, version.Model)
	if err != nil {
		return api.File{}, err
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, stored.json, "", "  ")
	return api.File{Source: indented.Bytes(), Format: "json"}, err
}

// Diagram draws a version, with its problems marked if it is a draft.
func (s *Session) Diagram(ctx context.Context, id string, which api.Selector) ([]byte, error) {
	shown, err := s.Definition(ctx, id, which)
	if err != nil {
		return nil, err
	}
	if !shown.IsDraft {
		shown.Problems = nil
	}
	return s.engine.Draw(shown.Model, instance.Path{}, shown.Problems), nil
}

// Diff compares two versions.
func (s *Session) Diff(ctx context.Context, id string, from, to api.Selector) (api.Diff, error) {
	state, newer, err := s.selectVersion(ctx, id, to)
	if err != nil {
		return api.Diff{}, err
	}
	older := state.Versions[max(0, slices.Index(state.Versions, newer)-1)]
	if from != "" {
		older, err = state.Select(from)
		if err != nil {
			return api.Diff{}, err
		}
	}
	before, err := s.engine.graph(ctx, s.tenant, older.Model)
	if err != nil {
		return api.Diff{}, err
	}
	after, err := s.engine.graph(ctx, s.tenant, newer.Model)
	if err != nil {
		return api.Diff{}, err
	}
	return api.Diff{From: older.Number, To: newer.Number, Changes: definition.Diff(before.Model, after.Model)}, nil
}

// Definitions lists one version of each definition.
func (s *Session) Definitions(ctx context.Context, query api.DefinitionQuery) (api.Page[api.Version], error) {
	if err := s.require(api.RoleUser, "read definitions"); err != nil {
		return api.Page[api.Version]{}, err
	}
	return s.views().Definitions(ctx, query)
}

// Startable lists the published versions that the caller may start now.
func (s *Session) Startable(ctx context.Context, paging api.Paging) (api.Page[api.Version], error) {
	if err := s.require(api.RoleUser, "start requests"); err != nil {
		return api.Page[api.Version]{}, err
	}
	return s.views().Startable(ctx, paging, func(id string, content events.ContentID) (bool, error) {
		g, err := s.engine.graph(ctx, s.tenant, content)
		if err == nil {
			err = s.admitStart(ctx, g, &instance.Create{Origin: events.Origin{DefinitionID: id, Starter: s.caller.ID}})
		}
		return err == nil, except(err, api.Forbidden, api.NotStartable)
	})
}

// Consumers lists the definitions whose latest version calls this one.
func (s *Session) Consumers(ctx context.Context, id string, paging api.Paging) (api.Page[api.Consumer], error) {
	if _, _, err := s.selectVersion(ctx, id, api.Latest); err != nil {
		return api.Page[api.Consumer]{}, err
	}
	return s.views().Consumers(ctx, id, paging)
}

// Activities lists the registry.
func (s *Session) Activities(ctx context.Context, paging api.Paging) (api.Page[api.Activity], error) {
	if err := s.require(api.RoleUser, "read definitions"); err != nil {
		return api.Page[api.Activity]{}, err
	}
	return s.views().Activities(ctx, paging)
}
