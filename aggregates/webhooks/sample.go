package webhooks

import (
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Sample is a made-up notice that a webhook would want, about one user. Its other ids are "test".
func Sample(saved *events.WebhookSaved, user string, now time.Time) api.Notice {
	const id = "test"
	n := api.Notice{Type: api.NoticeItemOpened, Timestamp: now}
	if len(saved.Types) > 0 {
		n.Type = api.NoticeType(saved.Types[0])
	}
	n.Data = api.NoticeData{DefinitionID: id, Version: 1, Actor: user}
	if len(saved.DefinitionIDs) > 0 {
		n.Data.DefinitionID = saved.DefinitionIDs[0]
	}
	if n.Type == api.NoticeDefinitionPublished {
		return n
	}
	data := &n.Data
	data.InstanceID, data.BusinessKey, data.Starter = id, id, user
	switch n.Type {
	case api.NoticeInstanceStarted, api.NoticeInstanceCommented:
		data.Status = string(api.StatusRunning)
	case api.NoticeInstanceEnded:
		data.Status = string(api.StatusCompleted)
	case api.NoticeIncidentRaised:
		data.Node, data.Status = id, string(api.StatusFaulted)
	default:
		data.WorkItemID, data.Node, data.UserIDs, data.Status = id+".1", id, []string{user}, string(api.ItemOpen)
	}
	if n.Type == api.NoticeItemClosed {
		data.Status, data.Outcome = string(api.ItemFinished), model.Approve
	}
	return n
}
