package audit

import (
	"context"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// InstanceHistory lists an instance's events.
func (h Handler) InstanceHistory(ctx context.Context, id string, part api.Paging) (api.Page[api.Event], error) {
	if !h.Caller.ReadsAll() {
		if _, err := h.Gate.Read(ctx, id); err != nil {
			return api.Page[api.Event]{}, err
		}
	}
	return h.history(ctx, events.KindInstance, id, part)
}

// DefinitionHistory lists a definition's events.
func (h Handler) DefinitionHistory(ctx context.Context, id string, part api.Paging) (api.Page[api.Event], error) {
	if err := h.Caller.Require(api.RoleUser, "read definitions"); err != nil {
		return api.Page[api.Event]{}, err
	}
	if !h.Caller.ReadsAll() {
		if _, err := h.latestVersion(ctx, id); err != nil {
			return api.Page[api.Event]{}, err
		}
	}
	return h.history(ctx, events.KindDefinition, id, part)
}

func (h Handler) latestVersion(ctx context.Context, id string) (*definition.Version, error) {
	state, err := h.Store.Definitions.State(ctx, h.Caller, id)
	if err != nil {
		return nil, err
	}
	return state.Select(api.Latest)
}

func (h Handler) history(
	ctx context.Context, kind events.Kind, id string, part api.Paging,
) (api.Page[api.Event], error) {
	var page api.Page[api.Event]
	from, limit, err := paging.Numbered(part)
	if err != nil {
		return page, err
	}
	notFound := api.NotFound.Errorf("there is no %s %q", kind, id)
	if values.CheckID("", id) != nil {
		return page, notFound
	}
	found, err := h.Store.ReadStream(ctx, kind.Stream(h.Caller.Tenant, id), from, limit+1)
	if err != nil {
		return page, err
	}
	if len(found) == 0 && from == 0 {
		return page, notFound
	}
	if len(found) > limit {
		found, page.Next = found[:limit], strconv.Itoa(from+limit)
	}
	page.Items, err = h.Gate.Events(ctx, found)
	return page, err
}
