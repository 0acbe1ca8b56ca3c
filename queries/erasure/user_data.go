package erasure

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// request is one that the person started, with what is said about it.
type request struct {
	api.Instance
	Comments []api.Comment `json:"comments"`
	Trail    []api.Visit   `json:"trail"`
}

// UserData writes what is held about a person, as the caller may see it. It holds one request in memory at a time.
func (h Handler) UserData(ctx context.Context, id string, to io.Writer) error {
	role := api.RoleAdmin
	if id == h.Caller.ID {
		role = api.RoleUser
	}
	if err := h.Caller.Require(role, "download what is held about others"); err != nil {
		return err
	}
	user, err := h.Store.Users.State(ctx, h.Caller, id)
	if err != nil {
		return err
	}
	started, err := h.Views.For(h.Caller).Index(h.Caller.Caller).StartedBy(ctx, id)
	if err != nil {
		return err
	}
	// Someone whom an application acts for need not be registered.
	if !user.Registered && len(started) == 0 && id != h.Caller.ID && !h.hasActed(ctx, id) {
		return directory.UserNotFound(id)
	}
	out := newObject(to)
	member(out, "exportedAt", h.Store.Now())
	member(out, "user", user.Present(user.ETag()))
	list(out, "changes", func(add func(api.Event) error) error { return h.eachChange(ctx, id, add) })
	list(out, "delegations", func(add func(api.Delegation) error) error { return h.eachDelegation(ctx, id, add) })
	list(out, "requests", func(add func(request) error) error { return h.eachRequest(ctx, started, add) })
	list(out, "acts", func(add func(api.Event) error) error { return h.eachAct(ctx, id, add) })
	return out.end()
}

func (h Handler) hasActed(ctx context.Context, id string) bool {
	page, err := h.Views.For(h.Caller).Journal().Events(ctx, api.EventQuery{Actor: id, Paging: api.Paging{Limit: 1}})
	return err != nil || len(page.Items) > 0 // A failure comes again, and is told, when their acts are read.
}

// eachChange gives the events of the person's own record.
func (h Handler) eachChange(ctx context.Context, id string, add func(api.Event) error) error {
	return h.Store.Replay(ctx, events.KindUser.Stream(h.Caller.Tenant, id), 0, func(e *events.Event) error {
		shown, err := feed.Present(e)
		if err != nil {
			return err
		}
		return add(shown)
	})
}

func (h Handler) eachDelegation(ctx context.Context, id string, add func(api.Delegation) error) error {
	return paging.Each(func(part api.Paging) (api.Page[api.Delegation], error) {
		return h.Views.For(h.Caller).Organisation().Delegations(ctx, id, api.DelegationQuery{Paging: part}, h.Store.Now())
	}, add)
}

func (h Handler) eachRequest(ctx context.Context, ids []string, add func(request) error) error {
	slices.Sort(ids)
	for _, id := range ids {
		found, err := h.requestOf(ctx, id)
		if err == nil {
			err = add(found)
		}
		// A deleted one shows only in their acts.
		if err != nil && !errors.Is(err, api.NotFound) {
			return err
		}
	}
	return nil
}

func (h Handler) requestOf(ctx context.Context, id string) (found request, err error) {
	found.Instance, err = h.Requests.Instance(ctx, id)
	if err != nil {
		return found, err
	}
	found.Comments, err = paging.All(func(part api.Paging) (api.Page[api.Comment], error) {
		return h.Requests.Comments(ctx, id, part)
	})
	if err != nil {
		return found, err
	}
	found.Trail, err = paging.All(func(part api.Paging) (api.Page[api.Visit], error) {
		return h.Requests.Trail(ctx, id, part)
	})
	return found, err
}

// eachAct gives the events of all that the person did. Where the caller may not read one, it has no data.
func (h Handler) eachAct(ctx context.Context, id string, add func(api.Event) error) error {
	acts := func(part api.Paging) (api.Page[events.Event], error) {
		return h.Views.For(h.Caller).Journal().Events(ctx, api.EventQuery{Actor: id, Paging: part})
	}
	return paging.Each(acts, func(e events.Event) error {
		shown, err := h.Gate.Events(ctx, []events.Event{e})
		_, kind, _ := e.Stream.Parts()
		if errors.Is(err, api.NotFound) || err == nil && kind != events.KindInstance && !h.Caller.ReadsAll() {
			envelope, err := feed.Present(&e)
			envelope.Data = nil
			return errors.Join(err, add(envelope))
		}
		if err != nil {
			return err
		}
		return add(shown[0])
	})
}
