package commands

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
)

// InstanceHistory lists an instance's events.
func (s *Session) InstanceHistory(ctx context.Context, id string, paging api.Paging) (api.Page[api.Event], error) {
	if !s.caller.Admin {
		if _, err := s.readable(ctx, id); err != nil {
			return api.Page[api.Event]{}, err
		}
	}
	return s.history(ctx, events.KindInstance, id, paging, instance.NotFound(id))
}

// DefinitionHistory lists a definition's events.
func (s *Session) DefinitionHistory(ctx context.Context, id string, paging api.Paging) (api.Page[api.Event], error) {
	if !s.caller.Admin {
		if _, _, err := s.selectVersion(ctx, id, api.Latest); err != nil {
			return api.Page[api.Event]{}, err
		}
	}
	return s.history(ctx, events.KindDefinition, id, paging, definition.NotFound(id))
}

func (s *Session) history(
	ctx context.Context, kind events.Kind, id string, paging api.Paging, notFound error,
) (page api.Page[api.Event], err error) {
	from, limit, err := numberedPage(paging)
	if err != nil {
		return page, err
	} else if values.CheckID("", id) != nil {
		return page, notFound
	}
	found, err := s.engine.Log.ReadStream(ctx, kind.Stream(s.tenant, id), from, limit+1)
	if err != nil {
		return page, logFailure(ctx, err)
	} else if len(found) == 0 && from == 0 {
		return page, notFound
	}
	if len(found) > limit {
		found, page.Next = found[:limit], strconv.Itoa(from+limit)
	}
	page.Items, err = s.presentEvents(found)
	return page, err
}

func (s *Session) presentEvents(found []events.Event) ([]api.Event, error) {
	shown := make([]api.Event, len(found))
	for i := range found {
		var err error
		shown[i], err = presentEvent(&found[i])
		if err != nil {
			return nil, err
		}
		s.position.raise(found[i].Position)
	}
	return shown, nil
}

// presentEvent is the only way for an event to reach a caller, so no hash of a secret does.
func presentEvent(e *events.Event) (api.Event, error) {
	shown := api.Event{
		ID: e.ID.String(), Schema: e.Schema, Position: projections.FormatPosition(e.Position), Stream: string(e.Stream),
		Revision: e.Revision, Type: e.Type,
		At: e.At, Actor: e.Actor, Via: e.Via, CausationID: e.Causation,
		Data: slices.Clone(e.Data), Hash: e.Hash.String(),
	}
	fact, err := events.Decode(e)
	if err != nil {
		return shown, api.Internal.Errorf("%v", err)
	}
	if secretive, ok := fact.(events.Secretive); ok {
		data, err := events.Encode(secretive.Redacted())
		if err != nil {
			return shown, err
		}
		shown.Data = data[0]
	}
	return shown, nil
}

// Events lists the tenant's events.
func (s *Session) Events(ctx context.Context, query api.EventQuery) (page api.Page[api.Event], err error) {
	if err := s.require(api.RoleAdmin, "read the log"); err != nil {
		return page, err
	}
	found, err := s.views().Events(ctx, query)
	if err != nil {
		return page, err
	}
	page.Next = found.Next
	page.Items, err = s.presentEvents(found.Items)
	return page, err
}

// FollowEvents hands over the tenant's events, past and to come. A slow follower reads the log at its own pace;
// nothing piles up for it.
func (s *Session) FollowEvents(ctx context.Context, query api.EventQuery, handle func(api.Event) error) error {
	after, err := projections.ParsePosition(cmp.Or(query.Cursor, query.After))
	if err := cmp.Or(s.require(api.RoleAdmin, "read the log"), err); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.engine.life, cancel)()

	// The past comes by the index, and what follows it from the feed.
	if head := s.engine.Seen(); after < head {
		err := projections.Each(func(paging api.Paging) (api.Page[api.Event], error) {
			query.Paging, query.After = paging, projections.FormatPosition(after)
			return s.Events(ctx, query)
		}, func(e api.Event) error {
			after, _ = projections.ParsePosition(e.Position)
			return handle(e)
		})
		after = max(after, head)
		if err != nil {
			return err
		}
	}
	cursor := s.engine.Feed.Open(after)
	defer cursor.Close()
	for cursor.Await(ctx) == nil {
		batch, err := cursor.Read(ctx)
		if err != nil {
			return logFailure(ctx, err)
		}
		if err := s.checkStillAdmin(ctx); err != nil {
			return err
		}
		for e := range batch.All() {
			if !projections.Selects(s.tenant, query, e) {
				continue
			}
			shown, err := presentEvent(e)
			if err == nil {
				err = handle(shown)
			}
			if err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// checkStillAdmin ends a long-lived request whose token has been revoked, or whose user is no admin any more.
func (s *Session) checkStillAdmin(ctx context.Context) error {
	if s.token.id == "" {
		return nil
	}
	now := &Session{engine: s.engine, tenant: s.tenant}
	return cmp.Or(now.identify(ctx, s.token), now.require(api.RoleAdmin, "read the log"))
}
