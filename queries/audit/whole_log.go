package audit

import (
	"context"
	"encoding/json"
	"io"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Auditor reads whole logs.
type Auditor interface {
	Seal(context.Context, events.Log) (json.RawMessage, error)
	Verify(ctx context.Context, log events.Log, seal json.RawMessage) (api.Verdict, error)
	Backup(context.Context, events.Log, io.Writer) error
}

// Seal is a digest of the whole log so far.
func (h Handler) Seal(ctx context.Context) (json.RawMessage, error) {
	if err := h.Caller.RequireRoot("seal the log"); err != nil {
		return nil, err
	}
	return h.Auditor.Seal(ctx, h.Store.Log)
}

// Verify checks the whole log.
func (h Handler) Verify(ctx context.Context, seal json.RawMessage) (api.Verdict, error) {
	if err := h.Caller.RequireRoot("verify the log"); err != nil {
		return api.Verdict{}, err
	}
	return h.Auditor.Verify(ctx, h.Store.Log, seal)
}

// Backup writes the whole log.
func (h Handler) Backup(ctx context.Context, to io.Writer) error {
	if err := h.Caller.RequireRoot("back up the log"); err != nil {
		return err
	}
	return h.Auditor.Backup(ctx, h.Store.Log, to)
}
