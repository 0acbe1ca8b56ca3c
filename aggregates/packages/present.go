package packages

import (
	"encoding/json"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// AsStored is a package as the log would give it back, and its size there. Its data must be normalised.
func AsStored(saved *events.PackageSaved) (copied *events.PackageSaved, size int) {
	data, _ := json.Marshal(saved)
	_ = json.Unmarshal(data, &copied)
	return copied, len(data)
}

// Present is a package that exists, as callers see it. They may change it freely.
func (s *State) Present() api.Package {
	saved, _ := AsStored(s.Saved)
	return api.Package{ID: s.ID, Name: saved.Name, Start: saved.Start, Data: saved.Data, Participants: saved.Participants}
}
