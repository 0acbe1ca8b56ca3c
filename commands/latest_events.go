package commands

import (
	"cmp"
	"context"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
)

// LatestEvents lists the tenant's events, newest first. The log reads only
// forwards, so it steps back a span at a time: further after one that it could
// read in one page, and less far when a span holds too much.
func (s *Session) LatestEvents(ctx context.Context, query api.EventQuery) (page api.Page[api.Event], err error) {
	const probe = 200
	limit, badLimit := projections.Limit(query.Paging)
	upper, badCursor := projections.ParsePosition(query.Cursor)
	if err := cmp.Or(s.require(api.RoleAdmin, "read the log"), badLimit, badCursor); err != nil {
		return page, err
	}
	if head := s.engine.Seen(); query.Cursor == "" || upper > head {
		upper = head
	}
	for span := events.Position(probe); upper > 0; {
		span = min(span, upper)
		query.Paging, query.After = api.Paging{Limit: probe}, projections.FormatPosition(upper-span)
		found, err := s.Events(ctx, query)
		if err != nil {
			return page, err
		}
		if reached, _ := projections.ParsePosition(found.Next); found.Next != "" && reached < upper && span > 1 {
			span /= 2
			continue
		}
		for _, event := range slices.Backward(found.Items) {
			if position, _ := projections.ParsePosition(event.Position); position > upper {
				continue
			} else if len(page.Items) == limit {
				page.Next = event.Position
				return page, nil
			}
			page.Items = append(page.Items, event)
		}
		upper, span = upper-span, 4*span
	}
	return page, nil
}
