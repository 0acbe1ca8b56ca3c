package httpapi

import (
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func connectionRoutes() []*route {
	const one = "/v1/connections/{id}"
	return tagged("Connections",
		command("PUT "+one, "putConnection", "Create or replace a connection", putConnection).reads("If-Match"),
		command("GET "+one, "getConnection", "Read a connection, without its secrets", getConnection),
		removal("DELETE "+one, "deleteConnection", "Delete a connection", api.Service.DeleteConnection),
		list("GET /v1/connections", "listConnections", "List the connections", api.Service.Connections),
		withID("POST "+one+"/test", "testConnection", "Send a GET to a connection's URL", api.Service.TestConnection),
		listWithID("GET "+one+"/calls", "listConnectionCalls", "List its recent calls", api.Service.ConnectionCalls),
	)
}

// connectionChange lets a connection that was read be changed and sent back. The id in the URL wins, and only If-Match
// sets a condition.
type connectionChange struct {
	ID   string `json:"id,omitempty"`
	ETag string `json:"etag,omitempty"`
	api.PutConnection
}

func putConnection(c *call, change connectionChange) (api.Connection, error) {
	change.IfMatch = c.ifMatch()
	saved, err := c.session.PutConnection(c.ctx, c.id(), change.PutConnection)
	if err != nil {
		return api.Connection{}, err
	}
	c.setETag(saved.ETag)
	return saved, nil
}

func getConnection(c *call, _ wire.None) (api.Connection, error) {
	found, err := c.session.Connection(c.ctx, c.id())
	if err != nil {
		return api.Connection{}, err
	}
	c.setETag(found.ETag)
	return found, nil
}
