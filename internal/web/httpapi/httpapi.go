// Package httpapi serves api.Service over HTTP. It only translates: rules and
// rights lie behind the gate. One table of typed routes drives both the
// serving and /openapi.json.
package httpapi

import (
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/gate"
)

// Options are all optional.
type Options struct {
	// Logger gets failures, and at the debug level a line for each request.
	Logger *slog.Logger
	// Metrics is served at /metrics, to the root token.
	Metrics http.Handler
	// Observe hears of each request once it is answered. The code is empty for a success.
	Observe func(operation string, code api.Code, took time.Duration)
	// Fallback serves every path that is not the API's. The context of a GET
	// ends when the server shuts down, and a stream must write twice a minute.
	Fallback http.Handler
	// Version is the product's, for /openapi.json.
	Version string
}

type server struct {
	Options
	gate      gate.Gate
	capacity  *capacity
	shutdowns shutdowns
	openAPI   func() ([]byte, error)
}

// New gives the handler of the whole API. Long-polls and streams end when the
// http.Server that runs it is shut down.
func New(g gate.Gate, options Options) http.Handler {
	return newHandler(g, options, defaultLimits)
}

func newHandler(g gate.Gate, options Options, limits limits) http.Handler {
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	s := &server{Options: options, gate: g, capacity: newCapacity(limits)}
	table := routes()
	s.openAPI = sync.OnceValues(func() ([]byte, error) { return describe(table, options.Version) })

	mux := http.NewServeMux()
	methods := map[string][]string{}
	for _, r := range table {
		mux.Handle(r.method+" "+r.path, s.handler(r))
		methods[r.path] = append(methods[r.path], r.method)
	}
	for path, allowed := range methods {
		mux.Handle(path, s.handler(wrongMethod(allowed)))
	}
	unknown := s.handler(unknownRoute())
	mux.Handle("/v1", unknown)
	mux.Handle("/v1/", unknown)
	if options.Fallback == nil {
		mux.Handle("/", unknown)
	} else {
		mux.Handle("/", s.handler(fallback(options.Fallback)))
	}
	return mux
}

func routes() []*route {
	return slices.Concat(
		definitionRoutes(),
		packageRoutes(),
		instanceRoutes(),
		workItemRoutes(),
		listRoutes(),
		formRoutes(),
		connectionRoutes(),
		mailRoutes(),
		jobRoutes(),
		peopleRoutes(),
		organisationRoutes(),
		auditRoutes(),
		parkedRoutes(), erasureRoutes(),
		webhookRoutes(),
		fileRoutes(),
		serverRoutes(),
	)
}

func unknownRoute() *route {
	return &route{operation: "unknownRoute", open: true, serve: func(c *call) error {
		return api.NotFound.Errorf("there is no route %s %.200q; /openapi.json lists the routes", c.request.Method,
			c.request.URL.Path)
	}}
}

func wrongMethod(allowed []string) *route {
	allow := strings.Join(allowed, ", ")
	return &route{operation: "wrongMethod", open: true, serve: func(c *call) error {
		c.writer.Header().Set("Allow", allow)
		return methodNotAllowed.Errorf("%.200q does not take %s; use %s", c.request.URL.Path, c.request.Method, allow)
	}}
}

// fallback gives the pages the same protection from slow and many clients as the API.
func fallback(pages http.Handler) *route {
	return &route{operation: "page", open: true, probe: true, serve: func(c *call) error {
		if err := c.takeSlot(&c.server.capacity.pages); err != nil {
			return err
		}
		if c.request.Method == http.MethodGet {
			defer c.endOnShutdown()()
		}
		pages.ServeHTTP(c.stream(), c.request.WithContext(c.ctx))
		return nil
	}}
}
