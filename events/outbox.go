package events

// Deliveries are not events. What an admin orders for a queue of them is, in a stream named after the queue.
var outboxFacts = []factType{of[RetryOrdered]().since(2), of[DiscardOrdered]().since(2)}

// RetryOrdered asks for a delivery to be sent again now. Without an id it asks that for all that are pending.
type RetryOrdered struct {
	DeliveryID string `json:"deliveryId,omitempty"`
}

// DiscardOrdered asks for all of a queue's deliveries to be forgotten.
type DiscardOrdered struct{}

// The stored names.

func (*RetryOrdered) EventType() string   { return "RetryOrdered" }
func (*DiscardOrdered) EventType() string { return "DiscardOrdered" }
