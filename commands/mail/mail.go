// Package mail holds what admins do about mail: test it, and have one sent again.
package mail

import (
	"cmp"
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/outbox"
	"github.com/flowledger/flowledger/internal/core/repository"
	mailread "github.com/flowledger/flowledger/queries/mail"
)

// Try sends a test mail.
type Try func(ctx context.Context, address, locale string) error

// Handler acts as one caller.
type Handler struct {
	Caller *access.Caller
	Store  *repository.Store
	// Try is nil if the server sends no mail.
	Try Try
}

func (h Handler) check() error {
	if err := h.Caller.Require(api.RoleAdmin, "look after mail"); err != nil {
		return err
	}
	if h.Try == nil {
		return api.WrongState.Errorf("this server sends no mail; its operator can switch that on with --smtp")
	}
	return nil
}

// RetryMailDelivery has a mail sent again.
func (h Handler) RetryMailDelivery(ctx context.Context, id string) (api.NoticeDelivery, error) {
	if err := h.check(); err != nil {
		return api.NoticeDelivery{}, err
	}
	return outbox.Records{Store: h.Store}.Retry(ctx, h.Caller, mailread.Queue, id)
}

// TestMail sends a user a test, also if they have opted out.
func (h Handler) TestMail(ctx context.Context, test api.TestMail) (api.MailTest, error) {
	if err := h.check(); err != nil {
		return api.MailTest{}, err
	}
	user, err := h.Store.Users.State(ctx, h.Caller, cmp.Or(test.User, h.Caller.ID))
	switch {
	case err != nil:
		return api.MailTest{}, err
	case !user.Registered && test.User != "":
		return api.MailTest{}, directory.UserNotFound(user.ID)
	case user.Email == "":
		return api.MailTest{}, api.InvalidRequest.Errorf("%s has no mail address; give them one, or name another user",
			user.ID)
	}
	tested := api.MailTest{Address: user.Email}
	if err := h.Try(ctx, user.Email, user.Locale); err != nil {
		tested.Error = err.Error()
	}
	return tested, nil
}
