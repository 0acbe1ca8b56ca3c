// Package files reads uploaded files.
package files

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/upload"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/queries/visibility"
)

// Handler answers one caller.
type Handler struct {
	Caller *access.Caller
	Store  *repository.Store
	Gate   visibility.Gate
}

// OpenFile reads a file of an instance.
func (h Handler) OpenFile(ctx context.Context, instanceID, fileID string) (api.Download, error) {
	view, err := h.Gate.Read(ctx, instanceID)
	if err != nil {
		return api.Download{}, err
	}
	if !view.HasFile(fileID) {
		return api.Download{}, upload.NotFound(fileID)
	}
	return h.open(ctx, fileID)
}

// OpenStoredFile reads any file, for a backup.
func (h Handler) OpenStoredFile(ctx context.Context, fileID string) (api.Download, error) {
	if err := h.Caller.RequireRoot("back up files"); err != nil {
		return api.Download{}, err
	}
	return h.open(ctx, fileID)
}

// OwnUpload describes a file that the caller has uploaded, for a form that has yet to be sent.
func (h Handler) OwnUpload(ctx context.Context, fileID string) (api.Attachment, error) {
	if err := h.Caller.Require(api.RoleUser, "read files"); err != nil {
		return api.Attachment{}, err
	}
	file, err := h.Store.Uploads.State(ctx, h.Caller, fileID)
	if err != nil {
		return api.Attachment{}, err
	}
	if !file.BelongsTo(h.Caller.ID) {
		return api.Attachment{}, upload.NotFound(fileID)
	}
	return file.Attachment, nil
}

// OpenOwnUpload reads such a file.
func (h Handler) OpenOwnUpload(ctx context.Context, fileID string) (api.Download, error) {
	file, err := h.OwnUpload(ctx, fileID)
	if err != nil {
		return api.Download{}, err
	}
	return h.Store.Files.Open(ctx, h.Caller.Tenant, file)
}

// MaxFileBytes is the size of the largest upload.
func (h Handler) MaxFileBytes() int64 { return h.Store.Files.MaxBytes }

func (h Handler) open(ctx context.Context, id string) (api.Download, error) {
	file, err := h.Store.Uploads.State(ctx, h.Caller, id)
	if err != nil {
		return api.Download{}, err
	}
	if !file.Stored {
		return api.Download{}, upload.NotFound(id)
	}
	return h.Store.Files.Open(ctx, h.Caller.Tenant, file.Attachment)
}
