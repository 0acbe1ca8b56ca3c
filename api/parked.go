package api

import (
	"context"
	"time"
)

type parked interface {
	// Parked lists the work that kept failing or was refused, oldest first. It and the calls below are for admins.
	Parked(ctx context.Context, paging Paging) (Page[ParkedWork], error)
	// RetryParked tries one piece of work again now. If that fails, the work stays parked.
	RetryParked(ctx context.Context, id string) (ParkedRetries, error)
	// RetryAllParked does so for all of the tenant's.
	RetryAllParked(ctx context.Context) (ParkedRetries, error)
	// DismissParked gives a piece of work up for good. The log records who did.
	DismissParked(ctx context.Context, id string) error
}

// ParkedWork is something that should have followed from an event, or from a time that came, and could not.
type ParkedWork struct {
	ID string `json:"id"`
	// Subscriber is the one whose work it is, such as "calls" or "timers".
	Subscriber string `json:"subscriber"`
	// InstanceID, DefinitionID or FileID names what it concerns.
	InstanceID   string `json:"instanceId,omitempty"`
	DefinitionID string `json:"definitionId,omitempty"`
	FileID       string `json:"fileId,omitempty"`
	// EventType, Stream and Revision name the event to follow up, if it is one.
	EventType string `json:"eventType,omitempty"`
	Stream    string `json:"stream,omitempty"`
	Revision  *int   `json:"revision,omitempty"`
	// DueAt is the time of a timer, deadline, timed trigger or upload's expiry, if it is one.
	DueAt *time.Time `json:"dueAt,omitempty"`
	// Error is why it last failed.
	Error string `json:"error"`
	// Retries counts the admins' retries that have failed.
	Retries  int       `json:"retries"`
	ParkedAt time.Time `json:"parkedAt"`
}

// ParkedRetries says how retries went.
type ParkedRetries struct {
	Done   int `json:"done"`
	Failed int `json:"failed"`
	// Error is why one of them failed.
	Error string `json:"error,omitempty"`
}
