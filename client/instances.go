package client

import (
	"context"
	"net/http"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
	"github.com/flowledger/flowledger/model"
)

// StartInstance implements [api.Service].
func (c *Client) StartInstance(ctx context.Context, start api.StartInstance) (api.Instance, error) {
	return post[api.Instance](ctx, c, at("/v1/instances"), start)
}

// StartPending implements [api.Service].
func (c *Client) StartPending(ctx context.Context, id string, choices api.Choices) (api.Instance, error) {
	return post[api.Instance](ctx, c, at("/v1/instances/%s/start", id), wire.StartPending{Choices: choices})
}

// CancelInstance implements [api.Service].
func (c *Client) CancelInstance(ctx context.Context, id, comment string) (api.Instance, error) {
	return post[api.Instance](ctx, c, at("/v1/instances/%s/cancel", id), wire.Cancel{Comment: comment})
}

// SuspendInstance implements [api.Service].
func (c *Client) SuspendInstance(ctx context.Context, id string) (api.Instance, error) {
	return act[api.Instance](ctx, c, at("/v1/instances/%s/suspend", id))
}

// ResumeInstance implements [api.Service].
func (c *Client) ResumeInstance(ctx context.Context, id string) (api.Instance, error) {
	return act[api.Instance](ctx, c, at("/v1/instances/%s/resume", id))
}

// RetryInstance implements [api.Service].
func (c *Client) RetryInstance(ctx context.Context, id string) (api.Instance, error) {
	return act[api.Instance](ctx, c, at("/v1/instances/%s/retry", id))
}

// SkipUndo implements [api.Service].
func (c *Client) SkipUndo(ctx context.Context, id string) (api.Instance, error) {
	return act[api.Instance](ctx, c, at("/v1/instances/%s/skip-undo", id))
}

// RemindInstance implements [api.Service].
func (c *Client) RemindInstance(ctx context.Context, id string) (api.Instance, error) {
	return act[api.Instance](ctx, c, at("/v1/instances/%s/remind", id))
}

// SetVariables implements [api.Service].
func (c *Client) SetVariables(ctx context.Context, id string, variables model.Variables) (model.Variables, error) {
	return get[model.Variables](ctx, c, withJSON(at("/v1/instances/%s/variables", id), http.MethodPatch, variables))
}

// RemoveVariables implements [api.Service].
func (c *Client) RemoveVariables(ctx context.Context, id string, names []string) (model.Variables, error) {
	return post[model.Variables](ctx, c, at("/v1/instances/%s/variables/remove", id), wire.RemoveVariables{Names: names})
}

// MigrateInstance implements [api.Service].
func (c *Client) MigrateInstance(ctx context.Context, id string, migration api.Migration) (api.Instance, error) {
	return post[api.Instance](ctx, c, at("/v1/instances/%s/migrate", id), migration)
}

// MoveInstance implements [api.Service].
func (c *Client) MoveInstance(ctx context.Context, id string, move api.Move) (api.Instance, error) {
	return post[api.Instance](ctx, c, at("/v1/instances/%s/move", id), move)
}

// ImportInstance implements [api.Service].
func (c *Client) ImportInstance(ctx context.Context, instance api.ImportInstance) (api.Imported, error) {
	return post[api.Imported](ctx, c, at("/v1/imports"), instance)
}

// DeleteInstance implements [api.Service].
func (c *Client) DeleteInstance(ctx context.Context, id string) error {
	return c.remove(ctx, at("/v1/instances/%s", id))
}

// BulkInstances implements [api.Service].
func (c *Client) BulkInstances(ctx context.Context, action api.BulkAction, ids []string) ([]api.BulkResult, error) {
	return postForList[api.BulkResult](ctx, c, at("/v1/bulk/instances/%s", string(action)), wire.BulkInstances{IDs: ids})
}

// SendMessage implements [api.Service].
func (c *Client) SendMessage(ctx context.Context, message api.Message) (api.Delivery, error) {
	return post[api.Delivery](ctx, c, at("/v1/messages"), message)
}

// Instance implements [api.Service].
func (c *Client) Instance(ctx context.Context, id string) (api.Instance, error) {
	return get[api.Instance](ctx, c, at("/v1/instances/%s", id))
}

// InstanceAt implements [api.Service].
func (c *Client) InstanceAt(ctx context.Context, id string, moment api.Moment) (api.Instance, error) {
	return get[api.Instance](ctx, c, withQuery(at("/v1/instances/%s", id), moment))
}

// Instances implements [api.Service].
func (c *Client) Instances(ctx context.Context, query api.InstanceQuery) (api.Page[api.Instance], error) {
	return list[api.Instance](ctx, c, at("/v1/instances"), query)
}

// Trail implements [api.Service].
func (c *Client) Trail(ctx context.Context, id string, paging api.Paging) (api.Page[api.Visit], error) {
	return list[api.Visit](ctx, c, at("/v1/instances/%s/trail", id), paging)
}

// InstanceDiagram implements [api.Service].
func (c *Client) InstanceDiagram(ctx context.Context, id string, moment api.Moment) ([]byte, error) {
	svg, _, err := c.fetch(ctx, withQuery(at("/v1/instances/%s/diagram.svg", id), moment))
	return svg, err
}
