package outbox

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/notice"
)

// outcome is how an attempt ended.
type outcome struct {
	delivery *delivery
	err      error
}

// heads yields the deliveries that could be sent once they are due: the first of each line, while there is room.
func (q *queue) heads() iter.Seq[*delivery] {
	return func(yield func(*delivery) bool) {
		clear(q.lines)
		for _, d := range q.book.Pending {
			if q.sending == q.turn.AtOnce {
				return
			}
			isFirst := !q.lines[d.line()]
			q.lines[d.line()] = true
			if isFirst && !d.sending && !yield(d) {
				return
			}
		}
	}
}

// sendDue begins the attempts whose time has come, and notes when the next one's will.
func (q *queue) sendDue() {
	now := q.turn.store.Now()
	q.nextAt = time.Time{}
	for d := range q.heads() {
		if d.NextAt.After(now) {
			if q.nextAt.IsZero() || d.NextAt.Before(q.nextAt) {
				q.nextAt = d.NextAt
			}
			continue
		}
		d.sending = true
		q.sending++
		copied := *d
		go func() { q.outcomes <- outcome{d, q.attempt(q.turn.sending, &copied)} }()
	}
}

func (q *queue) attempt(ctx context.Context, d *delivery) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Permanent(fmt.Errorf("the server has a fault: %v", cause))
		}
	}()
	if d.notice == nil {
		reader := notice.Reader{Log: q.turn.store.Log}
		notices, err := reader.At(ctx, d.Stream, d.Revision)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(notices, func(n *notice.Notice) bool { return idOf(q.Queue, n, d.To) == d.ID })
		if i < 0 {
			return ErrNeedless // Its instance has been erased.
		}
		d.notice = notices[i]
	}
	return q.turn.Channel.Send(ctx, Message{ID: d.ID, Queue: q.Queue, To: d.To, Notice: d.notice})
}

// settle enters an attempt in the book.
func (q *queue) settle(ended outcome) {
	d, b := ended.delivery, q.book
	d.sending = false
	q.sending--
	i := slices.Index(b.Pending, d)
	wasCutShort := ended.err != nil && q.turn.working.Err() != nil
	if i < 0 || wasCutShort {
		return
	}
	if errors.Is(ended.err, ErrNeedless) {
		b.Pending, q.changed = slices.Delete(b.Pending, i, i+1), true
		return
	}
	status := d.attempted(ended.err, q.turn.store.Now())
	b.LastError = d.LastError
	switch status {
	case api.DeliveryPending:
		q.turn.Retried.Add(1)
		q.attempted = true
		return
	case api.DeliveryDelivered:
		q.turn.Delivered.Add(1)
		b.Delivered.Recent = append(b.Delivered.Recent, d)
	case api.DeliveryFailed:
		q.turn.Failed.Add(1)
		b.Failed.Recent = append(b.Failed.Recent, d)
	}
	d.notice = nil
	b.Pending, q.changed = slices.Delete(b.Pending, i, i+1), true
}
