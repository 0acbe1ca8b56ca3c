package httpapi

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func definitionRoutes() []*route {
	return tagged("Definitions",
		endpoint("POST /v1/definitions/{id}/draft", "saveDraft", "Save a file as the latest version",
			saveDraft).reads("If-Match"),
		endpoint("POST /v1/definitions", "saveDefinitions", "Save every definition in a file, under its own id",
			saveDefinitions),
		endpoint("POST /v1/validate", "validate", "Check a file and store nothing", validate),
		command("POST /v1/definitions/{id}/publish", "publish", "Publish the latest version", publish),
		withID("POST /v1/definitions/{id}/retract", "retract", "Take the published version offline", api.Service.Retract),
		command("POST /v1/definitions/{id}/revert", "revert", "Add a copy of a version as the latest", revert),
		withID("POST /v1/definitions/{id}/suspend", "suspendDefinition", "Refuse new starts", api.Service.SuspendDefinition),
		withID("POST /v1/definitions/{id}/activate", "activateDefinition", "Allow starts again",
			api.Service.ActivateDefinition),
		query("DELETE /v1/definitions/{id}", "deleteDefinition", "Delete all versions, with their instances",
			deleteDefinition),
		query("DELETE /v1/definitions/{id}/versions/{n}", "deleteVersion", "Delete one version, with its instances",
			deleteVersion),
		endpoint("POST /v1/bulk/definitions/delete", "bulkDeleteDefinitions", "Delete definitions and versions",
			bulkDefinitions(api.BulkDelete)),
		endpoint("POST /v1/bulk/definitions/publish", "bulkPublishDefinitions", "Publish definitions",
			bulkDefinitions(api.BulkPublish)),
		endpoint("POST /v1/bulk/definitions/retract", "bulkRetractDefinitions", "Retract definitions",
			bulkDefinitions(api.BulkRetract)),
		query("GET /v1/definitions/{id}", "getDefinition", "Read one version of a definition", getDefinition),
		command("GET /v1/versions/{id}", "getVersion", "Read a version by its own id", getVersion),
		list("GET /v1/definitions", "listDefinitions", "List the definitions", api.Service.Definitions),
		listWithID("GET /v1/definitions/{id}/versions", "listVersions", "List a definition's versions, newest first",
			api.Service.Versions),
		query("GET /v1/definitions/{id}/source", "getSource", "Download a version's file as it was uploaded",
			getSource).gives(wire.Bytes),
		query("GET /v1/definitions/{id}/diagram.svg", "getDiagram", "Draw a version", getDiagram).gives(wire.SVG),
		query("GET /v1/definitions/{id}/bpmn", "getBPMN", "Write a version as BPMN 2.0", getBPMN),
		query("GET /v1/definitions/{id}/diff", "getDiff", "Compare two versions", getDiff),
		query("GET /v1/definitions/{id}/consumers", "listConsumers", "List the definitions that call this one",
			listConsumers),
		list("GET /v1/activities", "listActivities", "List the definitions that others may call", api.Service.Activities),
		list("GET /v1/startable", "listStartable", "List what the caller may start", api.Service.Startable),
	)
}

func saveDraft(c *call, query wire.SaveQuery, source upload) (api.Version, error) {
	saved, err := c.session.SaveDraft(c.ctx, api.SaveDraft{
		File:         query.File(source),
		DefinitionID: c.id(), Publish: query.Publish, IfMatch: c.ifMatch(),
	})
	if err != nil {
		return api.Version{}, err
	}
	c.setETag(saved[0].ETag)
	return saved[0], nil
}

// ifMatch is the ETag that the caller expects to replace.
func (c *call) ifMatch() string {
	etag := c.request.Header.Get("If-Match")
	// A proxy that compresses an answer weakens its ETag.
	return cmp.Or(strings.Trim(strings.TrimPrefix(etag, "W/"), `"`), etag)
}

func (c *call) setETag(etag string) { c.writer.Header().Set("ETag", `"`+etag+`"`) }

func saveDefinitions(c *call, query wire.SaveQuery, source upload) (api.Page[api.Version], error) {
	saved, err := c.session.SaveDraft(c.ctx, api.SaveDraft{
		File: query.File(source), Publish: query.Publish, IfMatch: c.ifMatch(),
	})
	return pageOf(saved), err
}

func validate(c *call, query wire.FormatQuery, source upload) (api.Validation, error) {
	verdict, err := c.session.Validate(c.ctx, query.File(source))
	verdict.Problems = orEmpty(verdict.Problems)
	return verdict, err
}

func publish(c *call, _ wire.None) (api.Version, error) {
	version, err := c.session.Publish(c.ctx, c.id())
	if err != nil {
		return api.Version{}, err
	}
	c.setETag(version.ETag)
	version.Affected = orEmpty(version.Affected)
	return version, nil
}

func revert(c *call, to wire.Revert) (api.Version, error) {
	version, err := c.session.Revert(c.ctx, c.id(), to.Version)
	if err != nil {
		return api.Version{}, err
	}
	c.setETag(version.ETag)
	return version, nil
}

func deleteDefinition(c *call, query wire.ForceQuery) (wire.None, error) {
	return wire.None{}, c.session.DeleteDefinition(c.ctx, api.DeleteDefinition{DefinitionID: c.id(), Force: query.Force})
}

func deleteVersion(c *call, query wire.ForceQuery) (wire.None, error) {
	number, err := strconv.Atoi(c.request.PathValue("n"))
	if err != nil || number < 1 {
		return wire.None{}, api.NotFound.Errorf("there is no version %.40q; versions are numbered from 1",
			c.request.PathValue("n"))
	}
	return wire.None{}, c.session.DeleteDefinition(c.ctx,
		api.DeleteDefinition{DefinitionID: c.id(), Version: number, Force: query.Force})
}

func bulkDefinitions(
	action api.BulkAction,
) func(*call, wire.ForceQuery, api.BulkDefinitions) (api.Page[api.BulkResult], error) {
	return func(c *call, query wire.ForceQuery, targets api.BulkDefinitions) (api.Page[api.BulkResult], error) {
		targets.Force = targets.Force || query.Force
		results, err := c.session.BulkDefinitions(c.ctx, action, targets)
		return pageOf(results), err
	}
}

func getDefinition(c *call, query wire.VersionQuery) (api.Version, error) {
	version, err := c.session.Definition(c.ctx, c.id(), query.Version)
	if err != nil {
		return api.Version{}, err
	}
	c.setETag(version.ETag)
	return version, nil
}

func getVersion(c *call, _ wire.None) (api.Version, error) {
	version, err := c.session.Version(c.ctx, c.id())
	if err != nil {
		return api.Version{}, err
	}
	c.setETag(version.ETag)
	return version, nil
}

func getSource(c *call, query wire.VersionQuery) (written, error) {
	file, err := c.session.Source(c.ctx, c.id(), query.Version)
	if err != nil {
		return written{}, err
	}
	c.saveAs(c.id() + "." + strings.Replace(file.Format, "elsa", "elsa.json", 1))
	c.writer.Header().Set(wire.Format, file.Format)
	return c.sendFile(wire.Bytes, file.Source)
}

func getDiagram(c *call, query wire.VersionQuery) (written, error) {
	svg, err := c.session.Diagram(c.ctx, c.id(), query.Version)
	if err != nil {
		return written{}, err
	}
	return c.sendFile(wire.SVG, svg)
}

func getBPMN(c *call, query wire.VersionQuery) (api.BPMN, error) {
	return c.session.BPMN(c.ctx, c.id(), query.Version)
}

func getDiff(c *call, query wire.DiffQuery) (api.Diff, error) {
	diff, err := c.session.Diff(c.ctx, c.id(), query.From, query.To)
	diff.Changes = orEmpty(diff.Changes)
	return diff, err
}

func listConsumers(c *call, query wire.ConsumerQuery) (api.Page[api.Consumer], error) {
	list := c.session.Consumers
	if query.LateBound {
		list = c.session.AllConsumers
	}
	page, err := list(c.ctx, c.id(), query.Paging)
	page.Items = orEmpty(page.Items)
	return page, err
}
