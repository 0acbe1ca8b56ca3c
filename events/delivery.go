package events

var deliveryFacts = []factType{of[MessageDelivered]().since(2)}

// MessageDelivered ends the sending of a message that came with an idempotency key and was for no one instance.
type MessageDelivered struct {
	Name string `json:"name"`
	// Receivers is a stored file of [Receivers], since one append may not hold them all.
	Receivers ContentID `json:"receivers"`
}

// Receivers are the instances that a message reached and started.
type Receivers struct {
	Delivered []string `json:"delivered"`
	Started   []string `json:"started"`
}

// EventType is the stored name.
func (*MessageDelivered) EventType() string { return "MessageDelivered" }
