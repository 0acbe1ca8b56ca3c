package packages

import (
	"crypto/sha256"
	"encoding/hex"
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

// Present is a package as callers see it. They may change it freely.
func Present(id string, saved *events.PackageSaved) api.Package {
	own, _ := AsStored(saved)
	return api.Package{
		ID: id, Name: own.Name, Start: own.Start, Data: own.Data, Participants: own.Participants, ETag: etagOf(saved),
	}
}

func etagOf(saved *events.PackageSaved) string {
	data, _ := json.Marshal(saved) // It has been JSON before.
	digest := sha256.Sum256(data)
	return hex.EncodeToString(digest[:8])
}
