package environment

import (
	"github.com/flowledger/flowledger/api"
)

// Upload finds a file that the caller may attach: one of their own.
func (l lookups) Upload(id string) (api.Attachment, bool, error) {
	file, err := l.Store.Uploads.State(l.ctx, l.Caller, id)
	if err != nil || !file.BelongsTo(l.Caller.ID) {
		return api.Attachment{}, false, err
	}
	return file.Attachment, true, nil
}
