package client

import (
	"context"
	"net/http"
	"strconv"

	"github.com/flowledger/flowledger/api"
)

// PutPackage implements [api.Service].
func (c *Client) PutPackage(ctx context.Context, pkg api.Package) (api.Package, error) {
	pkg.ETag, pkg.Problems = "", nil
	r := withJSON(at("/v1/packages/%s", pkg.ID), http.MethodPut, pkg)
	if pkg.IfMatch != "" {
		r.header.Set("If-Match", strconv.Quote(pkg.IfMatch))
	}
	return get[api.Package](ctx, c, r)
}

// DeletePackage implements [api.Service].
func (c *Client) DeletePackage(ctx context.Context, id string) error {
	return c.remove(ctx, at("/v1/packages/%s", id))
}

// Package implements [api.Service].
func (c *Client) Package(ctx context.Context, id string) (api.Package, error) {
	return get[api.Package](ctx, c, at("/v1/packages/%s", id))
}

// Packages implements [api.Service].
func (c *Client) Packages(ctx context.Context, paging api.Paging) (api.Page[api.Package], error) {
	return list[api.Package](ctx, c, at("/v1/packages"), paging)
}

// PackageConsumers implements [api.Service].
func (c *Client) PackageConsumers(ctx context.Context, id string, paging api.Paging) (api.Page[api.Consumer], error) {
	return list[api.Consumer](ctx, c, at("/v1/packages/%s/consumers", id), paging)
}
