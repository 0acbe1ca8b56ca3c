package outbox

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/outboxorders"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
)

// An order is an event, which is how it reaches whichever node has the lease, and outlives a crash.

// Retry makes a delivery pending and due, whatever its status. The caller's rights are not checked.
func (r Records) Retry(ctx context.Context, caller *access.Caller, queue, id string) (api.NoticeDelivery, error) {
	all, err := r.read(ctx, caller, queue)
	if err != nil {
		return api.NoticeDelivery{}, err
	}
	i := slices.IndexFunc(all, func(d listed) bool { return d.ID == id })
	if i < 0 {
		return api.NoticeDelivery{}, api.NotFound.Errorf("there is no delivery %.60q; only the latest are kept", id)
	}
	if err := r.order(ctx, caller, queue, &events.RetryOrdered{DeliveryID: id}); err != nil {
		return api.NoticeDelivery{}, err
	}
	all[i].hurry()
	return all[i].present(api.DeliveryPending), nil
}

// RetryPending makes all pending deliveries due, as when their receiver has been mended.
func (r Records) RetryPending(ctx context.Context, caller *access.Caller, queue string) error {
	return r.order(ctx, caller, queue, &events.RetryOrdered{})
}

// Discard forgets the deliveries of a receiver that is gone.
func (r Records) Discard(ctx context.Context, caller *access.Caller, queue string) error {
	return r.order(ctx, caller, queue, &events.DiscardOrdered{})
}

func (r Records) order(ctx context.Context, caller *access.Caller, queue string, order events.Fact) error {
	_, err := r.Store.Orders.Record(ctx, caller, queue, func(*outboxorders.State) ([]events.Fact, error) {
		return []events.Fact{order}, nil
	})
	return err
}

func (q Queue) orders() events.Stream { return events.KindOutbox.Stream(q.Tenant, q.Name) }

// obeyOrders carries out those that the book has not seen.
func (q *queue) obeyOrders(ctx context.Context) error {
	for {
		page, err := q.turn.store.Log.ReadStream(ctx, q.orders(), q.book.Orders, pageEvents)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, e := range events.DecodeAll(page) {
			if err := q.obey(ctx, &e); err != nil {
				return err
			}
			q.book.Orders, q.changed = e.Revision+1, true
		}
	}
}

func (q *queue) obey(ctx context.Context, e *events.Event) error {
	switch order := e.Fact.(type) {
	case *events.DiscardOrdered:
		return q.book.discard(ctx)
	case *events.RetryOrdered:
		if order.DeliveryID == "" {
			for _, d := range q.book.Pending {
				d.hurry()
			}
			return nil
		}
		named, err := q.book.reopen(ctx, order.DeliveryID)
		if err != nil || named == nil {
			return err
		}
		named.RetriedAt = e.At
		for _, d := range q.book.Pending {
			// It cannot pass the earlier ones of its line, so they are hurried too.
			if d.line() == named.line() {
				d.hurry()
			}
		}
	}
	return nil
}
