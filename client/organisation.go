package client

import (
	"context"
	"net/http"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
	"github.com/flowledger/flowledger/model"
)

// Delegate implements [api.Service].
func (c *Client) Delegate(ctx context.Context, delegation api.NewDelegation) (api.Delegation, error) {
	return post[api.Delegation](ctx, c, at("/v1/delegations"), delegation)
}

// DeleteDelegation implements [api.Service].
func (c *Client) DeleteDelegation(ctx context.Context, id string) error {
	return c.remove(ctx, at("/v1/delegations/%s", id))
}

// Delegations implements [api.Service].
func (c *Client) Delegations(ctx context.Context, query api.DelegationQuery) (api.Page[api.Delegation], error) {
	return list[api.Delegation](ctx, c, at("/v1/delegations"), query)
}

// HandOver implements [api.Service].
func (c *Client) HandOver(ctx context.Context, user, to string) (api.HandedOver, error) {
	return post[api.HandedOver](ctx, c, at("/v1/users/%s/handover", user), wire.HandOver{To: to})
}

// PutCalendar implements [api.Service].
func (c *Client) PutCalendar(ctx context.Context, id string, calendar api.PutCalendar) (api.Calendar, error) {
	r := withJSON(at("/v1/calendars/%s", id), http.MethodPut, calendar)
	if calendar.IfMatch != "" {
		r.header.Set("If-Match", strconv.Quote(calendar.IfMatch))
	}
	return get[api.Calendar](ctx, c, r)
}

// DeleteCalendar implements [api.Service].
func (c *Client) DeleteCalendar(ctx context.Context, id string) error {
	return c.remove(ctx, at("/v1/calendars/%s", id))
}

// Calendar implements [api.Service].
func (c *Client) Calendar(ctx context.Context, id string) (api.Calendar, error) {
	return get[api.Calendar](ctx, c, at("/v1/calendars/%s", id))
}

// Calendars implements [api.Service].
func (c *Client) Calendars(ctx context.Context, paging api.Paging) (api.Page[api.Calendar], error) {
	return list[api.Calendar](ctx, c, at("/v1/calendars"), paging)
}

// PutDecisionTable implements [api.Service].
func (c *Client) PutDecisionTable(ctx context.Context, id string, file []byte) (api.DecisionTable, error) {
	r := withFile(at("/v1/decisions/%s", id), file)
	r.method = http.MethodPut
	return get[api.DecisionTable](ctx, c, r)
}

// DeleteDecisionTable implements [api.Service].
func (c *Client) DeleteDecisionTable(ctx context.Context, id string) error {
	return c.remove(ctx, at("/v1/decisions/%s", id))
}

// DecisionTable implements [api.Service].
func (c *Client) DecisionTable(ctx context.Context, id string) (api.DecisionTable, error) {
	return get[api.DecisionTable](ctx, c, at("/v1/decisions/%s", id))
}

// DecisionTables implements [api.Service].
func (c *Client) DecisionTables(ctx context.Context, paging api.Paging) (api.Page[api.DecisionTable], error) {
	return list[api.DecisionTable](ctx, c, at("/v1/decisions"), paging)
}

// TryDecisionTable implements [api.Service].
func (c *Client) TryDecisionTable(ctx context.Context, id string, given model.Variables) (api.Decision, error) {
	return post[api.Decision](ctx, c, at("/v1/decisions/%s/try", id), given)
}
