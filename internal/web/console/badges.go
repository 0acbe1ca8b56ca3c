package console

import (
	"cmp"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// badge is a word with a colour. Tone is a class of the stylesheet.
type badge struct {
	Label phrase
	Tone  string
}

// returned is the outcome of an item that sent its request back.
const returned model.Outcome = "return"

var statuses = []api.Status{
	api.StatusRunning, api.StatusFaulted, api.StatusSuspended, api.StatusPending, api.StatusCompleted,
	api.StatusRejected, api.StatusCancelled,
}

var statusBadges = map[api.Status]badge{
	api.StatusPending:   {phrase("Not started"), "plain"},
	api.StatusRunning:   {phrase("Running"), "active"},
	api.StatusSuspended: {phrase("Suspended"), "warn"},
	api.StatusFaulted:   {phrase("Faulted"), "bad"},
	api.StatusCompleted: {phrase("Completed"), "good"},
	api.StatusRejected:  {phrase("Rejected"), "bad"},
	api.StatusCancelled: {phrase("Cancelled"), "plain"},
}

func stateOf(status api.Status) badge {
	return cmp.Or(statusBadges[status], badge{phrase(status), "plain"})
}

func standingOf(item api.WorkItem) badge {
	switch {
	case item.Status == api.ItemOpen && item.Overdue:
		return badge{phrase("Overdue"), "bad"}
	case item.Status == api.ItemOpen:
		return badge{phrase("Waiting"), "active"}
	case item.Status == api.ItemExpired:
		return badge{phrase("Expired"), "warn"}
	case item.Outcome == returned:
		return badge{phrase("Returned"), "warn"}
	case item.Status == api.ItemCancelled:
		return badge{phrase("No longer needed"), "plain"}
	case item.Outcome == model.Reject:
		return badge{phrase("Rejected"), "bad"}
	}
	return badge{phrase("Approved"), "good"}
}

func hasEnded(status api.Status) bool {
	return status == api.StatusCompleted || status == api.StatusRejected || status == api.StatusCancelled
}
