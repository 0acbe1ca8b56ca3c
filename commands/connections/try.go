package connections

import (
	"context"
	"net/http"
	"time"

	"github.com/flowledger/flowledger/aggregates/connection"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
)

// TestConnection sends a GET to a connection's URL. It records nothing, and gives nothing of the body.
func (h Handler) TestConnection(ctx context.Context, id string) (api.ConnectionCall, error) {
	if err := h.Caller.Require(api.RoleAdmin, "test connections"); err != nil {
		return api.ConnectionCall{}, err
	}
	found, err := h.Store.Connections.State(ctx, h.Caller, id)
	if err != nil {
		return api.ConnectionCall{}, err
	}
	if found.Saved == nil {
		return api.ConnectionCall{}, connection.NotFound(id)
	}
	response := h.send(ctx, found, instance.Request{Method: http.MethodGet, Timeout: 10 * time.Second}, "")
	return api.ConnectionCall{
		At: h.Store.Now(), Method: http.MethodGet, Status: response.Status, Error: response.Failure,
		Millis: int(response.Took.Milliseconds()),
	}, nil
}
