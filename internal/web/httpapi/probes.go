package httpapi

import (
	"fmt"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func serverRoutes() []*route {
	routes := tagged("Server",
		command("GET /healthz", "isAlive", "Answer as long as the process runs", isAlive).needsNoToken(),
		command("GET /readyz", "isReady", "Answer 503 while the log or the views are unreachable or far behind",
			isReady).needsNoToken(),
		command("GET /openapi.json", "getOpenAPI", "Describe this API", getOpenAPI).needsNoToken().gives(wire.JSON),
		command("GET /metrics", "getMetrics", "Give metrics as Prometheus text", getMetrics).gives("text/plain"),
	)
	for _, r := range routes {
		r.probe = true
	}
	return routes
}

type condition struct {
	Status string `json:"status"`
}

func isAlive(*call, wire.None) (condition, error) { return condition{Status: "alive"}, nil }

func isReady(c *call, _ wire.None) (condition, error) {
	if err := c.server.gate.Ready(c.ctx); err != nil {
		if api.CodeOf(err) == api.Unavailable {
			return condition{}, err
		}
		// Anyone may ask, so a store's own words go only to the log.
		return condition{}, fmt.Errorf("%w: %w",
			api.Unavailable.Errorf("the server is not ready; /v1/health has the cause"), err)
	}
	return condition{Status: "ready"}, nil
}

func getOpenAPI(c *call, _ wire.None) (written, error) {
	document, err := c.server.openAPI()
	if err == nil {
		c.send(c.route.status, jsonType, document)
	}
	return written{}, err
}

func getMetrics(c *call, _ wire.None) (written, error) {
	switch {
	case !c.session.IsRoot():
		return written{}, api.Forbidden.Errorf("metrics cover all tenants; use the root token")
	case c.server.Metrics == nil:
		return written{}, api.NotFound.Errorf("this server keeps no metrics")
	}
	c.server.Metrics.ServeHTTP(c.stream(), c.request)
	return written{}, nil
}
