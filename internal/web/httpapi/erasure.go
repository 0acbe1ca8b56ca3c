package httpapi

import (
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func erasureRoutes() []*route {
	const hold, retention = "/v1/instances/{id}/hold", "/v1/definitions/{id}/retention"
	return tagged("Erasure",
		withIDAndBody("POST /v1/instances/{id}/erase", "eraseInstance", "Destroy what an ended instance said",
			api.Service.EraseInstance),
		withIDAndBody("POST /v1/users/{id}/erase", "eraseUser", "Destroy what describes a disabled person",
			api.Service.EraseUser),
		withIDAndBody("POST "+hold, "placeHold", "Keep an instance from being erased", api.Service.PlaceHold),
		command("DELETE "+hold, "liftHold", "Lift a legal hold", liftHold),
		list("GET /v1/holds", "listHolds", "List the legal holds", api.Service.Holds),
		endpoint("PUT "+retention, "setRetention", "Say how long ended instances are kept", setRetention),
		withID("GET "+retention, "getRetention", "Read how long ended instances are kept", api.Service.Retention),
		command("GET /v1/users/{id}/data", "getUserData", "Download what is held about a person", getUserData).
			gives(wire.JSON),
	)
}

// lifting lets a caller send the body of placing a hold again.
type lifting struct {
	Reason string `json:"reason,omitempty"`
}

func liftHold(c *call, _ lifting) (wire.None, error) {
	return wire.None{}, c.session.LiftHold(c.ctx, c.id())
}

func setRetention(c *call, query wire.DryRunQuery, set api.SetRetention) (api.Retention, error) {
	set.DryRun = query.DryRun
	return c.session.SetRetention(c.ctx, c.id(), set)
}

func getUserData(c *call, _ wire.None) (written, error) {
	c.setHeaders([]string{wire.JSON})
	c.saveAs(c.id() + ".json")
	return written{}, c.session.UserData(c.ctx, c.id(), c.stream())
}
