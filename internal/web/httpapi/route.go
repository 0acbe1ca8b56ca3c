package httpapi

import (
	"context"
	"net/http"
	"reflect"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// route is one row of the table.
type route struct {
	method, path string
	// operation names the route in OpenAPI, metrics and logs.
	operation string
	summary   string
	tag       string
	// status is that of a success.
	status int
	// open routes need no token.
	open bool
	// probe routes are answered however many requests are in the engine.
	probe bool
	// headers are those that it reads, besides the caller's credentials.
	headers []string

	// bulkBytes, if set, replaces the limit on the body. Such bodies take turns behind the gate, and not with the others.
	bulkBytes int64

	query, body, result reflect.Type
	// media is the type of an answer that is not JSON.
	media string

	serve func(*call) error
}

// upload is a body that is a file, taken as it is.
type upload []byte

// written is the result of a route that writes its own answer.
type written struct{}

// endpoint makes a route from a function of a query and a body. Its types are
// what the request is decoded into, and what /openapi.json says.
func endpoint[Q, B, R any](pattern, operation, summary string, serve func(*call, Q, B) (R, error)) *route {
	method, path, _ := strings.Cut(pattern, " ")
	r := &route{
		method: method, path: path, operation: operation, summary: summary, status: http.StatusOK,
		query: reflect.TypeFor[Q](), body: reflect.TypeFor[B](), result: reflect.TypeFor[R](),
	}
	writesItself := r.result == reflect.TypeFor[written]()
	r.serve = func(c *call) (err error) {
		var query Q
		if raw := c.request.URL.RawQuery; raw != "" && !r.probe {
			query, err = wire.DecodeQuery[Q](raw)
			if err != nil {
				return err
			}
		}
		body, err := decodeBody[B](c.body)
		if err != nil {
			return err
		}
		result, err := serve(c, query, body)
		if err != nil || writesItself {
			return err
		}
		return answer(c, &result)
	}
	return r
}

// query is a route that takes no body.
func query[Q, R any](pattern, operation, summary string, serve func(*call, Q) (R, error)) *route {
	return endpoint(pattern, operation, summary, func(c *call, query Q, _ wire.None) (R, error) { return serve(c, query) })
}

// command is a route that takes no query.
func command[B, R any](pattern, operation, summary string, serve func(*call, B) (R, error)) *route {
	return endpoint(pattern, operation, summary, func(c *call, _ wire.None, body B) (R, error) { return serve(c, body) })
}

// The shapes below take a method of api.Service as it is.

func plain[R any](pattern, operation, summary string, method func(api.Service, context.Context) (R, error)) *route {
	return command(pattern, operation, summary, func(c *call, _ wire.None) (R, error) { return method(c.session, c.ctx) })
}

func withID[R any](
	pattern, operation, summary string, method func(api.Service, context.Context, string) (R, error),
) *route {
	return command(pattern, operation, summary,
		func(c *call, _ wire.None) (R, error) { return method(c.session, c.ctx, c.id()) })
}

func withBody[B, R any](
	pattern, operation, summary string, method func(api.Service, context.Context, B) (R, error),
) *route {
	return command(pattern, operation, summary, func(c *call, body B) (R, error) { return method(c.session, c.ctx, body) })
}

func withIDAndBody[B, R any](
	pattern, operation, summary string, method func(api.Service, context.Context, string, B) (R, error),
) *route {
	return command(pattern, operation, summary,
		func(c *call, body B) (R, error) { return method(c.session, c.ctx, c.id(), body) })
}

func removal(pattern, operation, summary string, method func(api.Service, context.Context, string) error) *route {
	return command(pattern, operation, summary, func(c *call, none wire.None) (wire.None, error) {
		return none, method(c.session, c.ctx, c.id())
	})
}

func list[Q, T any](
	pattern, operation, summary string, method func(api.Service, context.Context, Q) (api.Page[T], error),
) *route {
	return query(pattern, operation, summary, func(c *call, query Q) (api.Page[T], error) {
		page, err := method(c.session, c.ctx, query)
		page.Items = orEmpty(page.Items)
		return page, err
	})
}

func listWithID[T any](
	pattern, operation, summary string,
	method func(api.Service, context.Context, string, api.Paging) (api.Page[T], error),
) *route {
	return query(pattern, operation, summary, func(c *call, paging api.Paging) (api.Page[T], error) {
		page, err := method(c.session, c.ctx, c.id(), paging)
		page.Items = orEmpty(page.Items)
		return page, err
	})
}

func (r *route) creates() *route               { r.status = http.StatusCreated; return r }
func (r *route) needsNoToken() *route          { r.open = true; return r }
func (r *route) gives(media string) *route     { r.media = media; return r }
func (r *route) reads(header ...string) *route { r.headers = header; return r }
func (r *route) repeatable() *route            { return r.reads(wire.IdempotencyKey) }

func tagged(tag string, routes ...*route) []*route {
	for _, r := range routes {
		r.tag = tag
	}
	return routes
}

// pageOf makes a whole list into the one page of an answer.
func pageOf[T any](all []T) api.Page[T] { return api.Page[T]{Items: orEmpty(all)} }

// orEmpty keeps a list from being written as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
