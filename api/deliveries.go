package api

import "time"

// DeliveryStatus is where a delivery stands.
type DeliveryStatus string

// The statuses of a delivery.
const (
	DeliveryPending   DeliveryStatus = "pending"
	DeliveryDelivered DeliveryStatus = "delivered"
	// DeliveryFailed is for one that has been given up, until an admin retries it.
	DeliveryFailed DeliveryStatus = "failed"
)

// NoticeDelivery is one notice on its way to one receiver.
type NoticeDelivery struct {
	// ID stays the same however often it is sent.
	ID     string         `json:"id"`
	Type   NoticeType     `json:"type"`
	Status DeliveryStatus `json:"status"`
	// InstanceID or DefinitionID names what the notice is about.
	InstanceID   string `json:"instanceId,omitempty"`
	DefinitionID string `json:"definitionId,omitempty"`
	// To is the user whom a mail is for.
	To       string `json:"to,omitempty"`
	Attempts int    `json:"attempts"`
	// LastError is why the last attempt failed, if it did.
	LastError string `json:"lastError"`
	// CreatedAt is when the thing that it tells of happened.
	CreatedAt     time.Time  `json:"createdAt"`
	LastAttemptAt *time.Time `json:"lastAttemptAt,omitempty"`
	NextAttemptAt *time.Time `json:"nextAttemptAt,omitempty"`
}

// DeliveryQuery selects deliveries.
type DeliveryQuery struct {
	Paging
	Status DeliveryStatus `query:"status"`
}

// DeliveryTotal says how a receiver's deliveries are going.
type DeliveryTotal struct {
	Pending int `json:"pending"`
	// More means that so many are pending that later notices wait in the log, uncounted and unlisted.
	More   bool `json:"more,omitempty"`
	Failed int  `json:"failed"`
	// LastError is why the latest attempt failed, if it did.
	LastError string `json:"lastError,omitempty"`
}
