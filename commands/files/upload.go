// Package files holds the use cases that store and remove uploaded files. Attaching one is part of the command that
// an instance takes it by.
package files

import (
	"context"
	"errors"
	"time"

	"github.com/flowledger/flowledger/aggregates/upload"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Handler acts for one caller.
type Handler struct {
	Caller *access.Caller
	Store  *repository.Store
}

// UploadFile stores a file. Whatever a failure leaves in the file store expires like any upload.
func (h Handler) UploadFile(ctx context.Context, sent api.Upload) (api.Attachment, error) {
	if err := h.Caller.Require(api.RoleUser, "upload files"); err != nil {
		return api.Attachment{}, err
	}
	if err := h.Store.Files.Admit(sent.Size); err != nil {
		return api.Attachment{}, err
	}
	if err := upload.CheckName(sent.Name); err != nil {
		return api.Attachment{}, err
	}
	if sent.Content == nil {
		return api.Attachment{}, api.InvalidRequest.Errorf("the upload has no content; give it a reader")
	}

	id := repository.NewID()
	begin := func(*upload.State, time.Time) ([]events.Fact, *upload.State, error) {
		return []events.Fact{&events.UploadBegun{}}, nil, nil
	}
	_, err := h.Store.Uploads.Execute(ctx, h.Caller, repository.Change[*upload.State]{ID: id, IsNew: true, Decide: begin})
	if err != nil {
		return api.Attachment{}, err
	}
	file, err := h.Store.Files.Save(ctx, h.Caller.Tenant, id, sent)
	if err != nil {
		return api.Attachment{}, err
	}
	_, err = h.Store.Uploads.Record(ctx, h.Caller, id,
		func(s *upload.State) ([]events.Fact, error) { return s.Finish(file) })
	if errors.Is(err, api.WrongState) {
		// It expired on its way, so its bytes were deleted before they were all there.
		return api.Attachment{}, errors.Join(err, h.DeleteBytes(ctx, id))
	}
	if err != nil {
		return api.Attachment{}, err
	}
	return file, nil
}
