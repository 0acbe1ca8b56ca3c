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

// Outcomes that only the trail and the lists have.
const (
	returned model.Outcome = "return"
	cutShort model.Outcome = "cancelled"
	skipped  model.Outcome = "skipped"
)

var statuses = []api.Status{
	api.StatusRunning, api.StatusFaulted, api.StatusSuspended, api.StatusPending, api.StatusCompleted,
	api.StatusRejected, api.StatusCancelled,
}

var statusBadges = map[api.Status]badge{
	api.StatusPending:   {phrase("Not started"), "plain"},
	api.StatusRunning:   {phrase("In progress"), "active"},
	api.StatusSuspended: {phrase("Suspended"), "warn"},
	api.StatusFaulted:   {phrase("Stopped by a problem"), "bad"},
	api.StatusCompleted: {phrase("Completed"), "good"},
	api.StatusRejected:  {phrase("Rejected"), "bad"},
	api.StatusCancelled: {phrase("Cancelled"), "plain"},
}

func stateOf(status api.Status) badge {
	return cmp.Or(statusBadges[status], badge{phrase(status), "plain"})
}

var copyBadge = badge{phrase("For information"), "plain"}

func standingOf(item api.WorkItem) badge {
	switch {
	case item.Status == api.ItemOpen && item.Overdue:
		return badge{phrase("Overdue"), "bad"}
	case item.Status == api.ItemOpen && item.Amendment:
		return badge{phrase("To amend"), "warn"}
	case item.Status == api.ItemOpen:
		return badge{phrase("Waiting"), "active"}
	case item.Status == api.ItemExpired:
		return badge{phrase("Expired"), "warn"}
	case item.Outcome == returned:
		return badge{phrase("Returned"), "warn"}
	case item.Status == api.ItemCancelled:
		return badge{phrase("No longer needed"), "plain"}
	case item.Skipped == api.ReasonCopy:
		return copyBadge
	case item.Skipped != "":
		return badge{phrase("Skipped"), "plain"}
	case item.Amendment && item.Outcome == model.Reject:
		return badge{phrase("Given up"), "plain"}
	case item.Amendment:
		return badge{phrase("Sent again"), "plain"}
	case item.Outcome == model.Reject:
		return badge{phrase("Rejected"), "bad"}
	case item.NoReject:
		return badge{phrase("Completed"), "plain"}
	}
	return badge{phrase("Approved"), "good"}
}

// standingOfTask is that of the whole task to which an item of the list "Copied to me" belongs.
func standingOfTask(item api.WorkItem) badge {
	if item.Skipped == api.ReasonCopy {
		return copyBadge
	}
	switch item.TaskOutcome {
	case "":
		return badge{phrase("Waiting"), "active"}
	case model.Approve:
		return badge{phrase("Approved"), "good"}
	case model.Reject:
		return badge{phrase("Rejected"), "bad"}
	case returned:
		return badge{phrase("Returned"), "warn"}
	case model.Timeout:
		return badge{phrase("Expired"), "warn"}
	case skipped:
		return badge{phrase("Skipped"), "plain"}
	}
	return badge{phrase("No longer needed"), "plain"}
}

func hasEnded(status api.Status) bool {
	return status == api.StatusCompleted || status == api.StatusRejected || status == api.StatusCancelled
}
