package people

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/input"
)

// SignOn gives an expiring token to the person for whom an identity provider has vouched. The handler's caller is the
// system.
func (h Handler) SignOn(ctx context.Context, claims directory.Claims) (api.Token, error) {
	if err := input.CheckName("the name", claims.Name); err != nil {
		return api.Token{}, err
	}
	id, tied, err := h.accountOf(ctx, claims)
	if err != nil {
		return api.Token{}, err
	}
	if !tied {
		// One identity must not become two people by signing in twice at once under two names.
		held, unlock, err := h.lock(ctx)
		if err != nil {
			return api.Token{}, err
		}
		defer unlock()
		ctx = held
		id, _, err = h.accountOf(ctx, claims)
		if err != nil {
			return api.Token{}, err
		}
	}
	if id == "" {
		// The claims led to nobody, so whoever has the id that is made of them is someone else.
		id, claims.Vouched = directory.IDFrom(claims.User), false
	}
	done, err := h.Store.Users.Record(ctx, h.Caller, id, func(user *directory.User) ([]events.Fact, error) {
		return user.SignOn(claims)
	})
	if err != nil {
		return api.Token{}, err
	}
	return h.signIn(ctx, done.State)
}

// accountOf finds the user who is tied to an identity, or else the one whom its claims name, if any.
func (h Handler) accountOf(ctx context.Context, claims directory.Claims) (id string, tied bool, err error) {
	views, err := h.Views.Current(ctx, h.Caller)
	if err != nil {
		return "", false, err
	}
	id, err = views.People().TiedTo(ctx, claims.Identity)
	if err != nil || id != "" {
		return id, true, err
	}
	ids, err := views.People().Find(ctx, directory.ByUserName, claims.User)
	if err == nil && len(ids) == 0 && claims.UserIsEmail {
		ids, err = views.People().Find(ctx, directory.ByEmail, claims.User)
	}
	if err != nil {
		return "", false, err
	}
	named, err := views.People().Persons(ctx, ids)
	if err != nil {
		return "", false, err
	}
	if claims.User == claims.Identity.Subject {
		// Two subjects that differ only in letter case are two people.
		named = slices.DeleteFunc(named,
			func(p *directory.Person) bool { return p.UserName() != claims.User && p.Email != claims.User })
	}
	if slices.ContainsFunc(named, func(p *directory.Person) bool { return !p.Disabled }) {
		// A leaver's address may have passed on.
		named = slices.DeleteFunc(named, func(p *directory.Person) bool { return p.Disabled })
	}
	switch len(named) {
	case 0:
		return "", false, nil
	case 1:
		return named[0].ID, false, nil
	}
	return "", false, directory.ErrSignOnTaken
}
