package httpapi

import (
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func workItemRoutes() []*route {
	return tagged("Work items",
		withIDAndBody("POST /v1/work-items/{id}/finish", "finish", "Approve or reject", api.Service.Finish).repeatable(),
		command("POST /v1/work-items/{id}/pre-finish", "preFinish", "Ask which choices a finish would need", preFinish),
		withID("POST /v1/work-items/{id}/claim", "claim", "Become the assignee", api.Service.Claim).repeatable(),
		withID("POST /v1/work-items/{id}/release", "release", "Open a claimed item to its candidates again",
			api.Service.Release).repeatable(),
		withIDAndBody("POST /v1/work-items/{id}/forward", "forward", "Make another person the assignee",
			api.Service.Forward).repeatable(),
		command("POST /v1/work-items/{id}/add-signer", "addSigner", "Open one more item that the task needs",
			addSigner).repeatable(),
		withIDAndBody("POST /v1/work-items/{id}/return", "return", "Go back to an earlier task or to the starter",
			api.Service.Return).repeatable(),
		list("GET /v1/inbox", "listInbox", "List the caller's items", api.Service.Inbox),
		list("GET /v1/work-items", "listWorkItems", "List everyone's items", api.Service.WorkItems),
		withID("GET /v1/work-items/{id}", "getWorkItem", "Read an item, with what the caller can do to it",
			api.Service.WorkItem),
	)
}

func preFinish(c *call, finish api.Finish) (wire.Needs, error) {
	needs, err := c.session.PreFinish(c.ctx, c.id(), finish)
	return wire.Needs{Needs: orEmpty(needs)}, err
}

func addSigner(c *call, signer wire.AddSigner) (api.Instance, error) {
	return c.session.AddSignerWithComment(c.ctx, c.id(), api.Handover{To: signer.User, Comment: signer.Comment})
}
