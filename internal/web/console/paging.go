package console

import (
	"maps"

	"github.com/flowledger/flowledger/api"
)

// pager holds the addresses of a list's other pages, where there are any.
type pager struct{ First, Next string }

func (v *visit) paging() api.Paging { return api.Paging{Cursor: v.request.URL.Query().Get("cursor")} }

func (v *visit) pager(next string) (p pager) {
	query := maps.Clone(v.request.URL.Query())
	if query.Has("cursor") {
		query.Del("cursor")
		p.First = "?" + query.Encode()
	}
	if next != "" {
		query.Set("cursor", next)
		p.Next = "?" + query.Encode()
	}
	return p
}

// maxRows is how much of a list is read for a page that shows it whole.
const maxRows = 5000

// readAll reads a list to its end, or to maxRows, in which case Next is set.
func readAll[T any](list func(api.Paging) (api.Page[T], error)) (all api.Page[T], err error) {
	for {
		page, err := list(api.Paging{Limit: 1000, Cursor: all.Next})
		all.Items, all.Next = append(all.Items, page.Items...), page.Next
		if err != nil || all.Next == "" || len(all.Items) >= maxRows {
			return all, err
		}
	}
}
