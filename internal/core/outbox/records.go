package outbox

import (
	"context"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Records are any node's way to the queues of a caller's tenant, as the node that sends last saved them. They check
// nobody's rights.
type Records struct{ Store *repository.Store }

type listed struct {
	*delivery
	status api.DeliveryStatus
}

// Total says how a queue is doing.
func (r Records) Total(ctx context.Context, caller *access.Caller, queue string) (api.DeliveryTotal, error) {
	b, err := readBook(ctx, r.Store.Log, Queue{caller.Tenant, queue})
	if err != nil {
		return api.DeliveryTotal{}, repository.LogFailure(ctx, err)
	}
	return api.DeliveryTotal{
		Pending: len(b.Pending), More: len(b.Pending) >= window, Failed: b.Failed.length(), LastError: b.LastError,
	}, nil
}

// List gives a queue's deliveries, newest first.
func (r Records) List(
	ctx context.Context, caller *access.Caller, queue string, query api.DeliveryQuery,
) (api.Page[api.NoticeDelivery], error) {
	var page api.Page[api.NoticeDelivery]
	statuses := []api.DeliveryStatus{"", api.DeliveryPending, api.DeliveryDelivered, api.DeliveryFailed}
	if !slices.Contains(statuses, query.Status) {
		return page, api.InvalidRequest.Errorf("%.40q is no status; ask for pending, delivered or failed", query.Status)
	}
	below, limit, err := paging.Numbered(query.Paging)
	if err != nil {
		return page, err
	}
	all, err := r.read(ctx, caller, queue)
	if err != nil {
		return page, err
	}
	all = slices.DeleteFunc(all, func(d listed) bool {
		return query.Cursor != "" && d.Number >= below || query.Status != "" && d.status != query.Status
	})
	if len(all) > limit {
		all, page.Next = all[:limit], strconv.Itoa(all[limit-1].Number)
	}
	for _, d := range all {
		page.Items = append(page.Items, d.present(d.status))
	}
	return page, nil
}

// read gives all that a queue keeps, newest first. One whose retry has been ordered is pending already.
func (r Records) read(ctx context.Context, caller *access.Caller, name string) ([]listed, error) {
	queue := Queue{caller.Tenant, name}
	b, err := readBook(ctx, r.Store.Log, queue)
	if err != nil {
		return nil, repository.LogFailure(ctx, err)
	}
	ordered := map[string]bool{}
	err = r.Store.Replay(ctx, queue.orders(), b.Orders, func(e *events.Event) error {
		if retry, is := e.Fact.(*events.RetryOrdered); is {
			ordered[retry.DeliveryID] = true
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	var all []listed
	// A page may be newer than the book, or hold what a crash left there. The book's word counts.
	seen := map[string]bool{}
	add := func(deliveries []*delivery, status api.DeliveryStatus) {
		for _, d := range deliveries {
			switch {
			case seen[d.ID]:
			case ordered[d.ID]:
				all = append(all, listed{d, api.DeliveryPending})
			default:
				all = append(all, listed{d, status})
			}
			seen[d.ID] = true
		}
	}
	add(b.Pending, api.DeliveryPending)
	add(b.Delivered.Recent, api.DeliveryDelivered)
	add(b.Failed.Recent, api.DeliveryFailed)
	for _, s := range b.shelves() {
		for page := range s.Lengths {
			kept, err := b.readPage(ctx, s, page)
			if err != nil {
				return nil, repository.LogFailure(ctx, err)
			}
			add(kept, s.status)
		}
	}
	slices.SortFunc(all, func(a, b listed) int { return b.Number - a.Number })
	return all, nil
}
