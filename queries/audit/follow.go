package audit

import (
	"cmp"
	"context"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/journal"
	"github.com/flowledger/flowledger/queries/identity"
)

// FollowEvents hands over the tenant's events, past and to come. A slow follower reads the log at its own pace;
// nothing piles up for it.
func (h Handler) FollowEvents(ctx context.Context, query api.EventQuery, handle func(api.Event) error) error {
	if err := h.checkQuery(query); err != nil {
		return err
	}
	after, err := paging.ParsePosition(cmp.Or(query.Cursor, query.After))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(h.Store.Life, cancel)()

	// The past comes by the journal, and what follows it from the feed.
	if head := h.Store.Seen(); after < head {
		query.After = paging.FormatPosition(after)
		fetch := func(part api.Paging) (api.Page[api.Event], error) {
			query.Paging = part
			return h.Events(ctx, query)
		}
		err := paging.Each(fetch, func(e api.Event) error {
			after = positionOf(e.Position)
			return handle(e)
		})
		if err != nil {
			return err
		}
		after = max(after, head)
	}
	cursor := h.Store.Feed.Open(after)
	defer cursor.Close()
	for cursor.Await(ctx) == nil {
		batch, err := cursor.Read(ctx)
		if err != nil {
			return repository.LogFailure(ctx, err)
		}
		if err := h.handOver(ctx, batch, query, handle); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (h Handler) handOver(
	ctx context.Context, batch feed.Batch, query api.EventQuery, handle func(api.Event) error,
) error {
	if err := h.checkStillAdmin(ctx); err != nil {
		return err
	}
	var selected []events.Event
	for e := range batch.All() {
		if journal.Selects(h.Caller.Tenant, query, e) {
			selected = append(selected, *e)
		}
	}
	shown, err := h.Gate.Events(ctx, selected)
	if err != nil {
		return err
	}
	for _, event := range shown {
		if err := handle(event); err != nil {
			return err
		}
	}
	return nil
}

// checkStillAdmin ends a long-lived request whose token has been revoked, or whose user is no admin any more.
func (h Handler) checkStillAdmin(ctx context.Context) error {
	if h.Caller.Token.ID == "" {
		return nil
	}
	now, err := identity.OfToken(ctx, h.Store, h.Caller)
	if err != nil {
		return err
	}
	return (&access.Caller{Identity: now}).Require(api.RoleAuditor, "read the log")
}

// positionOf reads a position that this node wrote.
func positionOf(text string) events.Position {
	position, _ := paging.ParsePosition(text)
	return position
}
