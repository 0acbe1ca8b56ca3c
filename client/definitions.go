package client

import (
	"context"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// SaveDraft implements [api.Service].
func (c *Client) SaveDraft(ctx context.Context, draft api.SaveDraft) ([]api.Version, error) {
	r := at("/v1/definitions")
	if draft.DefinitionID != "" {
		r = at("/v1/definitions/%s/draft", draft.DefinitionID)
	}
	query := wire.SaveQuery{FormatQuery: wire.QueryOf(draft.File), Publish: draft.Publish}
	r = withFile(withQuery(r, query), draft.Source)
	if draft.IfMatch != "" {
		r.header.Set("If-Match", strconv.Quote(draft.IfMatch))
	}
	if draft.DefinitionID == "" {
		saved, err := get[api.Page[api.Version]](ctx, c, r)
		return saved.Items, err
	}
	saved, err := get[api.Version](ctx, c, r)
	if err != nil {
		return nil, err
	}
	return []api.Version{saved}, nil
}

// Validate implements [api.Service].
func (c *Client) Validate(ctx context.Context, file api.File) (api.Validation, error) {
	return get[api.Validation](ctx, c,
		withFile(withQuery(at("/v1/validate"), wire.QueryOf(file)), file.Source))
}

// Publish implements [api.Service].
func (c *Client) Publish(ctx context.Context, definitionID string) (api.Version, error) {
	return act[api.Version](ctx, c, at("/v1/definitions/%s/publish", definitionID))
}

// Retract implements [api.Service].
func (c *Client) Retract(ctx context.Context, definitionID string) (api.Version, error) {
	return act[api.Version](ctx, c, at("/v1/definitions/%s/retract", definitionID))
}

// Revert implements [api.Service].
func (c *Client) Revert(ctx context.Context, definitionID string, version int) (api.Version, error) {
	return post[api.Version](ctx, c, at("/v1/definitions/%s/revert", definitionID), wire.Revert{Version: version})
}

// SuspendDefinition implements [api.Service].
func (c *Client) SuspendDefinition(ctx context.Context, definitionID string) (api.Version, error) {
	return act[api.Version](ctx, c, at("/v1/definitions/%s/suspend", definitionID))
}

// ActivateDefinition implements [api.Service].
func (c *Client) ActivateDefinition(ctx context.Context, definitionID string) (api.Version, error) {
	return act[api.Version](ctx, c, at("/v1/definitions/%s/activate", definitionID))
}

// DeleteDefinition implements [api.Service].
func (c *Client) DeleteDefinition(ctx context.Context, target api.DeleteDefinition) error {
	r := at("/v1/definitions/%s", target.DefinitionID)
	if target.Version != 0 {
		r = at("/v1/definitions/%s/versions/%s", target.DefinitionID, strconv.Itoa(target.Version))
	}
	return c.remove(ctx, withQuery(r, wire.ForceQuery{Force: target.Force}))
}

// BulkDefinitions implements [api.Service].
func (c *Client) BulkDefinitions(
	ctx context.Context, action api.BulkAction, targets api.BulkDefinitions,
) ([]api.BulkResult, error) {
	return postForList[api.BulkResult](ctx, c, at("/v1/bulk/definitions/%s", string(action)), targets)
}

// Definition implements [api.Service].
func (c *Client) Definition(ctx context.Context, definitionID string, which api.Selector) (api.Version, error) {
	return get[api.Version](ctx, c, withQuery(at("/v1/definitions/%s", definitionID), wire.VersionQuery{Version: which}))
}

// Version implements [api.Service].
func (c *Client) Version(ctx context.Context, versionID string) (api.Version, error) {
	return get[api.Version](ctx, c, at("/v1/versions/%s", versionID))
}

// Definitions implements [api.Service].
func (c *Client) Definitions(ctx context.Context, query api.DefinitionQuery) (api.Page[api.Version], error) {
	return list[api.Version](ctx, c, at("/v1/definitions"), query)
}

// Versions implements [api.Service].
func (c *Client) Versions(ctx context.Context, definitionID string, paging api.Paging) (api.Page[api.Version], error) {
	return list[api.Version](ctx, c, at("/v1/definitions/%s/versions", definitionID), paging)
}

// Startable implements [api.Service].
func (c *Client) Startable(ctx context.Context, paging api.Paging) (api.Page[api.Version], error) {
	return list[api.Version](ctx, c, at("/v1/startable"), paging)
}

// Source implements [api.Service].
func (c *Client) Source(ctx context.Context, definitionID string, which api.Selector) (api.File, error) {
	source, header, err := c.fetch(ctx,
		withQuery(at("/v1/definitions/%s/source", definitionID), wire.VersionQuery{Version: which}))
	return api.File{Source: source, Format: header.Get(wire.Format)}, err
}

// Diagram implements [api.Service].
func (c *Client) Diagram(ctx context.Context, definitionID string, which api.Selector) ([]byte, error) {
	svg, _, err := c.fetch(ctx,
		withQuery(at("/v1/definitions/%s/diagram.svg", definitionID), wire.VersionQuery{Version: which}))
	return svg, err
}

// BPMN implements [api.Service].
func (c *Client) BPMN(ctx context.Context, definitionID string, which api.Selector) (api.BPMN, error) {
	return get[api.BPMN](ctx, c, withQuery(at("/v1/definitions/%s/bpmn", definitionID), wire.VersionQuery{Version: which}))
}

// Diff implements [api.Service].
func (c *Client) Diff(ctx context.Context, definitionID string, from, to api.Selector) (api.Diff, error) {
	return get[api.Diff](ctx, c,
		withQuery(at("/v1/definitions/%s/diff", definitionID), wire.DiffQuery{From: from, To: to}))
}

// Consumers implements [api.Service].
func (c *Client) Consumers(
	ctx context.Context, definitionID string, paging api.Paging,
) (api.Page[api.Consumer], error) {
	return list[api.Consumer](ctx, c, at("/v1/definitions/%s/consumers", definitionID), paging)
}

// AllConsumers implements [api.Service].
func (c *Client) AllConsumers(
	ctx context.Context, definitionID string, paging api.Paging,
) (api.Page[api.Consumer], error) {
	query := wire.ConsumerQuery{Paging: paging, LateBound: true}
	return list[api.Consumer](ctx, c, at("/v1/definitions/%s/consumers", definitionID), query)
}

// Activities implements [api.Service].
func (c *Client) Activities(ctx context.Context, paging api.Paging) (api.Page[api.Activity], error) {
	return list[api.Activity](ctx, c, at("/v1/activities"), paging)
}
