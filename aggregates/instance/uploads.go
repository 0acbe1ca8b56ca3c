package instance

import (
	"github.com/flowledger/flowledger/api"
)

// Uploads finds the files that the caller has uploaded. If it fails, so does the command.
type Uploads interface {
	// Upload reports false for one that is unknown, removed or another's.
	Upload(id string) (api.Attachment, bool, error)
}
