package instances

import (
	"context"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// Comments lists an instance's comments.
func (h Handler) Comments(ctx context.Context, id string, part api.Paging) (api.Page[api.Comment], error) {
	view, err := h.Gate.Read(ctx, id)
	if err != nil {
		return api.Page[api.Comment]{}, err
	}
	from, limit, err := paging.Numbered(part)
	if err != nil {
		return api.Page[api.Comment]{}, err
	}
	comments, more := view.Comments(from, limit)
	page := api.Page[api.Comment]{Items: comments}
	if more {
		page.Next = strconv.Itoa(from + len(comments))
	}
	return page, nil
}
