package outbox

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/notice"
)

const (
	// pageEvents is how many events a queue reads at a time.
	pageEvents = 256
	// saveEvery is the least time between two saves of a book.
	saveEvery = 100 * time.Millisecond
)

// queue works off one receiver's deliveries. One goroutine runs it, and each attempt has another.
type queue struct {
	Queue
	turn *turn
	// from is where its work began.
	from events.Position
	// call is guarded by the turn's lock.
	call     *call
	woken    chan struct{}
	outcomes chan outcome

	book    *book
	notices notice.Reader
	// erasings is the store's count when the queue last let go of what it had read.
	erasings uint64
	// through is how far the log holds events for it, and hasOrders that some may be waiting.
	through   events.Position
	hasOrders bool
	// sending counts the attempts under way, and nextAt is when the next is due, if any waits.
	sending int
	nextAt  time.Time
	lines   map[line]bool
	// counted is its share of the outbox's Pending.
	counted int
	// Since savedAt, changed means that deliveries have come or gone, and attempted that some have failed once more.
	savedAt            time.Time
	changed, attempted bool
}

func newQueue(t *turn, name Queue, from events.Position) *queue {
	return &queue{
		Queue: name, turn: t, from: from, notices: notice.Reader{Log: t.store.Log}, lines: map[line]bool{},
		woken: make(chan struct{}, 1), outcomes: make(chan outcome, t.AtOnce),
	}
}

// run works until nothing is left or the turn ends.
func (q *queue) run() {
	ctx := q.turn.working
	trouble := q.turn.trouble.of(slog.String("tenant", q.Tenant), slog.String("queue", q.Name))
	defer q.count(0)
	for ctx.Err() == nil {
		err := q.step(ctx)
		trouble.note(ctx, err)
		if err != nil {
			pause(ctx, time.Second)
			continue
		}
		if q.isIdle() && q.turn.retire(q) {
			return
		}
		q.rest(ctx)
	}
	for q.sending > 0 {
		q.settle(<-q.outcomes)
	}
	if (q.changed || q.attempted) && q.turn.held.Err() == nil {
		trouble.note(q.turn.held, q.book.save(q.turn.held))
	}
}

// step does all that can be done now.
func (q *queue) step(ctx context.Context) error {
	if q.book == nil {
		loaded, err := readBook(ctx, q.turn.store.Log, q.Queue)
		if err != nil {
			return err
		}
		q.book = loaded
	}
	for len(q.outcomes) > 0 {
		q.settle(<-q.outcomes)
	}
	q.forgetErased()
	reading := q.read(ctx)
	q.count(len(q.book.Pending))
	saving := q.saveIfDue()
	q.sendDue()
	return errors.Join(reading, saving)
}

// forgetErased has all notices read again after an erasure.
func (q *queue) forgetErased() {
	if now := q.turn.store.Erasings(); now != q.erasings {
		q.erasings, q.notices = now, notice.Reader{Log: q.turn.store.Log}
		for _, d := range q.book.Pending {
			d.notice = nil
		}
	}
}

func (q *queue) saveIfDue() error {
	wait, isUnsaved := q.untilSave()
	if !isUnsaved || wait > 0 {
		return nil
	}
	if err := q.book.save(q.turn.held); err != nil {
		return err
	}
	q.savedAt, q.changed, q.attempted = time.Now(), false, false
	return nil
}

func (q *queue) count(pending int) {
	q.turn.Pending.Add(int64(pending - q.counted))
	q.counted = pending
}

// untilSave lets a long book wait longer, and much longer for failed attempts alone, since losing those costs little.
func (q *queue) untilSave() (wait time.Duration, isUnsaved bool) {
	perSave := 4
	if q.changed {
		perSave = 200
	}
	return saveEvery*time.Duration(1+len(q.book.Pending)/perSave) - time.Since(q.savedAt), q.changed || q.attempted
}

func (q *queue) isIdle() bool {
	return len(q.book.Pending) == 0 && q.sending == 0 && !q.changed && !q.attempted && q.book.After >= q.through
}

// canRead waits for some room in a window that is emptying, so that no page is read for the sake of one delivery.
func (q *queue) canRead() bool {
	room := window - len(q.book.Pending)
	return q.book.After < q.through && (room > window/10 || room > 0 && q.sending == 0)
}

// rest waits until there is something to do.
func (q *queue) rest(ctx context.Context) {
	if q.canRead() {
		return
	}
	var save <-chan time.Time
	wait, isUnsaved := q.untilSave()
	if isUnsaved {
		save = time.After(wait)
	}
	due := make(chan struct{}, 1)
	if !q.nextAt.IsZero() {
		defer q.turn.store.Clock.WakeAt(q.nextAt, func() { due <- struct{}{} })()
	}
	select {
	case ended := <-q.outcomes:
		q.settle(ended)
	case <-q.woken:
	case <-due:
	case <-save:
	case <-ctx.Done():
	}
}

// read takes in orders, and a page of the log if there is room.
func (q *queue) read(ctx context.Context) error {
	c := q.turn.takeCall(q)
	if c != nil {
		if q.book.After >= q.through {
			q.book.After = max(q.book.After, c.after) // Nothing in between concerns it.
		}
		q.through, q.hasOrders = c.through, q.hasOrders || c.hasOrders
	}
	if q.hasOrders {
		if err := q.obeyOrders(ctx); err != nil {
			return err
		}
		q.hasOrders = false
	}
	if !q.canRead() {
		return nil
	}
	page, err := q.turn.store.Log.ReadAll(ctx, q.book.After, pageEvents)
	if err != nil {
		return err
	}
	if len(page) == 0 {
		return fmt.Errorf("the log ends at position %d, before events that it had", q.book.After)
	}
	for len(page) > 0 && len(q.book.Pending) < window && q.book.After < q.through {
		length := 1 + slices.IndexFunc(page, func(e events.Event) bool { return e.Last })
		if err := q.add(ctx, page[:length]); err != nil {
			return err
		}
		q.book.After, page = page[length-1].Position, page[length:]
	}
	return nil
}

// add makes the deliveries of one append, all or none.
func (q *queue) add(ctx context.Context, appended []events.Event) error {
	first := &appended[0]
	if first.Stream.Tenant() != q.Tenant {
		return nil
	}
	notices, err := q.notices.Of(ctx, appended)
	if err != nil {
		return err
	}
	var made []*delivery
	for _, n := range notices {
		recipients, err := q.turn.Channel.Recipients(ctx, q.Queue, n)
		if err != nil {
			return err
		}
		for _, to := range recipients {
			made = append(made, &delivery{
				ID: idOf(q.Queue, n, to), Number: q.book.Count + len(made) + 1, Type: n.Type, To: to,
				Stream: first.Stream, Revision: first.Revision, At: n.Timestamp, notice: n,
			})
		}
	}
	q.book.Pending, q.book.Count = append(q.book.Pending, made...), q.book.Count+len(made)
	q.changed = q.changed || len(made) > 0
	return nil
}
