package events

var accessFacts = []factType{of[AccessSet]().since(2)}

// AccessSet replaces who edits one definition and who reads its instances.
type AccessSet struct {
	Editors People `json:"editors,omitzero"`
	Viewers People `json:"viewers,omitzero"`
}

// EventType is the stored name.
func (*AccessSet) EventType() string { return "AccessSet" }
