package instances

import (
	"context"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// Trail lists each visit to a node.
func (h Handler) Trail(ctx context.Context, id string, part api.Paging) (api.Page[api.Visit], error) {
	view, err := h.Gate.Read(ctx, id)
	if err != nil {
		return api.Page[api.Visit]{}, err
	}
	from, limit, err := paging.Numbered(part)
	if err != nil {
		return api.Page[api.Visit]{}, err
	}
	visits, more := view.Trail(ctx, from, limit)
	page := api.Page[api.Visit]{Items: visits}
	if more {
		page.Next = strconv.Itoa(from + len(visits))
	}
	return page, nil
}
