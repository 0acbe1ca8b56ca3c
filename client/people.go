package client

import (
	"context"
	"net/http"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// PutUser implements [api.Service].
func (c *Client) PutUser(ctx context.Context, id string, user api.PutUser) (api.User, error) {
	r := withJSON(at("/v1/users/%s", id), http.MethodPut, user)
	if user.IfMatch != "" {
		r.header.Set("If-Match", strconv.Quote(user.IfMatch))
	}
	return get[api.User](ctx, c, r)
}

// CreateToken implements [api.Service].
func (c *Client) CreateToken(ctx context.Context, request api.CreateToken) (api.Token, error) {
	return post[api.Token](ctx, c, at("/v1/tokens"), request)
}

// RevokeToken implements [api.Service].
func (c *Client) RevokeToken(ctx context.Context, id string) error {
	return c.remove(ctx, at("/v1/tokens/%s", id))
}

// Logout implements [api.Service].
func (c *Client) Logout(ctx context.Context) error {
	_, err := act[wire.None](ctx, c, at("/v1/logout"))
	return err
}

// Me implements [api.Service].
func (c *Client) Me(ctx context.Context) (api.User, error) {
	return get[api.User](ctx, c, at("/v1/me"))
}

// User implements [api.Service].
func (c *Client) User(ctx context.Context, id string) (api.User, error) {
	return get[api.User](ctx, c, at("/v1/users/%s", id))
}

// Users implements [api.Service].
func (c *Client) Users(ctx context.Context, query api.UserQuery) (api.Page[api.User], error) {
	return list[api.User](ctx, c, at("/v1/users"), query)
}

// Colleagues implements [api.Service].
func (c *Client) Colleagues(ctx context.Context, query api.UserQuery) (api.Page[api.Colleague], error) {
	return list[api.Colleague](ctx, c, at("/v1/colleagues"), query)
}

// Tokens implements [api.Service].
func (c *Client) Tokens(ctx context.Context, paging api.Paging) (api.Page[api.Token], error) {
	return list[api.Token](ctx, c, at("/v1/tokens"), paging)
}

// PatchUser implements [api.Service].
func (c *Client) PatchUser(ctx context.Context, id string, patch api.PatchUser) (api.User, error) {
	r := withJSON(at("/v1/users/%s", id), http.MethodPatch, patch)
	if patch.IfMatch != "" {
		r.header.Set("If-Match", strconv.Quote(patch.IfMatch))
	}
	return get[api.User](ctx, c, r)
}

// Groups implements [api.Service].
func (c *Client) Groups(ctx context.Context, paging api.Paging) (api.Page[api.Group], error) {
	return list[api.Group](ctx, c, at("/v1/groups"), paging)
}

// PutDepartment implements [api.Service].
func (c *Client) PutDepartment(ctx context.Context, id string, department api.PutDepartment) (api.Department, error) {
	return get[api.Department](ctx, c, withJSON(at("/v1/departments/%s", id), http.MethodPut, department))
}

// DeleteDepartment implements [api.Service].
func (c *Client) DeleteDepartment(ctx context.Context, id string) error {
	return c.remove(ctx, at("/v1/departments/%s", id))
}

// Department implements [api.Service].
func (c *Client) Department(ctx context.Context, id string) (api.Department, error) {
	return get[api.Department](ctx, c, at("/v1/departments/%s", id))
}

// Departments implements [api.Service].
func (c *Client) Departments(ctx context.Context, paging api.Paging) (api.Page[api.Department], error) {
	return list[api.Department](ctx, c, at("/v1/departments"), paging)
}

// PatchMe implements [api.Service].
func (c *Client) PatchMe(ctx context.Context, patch api.PatchMe) (api.User, error) {
	return get[api.User](ctx, c, withJSON(at("/v1/me"), http.MethodPatch, patch))
}

// ChangePassword implements [api.Service].
func (c *Client) ChangePassword(ctx context.Context, change api.PasswordChange) error {
	_, err := post[wire.None](ctx, c, at("/v1/me/password"), change)
	return err
}
