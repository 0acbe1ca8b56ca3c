package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/spelling"
	"github.com/flowledger/flowledger/internal/core/paging"
)

func (h Handler) requireAuditor() error { return h.Caller.Require(api.RoleAuditor, "read the log") }

// checkQuery refuses a type that no event has, since an empty answer would pass for proof that nothing happened.
func (h Handler) checkQuery(query api.EventQuery) error {
	if err := h.requireAuditor(); err != nil || query.Type == "" {
		return err
	}
	known := events.Types()
	if slices.Contains(known, query.Type) {
		return nil
	}
	cure := "the types are " + strings.Join(known, ", ")
	if meant := spelling.Nearest(query.Type, known); meant != "" {
		cure = fmt.Sprintf("did you mean %q?", meant)
	}
	refusal := api.InvalidRequest.Errorf("there is no type of event %.60q; %s", query.Type, cure)
	refusal.Field = "type"
	return refusal
}

// Events lists the tenant's events.
func (h Handler) Events(ctx context.Context, query api.EventQuery) (api.Page[api.Event], error) {
	if err := h.checkQuery(query); err != nil {
		return api.Page[api.Event]{}, err
	}
	found, err := h.Views.For(h.Caller).Journal().Events(ctx, query)
	if err != nil {
		return api.Page[api.Event]{}, err
	}
	shown, err := h.Gate.Events(ctx, found.Items)
	return api.Page[api.Event]{Items: shown, Next: found.Next}, err
}

// LatestEvents lists the tenant's events, newest first. The log reads only
// forwards, so it steps back a span at a time: further after one that it could
// read in one page, and less far when a span holds too much.
func (h Handler) LatestEvents(ctx context.Context, query api.EventQuery) (api.Page[api.Event], error) {
	const probe = 200
	var page api.Page[api.Event]
	if err := h.checkQuery(query); err != nil {
		return page, err
	}
	limit, err := paging.Limit(query.Paging)
	if err != nil {
		return page, err
	}
	upper, err := paging.ParsePosition(query.Cursor)
	if err != nil {
		return page, err
	}
	if head := h.Store.Seen(); query.Cursor == "" || upper > head {
		upper = head
	}
	for span := events.Position(probe); upper > 0; {
		span = min(span, upper)
		query.Paging, query.After = api.Paging{Limit: probe}, paging.FormatPosition(upper-span)
		found, err := h.Events(ctx, query)
		if err != nil {
			return page, err
		}
		if found.Next != "" && positionOf(found.Next) < upper && span > 1 {
			span /= 2
			continue
		}
		for _, event := range slices.Backward(found.Items) {
			if positionOf(event.Position) > upper {
				continue
			}
			if len(page.Items) == limit {
				page.Next = event.Position
				return page, nil
			}
			page.Items = append(page.Items, event)
		}
		upper, span = upper-span, 4*span
	}
	return page, nil
}

// positionOf reads a position that this node wrote.
func positionOf(text string) events.Position {
	position, _ := paging.ParsePosition(text)
	return position
}
