package events

var addresseesFacts = []factType{of[MessageAddressed]().since(2)}

// MessageAddressed fixes whom a message is for, so that sending it again reaches nobody else.
type MessageAddressed struct {
	Name string `json:"name"`
	// Addressees is a stored file of [Addressees], since one append may not hold them all.
	Addressees ContentID `json:"addressees"`
}

// Addressees are the instances that a message is offered to, and the definitions that it triggers.
type Addressees struct {
	Instances   []string `json:"instances,omitempty"`
	Definitions []string `json:"definitions,omitempty"`
}

// EventType is the stored name.
func (*MessageAddressed) EventType() string { return "MessageAddressed" }
