package httpapi

import (
	"net/http"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
	"github.com/flowledger/flowledger/model"
)

func instanceRoutes() []*route {
	return tagged("Instances",
		withBody("POST /v1/instances", "startInstance", "Start an instance and run it up to its first wait",
			api.Service.StartInstance).creates().repeatable(),
		command("POST /v1/instances/{id}/start", "startPending", "Start a pending instance", startPending).repeatable(),
		command("POST /v1/instances/{id}/cancel", "cancelInstance", "Cancel or withdraw an instance",
			cancelInstance).repeatable(),
		withID("POST /v1/instances/{id}/suspend", "suspendInstance", "Hide its items and hold its timers and jobs",
			api.Service.SuspendInstance).repeatable(),
		withID("POST /v1/instances/{id}/resume", "resumeInstance", "Undo a suspension",
			api.Service.ResumeInstance).repeatable(),
		withID("POST /v1/instances/{id}/retry", "retryInstance", "Try again each step that has an incident",
			api.Service.RetryInstance).repeatable(),
		withID("POST /v1/instances/{id}/skip-undo", "skipUndo", "Give up the undo that has an incident",
			api.Service.SkipUndo).repeatable(),
		withID("POST /v1/instances/{id}/remind", "remindInstance", "Nudge those whom it waits for, once an hour at most",
			api.Service.RemindInstance).repeatable(),
		command("PATCH /v1/instances/{id}/variables", "setVariables", "Replace the variables given",
			setVariables).repeatable(),
		command("POST /v1/instances/{id}/variables/remove", "removeVariables", "Remove the variables named",
			removeVariables).repeatable(),
		withIDAndBody("POST /v1/instances/{id}/migrate", "migrateInstance", "Move an instance to another version",
			api.Service.MigrateInstance).repeatable(),
		withIDAndBody("POST /v1/instances/{id}/move", "moveInstance", "Take an instance from some nodes to others",
			api.Service.MoveInstance).repeatable(),
		withBody("POST /v1/imports", "importInstance", "Bring an instance from another engine, as it stands",
			api.Service.ImportInstance),
		removal("DELETE /v1/instances/{id}", "deleteInstance", "Delete an instance; its history stays",
			api.Service.DeleteInstance).repeatable(),
		command("POST /v1/bulk/instances/delete", "bulkDeleteInstances", "Delete instances", bulkInstances(api.BulkDelete)),
		command("POST /v1/bulk/instances/cancel", "bulkCancelInstances", "Cancel instances", bulkInstances(api.BulkCancel)),
		command("POST /v1/messages", "sendMessage", "Deliver a message; 201 if it started an instance",
			sendMessage).repeatable(),
		query("GET /v1/instances/{id}", "getInstance", "Read an instance as it is or was", getInstance),
		query("GET /v1/instances/{id}/variables", "getVariables", "Read an instance's variables", getVariables),
		list("GET /v1/instances", "listInstances", "List the instances that the caller may read, newest first",
			api.Service.Instances),
		listWithID("GET /v1/instances/{id}/trail", "getTrail", "List each visit to a node", api.Service.Trail),
		query("GET /v1/instances/{id}/diagram.svg", "getInstanceDiagram", "Draw an instance with its path marked",
			getInstanceDiagram).gives(wire.SVG),
	)
}

func startPending(c *call, start wire.StartPending) (api.Instance, error) {
	return c.session.StartPending(c.ctx, c.id(), start.Choices)
}

func cancelInstance(c *call, cancel wire.Cancel) (api.Instance, error) {
	return c.session.CancelInstance(c.ctx, c.id(), cancel.Comment)
}

func setVariables(c *call, variables model.Variables) (model.Variables, error) {
	all, err := c.session.SetVariables(c.ctx, c.id(), variables)
	return orNoVariables(all), err
}

func removeVariables(c *call, remove wire.RemoveVariables) (model.Variables, error) {
	left, err := c.session.RemoveVariables(c.ctx, c.id(), remove.Names)
	return orNoVariables(left), err
}

func bulkInstances(action api.BulkAction) func(*call, wire.BulkInstances) (api.Page[api.BulkResult], error) {
	return func(c *call, targets wire.BulkInstances) (api.Page[api.BulkResult], error) {
		results, err := c.session.BulkInstances(c.ctx, action, targets.IDs)
		return pageOf(results), err
	}
}

func sendMessage(c *call, message api.Message) (api.Delivery, error) {
	delivery, err := c.session.SendMessage(c.ctx, message)
	if len(delivery.Started) > 0 {
		c.status = http.StatusCreated
	}
	return api.Delivery{Delivered: orEmpty(delivery.Delivered), Started: orEmpty(delivery.Started)}, err
}

func getInstance(c *call, moment api.Moment) (api.Instance, error) {
	if moment.Revision == nil && moment.At.IsZero() {
		return c.session.Instance(c.ctx, c.id())
	}
	return c.session.InstanceAt(c.ctx, c.id(), moment)
}

func getVariables(c *call, moment api.Moment) (model.Variables, error) {
	instance, err := getInstance(c, moment)
	return orNoVariables(instance.Variables), err
}

func getInstanceDiagram(c *call, moment api.Moment) (written, error) {
	svg, err := c.session.InstanceDiagram(c.ctx, c.id(), moment)
	if err != nil {
		return written{}, err
	}
	return c.sendFile(wire.SVG, svg)
}

func orNoVariables(variables model.Variables) model.Variables {
	if variables == nil {
		return model.Variables{}
	}
	return variables
}
