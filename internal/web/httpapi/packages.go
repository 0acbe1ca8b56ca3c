package httpapi

import (
	"encoding/json"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func packageRoutes() []*route {
	return tagged("Packages",
		command("PUT /v1/packages/{id}", "putPackage", "Create or replace a package", putPackage).reads("If-Match"),
		removal("DELETE /v1/packages/{id}", "deletePackage", "Delete a package", api.Service.DeletePackage),
		command("GET /v1/packages/{id}", "getPackage", "Read a package", getPackage),
		list("GET /v1/packages", "listPackages", "List the packages", api.Service.Packages),
		listWithID("GET /v1/packages/{id}/consumers", "listPackageConsumers", "List the definitions that belong to it",
			api.Service.PackageConsumers),
	)
}

// writtenPackage keeps the participants as they were sent, with the keys that a rule drops.
type writtenPackage struct {
	api.Package
	Participants map[string]json.RawMessage `json:"participants"`
}

func putPackage(c *call, pkg api.Package) (api.Package, error) {
	sent, err := decodeBody[writtenPackage](c.body)
	if err != nil {
		return api.Package{}, err
	}
	if err := native.CheckParticipantKeys(sent.Participants); err != nil {
		return api.Package{}, err
	}
	pkg.ID, pkg.IfMatch = c.id(), c.ifMatch()
	saved, err := c.session.PutPackage(c.ctx, pkg)
	if err != nil {
		return api.Package{}, err
	}
	c.setETag(saved.ETag)
	return saved, nil
}

func getPackage(c *call, _ wire.None) (api.Package, error) {
	pkg, err := c.session.Package(c.ctx, c.id())
	if err != nil {
		return api.Package{}, err
	}
	c.setETag(pkg.ETag)
	return pkg, nil
}
