// Package scim serves SCIM 2.0 (RFC 7643 and 7644), by which an identity provider keeps users and groups up to date.
// It only translates: rules and rights lie behind the gate.
package scim

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
	"github.com/flowledger/flowledger/internal/web/proxies"
)

// Prefix is where the handler expects to be mounted.
const Prefix = "/scim/v2"

const (
	mediaType    = "application/scim+json"
	maxBodyBytes = 4 << 20
)

// Options are all needed.
type Options struct {
	// Logger gets failures.
	Logger *slog.Logger
	// Observe hears of each request once it is answered. The code is empty for a success.
	Observe func(operation string, code api.Code, took time.Duration)
}

// call is one request.
type call struct {
	ctx     context.Context
	writer  http.ResponseWriter
	request *http.Request
	session gate.Provisioner
	// base is the address that Prefix has for the client.
	base string
}

// routes has each path's handlers by method.
var routes = map[string]map[string]func(*call) error{
	"/Users":         {"GET": listOf(users), "POST": (*call).putUser},
	"/Users/.search": {"POST": listOf(users)},
	"/Users/{id}": {
		"GET": (*call).getUser, "PUT": (*call).putUser, "PATCH": (*call).patchUser, "DELETE": (*call).deleteUser,
	},
	"/Groups":         {"GET": listOf(groups), "POST": (*call).putGroup},
	"/Groups/.search": {"POST": listOf(groups)},
	"/Groups/{id}": {
		"GET": (*call).getGroup, "PUT": (*call).putGroup, "PATCH": (*call).patchGroup, "DELETE": (*call).deleteGroup,
	},
	"/.search":               {"POST": listOf(users, groups)},
	"/ServiceProviderConfig": {"GET": (*call).getConfig},
	"/ResourceTypes":         {"GET": (*call).getResourceTypes},
	"/ResourceTypes/{id}":    {"GET": (*call).getResourceTypes},
	"/Schemas":               {"GET": (*call).getSchemas},
	"/Schemas/{id}":          {"GET": (*call).getSchemas},
	"/":                      nil,
}

// New gives the handler of everything under Prefix.
func New(g gate.Provisioning, options Options) http.Handler {
	mux := http.NewServeMux()
	for path, methods := range routes {
		mux.HandleFunc(Prefix+path, func(w http.ResponseWriter, r *http.Request) {
			began := time.Now()
			c := &call{ctx: r.Context(), writer: w, request: r, base: proxies.Origin(r) + Prefix}
			err := c.serve(g, methods)
			if api.CodeOf(err) == api.Internal && c.ctx.Err() == nil {
				options.Logger.Error("a SCIM request failed", "path", r.URL.Path, "error", err)
			}
			if err != nil {
				c.refuse(err)
			}
			options.Observe("scim", api.CodeOf(err), time.Since(began))
		})
	}
	return mux
}

func (c *call) serve(g gate.Provisioning, methods map[string]func(*call) error) (err error) {
	scheme, token, _ := strings.Cut(c.request.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		token = ""
	}
	c.session, err = g.AdmitProvisioner(c.ctx, gate.Credentials{
		Token: strings.TrimSpace(token), Tenant: c.request.Header.Get(wire.Tenant), User: c.request.Header.Get(wire.User),
	})
	switch handle := methods[c.request.Method]; {
	case err != nil:
		return err
	case methods == nil:
		return api.NotFound.Errorf("there is nothing at %.200q; /ResourceTypes lists what there is", c.request.URL.Path)
	case handle == nil:
		allowed := strings.Join(slices.Sorted(maps.Keys(methods)), ", ")
		c.writer.Header().Set("Allow", allowed)
		return methodNotAllowed.Errorf("%.200q takes only %s", c.request.URL.Path, allowed)
	default:
		return handle(c)
	}
}

func (c *call) id() string { return c.request.PathValue("id") }

func (c *call) location(endpoint, id string) string {
	return c.base + "/" + endpoint + "/" + url.PathEscape(id)
}

// readBody decodes a JSON object. Like all names in SCIM, its keys match in any letter case.
func readBody[T any](c *call) (body T, err error) {
	data, err := io.ReadAll(http.MaxBytesReader(c.writer, c.request.Body, maxBodyBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return body, api.TooLarge.Errorf("the body is larger than %d MiB; send fewer members at once", maxBodyBytes>>20)
	}
	if err == nil {
		err = json.Unmarshal(data, &body)
	}
	if err != nil {
		return body, api.Malformed.Errorf("the body cannot be read: %.200v", err)
	}
	return body, nil
}

func send[T any](c *call, status int, body T) {
	header := c.writer.Header()
	header.Set("Content-Type", mediaType)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	c.writer.WriteHeader(status)
	_ = json.NewEncoder(c.writer).Encode(body) // A client that has gone is told nothing.
}
