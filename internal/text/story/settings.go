package story

import (
	"cmp"

	"github.com/flowledger/flowledger/events"
)

// settings tells of what workflows are built from, and of the ties to other systems.
func (t *teller) settings(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.PackageSaved:
		return t.say("%s saved the package %s.", t.actor(), t.quote(cmp.Or(f.Name, t.id())))
	case *events.PackageDeleted:
		return t.say("%s deleted the package %s.", t.actor(), t.subject())
	case *events.CalendarSaved:
		return t.say("%s saved the calendar %s.", t.actor(), t.quote(cmp.Or(f.Name, t.id())))
	case *events.CalendarDeleted:
		return t.say("%s deleted the calendar %s.", t.actor(), t.subject())
	case *events.DecisionTableSaved:
		return t.say("%s saved the decision table %s.", t.actor(), t.subject())
	case *events.DecisionTableDeleted:
		return t.say("%s deleted the decision table %s.", t.actor(), t.subject())
	case *events.ConnectionSaved:
		return t.say("%s saved the connection %s.", t.actor(), t.subject())
	case *events.ConnectionDeleted:
		return t.say("%s deleted the connection %s.", t.actor(), t.subject())
	case *events.WebhookSaved:
		return t.say("%s saved the webhook %s.", t.actor(), t.quote(f.ID))
	case *events.WebhookDeleted:
		return t.say("%s deleted the webhook %s.", t.actor(), t.quote(f.ID))
	}
	return Line{}
}

// upkeep tells of deliveries, parked work and stored files.
func (t *teller) upkeep(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.RetryOrdered:
		if f.DeliveryID == "" {
			return t.say("%s had the waiting notices sent again.", t.actor())
		}
		return t.say("%s had a notice sent again.", t.actor())
	case *events.DiscardOrdered:
		return t.say("%s discarded the notices of a webhook.", t.actor())
	case *events.WorkParked:
		return t.say("Some work failed, and is parked.")
	case *events.ParkedWorkDone:
		return t.say("%s retried parked work, and it was done.", t.actor())
	case *events.ParkedWorkDismissed:
		return t.say("%s dismissed parked work.", t.actor())
	case *events.MessageAddressed:
		return t.say("%s sent the message %s%s.", t.actor(), t.quote(f.Name), "")
	case *events.ContentStored:
		return t.say("Content was stored.").minor()
	case *events.UploadBegun:
		return t.say("%s began to upload a file.", t.actor()).minor()
	case *events.FileUploaded:
		return t.say("%s uploaded a file.", t.actor())
	case *events.FileAttached:
		return t.say("A file was attached to a request.").minor()
	case *events.FileKept:
		return t.say("A file is kept with its request.").minor()
	case *events.FileRemoved:
		return t.say("A file was removed.")
	}
	return Line{}
}
