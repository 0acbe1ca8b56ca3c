package definitions

import (
	"context"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// Versions lists a definition's versions, newest first.
func (h Handler) Versions(ctx context.Context, id string, part api.Paging) (api.Page[api.Version], error) {
	page := api.Page[api.Version]{Items: []api.Version{}}
	state, _, err := h.selectVersion(ctx, id, api.Latest)
	if err != nil {
		return page, err
	}
	from, limit, err := paging.Numbered(part)
	if err != nil {
		return page, err
	}
	for _, version := range slices.Backward(state.Versions) {
		if from != 0 && version.Number > from {
			continue
		}
		if len(page.Items) == limit {
			page.Next = strconv.Itoa(version.Number)
			break
		}
		page.Items = append(page.Items, state.Present(version))
	}
	return page, nil
}
