package events

import "time"

var parkedFacts = []factType{
	of[WorkParked]().since(2), of[ParkedWorkDone]().since(2), of[ParkedWorkDismissed]().since(2),
}

// Work is something that a subscriber has to do. It has either Event or Due.
type Work struct {
	Subscriber string `json:"subscriber"`
	// Event is the one to follow up.
	Event *Reference `json:"event,omitempty"`
	Due   *Due       `json:"due,omitempty"`
}

// Reference names an event in a way that holds in any store.
type Reference struct {
	Stream   Stream `json:"stream"`
	Revision int    `json:"revision"`
	Type     string `json:"type"`
}

// Due is a time that has come: that of an instance's timer or deadline, of a definition's timed trigger, or of an
// upload's expiry.
type Due struct {
	At           time.Time `json:"at"`
	InstanceID   string    `json:"instanceId,omitempty"`
	Visit        VisitID   `json:"visit,omitempty"`
	DefinitionID string    `json:"definitionId,omitempty"`
	Trigger      *Trigger  `json:"trigger,omitempty"`
	FileID       string    `json:"fileId,omitempty"`
}

// WorkParked sets aside work that keeps failing or was refused. It comes again for each retry that fails.
type WorkParked struct {
	Work
	Error string `json:"error"`
}

// ParkedWorkDone means that a retry went well.
type ParkedWorkDone struct{ Work }

// ParkedWorkDismissed means that an admin has given the work up.
type ParkedWorkDismissed struct{ Work }

// The stored names.

func (*WorkParked) EventType() string          { return "WorkParked" }
func (*ParkedWorkDone) EventType() string      { return "ParkedWorkDone" }
func (*ParkedWorkDismissed) EventType() string { return "ParkedWorkDismissed" }
