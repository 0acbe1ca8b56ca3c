package outbox

import (
	"context"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

const (
	// window is how many pending deliveries stop a queue from reading on. One append may take it past that.
	window = 1000
	// Finished deliveries are kept in pages, of which the oldest is written over.
	pageLength, deliveredPages, failedPages = 100, 10, 50
)

// book is a queue's slot. Each notice up to After is pending or has been finished.
type book struct {
	After events.Position `json:"after"`
	// Count is the Number of the last delivery, and Orders how many of those have been obeyed.
	Count  int `json:"count"`
	Orders int `json:"orders,omitempty"`
	// Pending is in the order of the numbers.
	Pending   []*delivery `json:"pending,omitempty"`
	Delivered shelf       `json:"delivered"`
	Failed    shelf       `json:"failed"`
	LastError string      `json:"lastError,omitempty"`

	slots events.Slots
	slot  string
}

// shelf holds finished deliveries. Each full page goes into a slot of its own, so that the book stays small.
type shelf struct {
	Recent []*delivery `json:"recent,omitempty"`
	// Lengths has that of each page, and Next is the page to write.
	Lengths []int `json:"lengths,omitempty"`
	Next    int   `json:"next,omitempty"`

	status api.DeliveryStatus
	pages  int
}

func (s *shelf) length() int {
	total := len(s.Recent)
	for _, length := range s.Lengths {
		total += length
	}
	return total
}

func readBook(ctx context.Context, slots events.Slots, queue Queue) (*book, error) {
	slot := "queue/" + queue.Tenant + "/" + queue.Name
	b, _, err := readSlot[book](ctx, slots, slot)
	b.slots, b.slot = slots, slot
	b.Delivered.status, b.Delivered.pages = api.DeliveryDelivered, deliveredPages
	b.Failed.status, b.Failed.pages = api.DeliveryFailed, failedPages
	return &b, err
}

func (b *book) shelves() []*shelf { return []*shelf{&b.Failed, &b.Delivered} }

func (b *book) pageSlot(s *shelf, page int) string {
	return b.slot + "/" + string(s.status) + "/" + strconv.Itoa(page)
}

func (b *book) readPage(ctx context.Context, s *shelf, page int) ([]*delivery, error) {
	found, _, err := readSlot[[]*delivery](ctx, b.slots, b.pageSlot(s, page))
	return found, err
}

func (b *book) writePage(ctx context.Context, s *shelf, page int, deliveries []*delivery) error {
	if err := writeSlot(ctx, b.slots, b.pageSlot(s, page), events.AnyVersion, deliveries); err != nil {
		return err
	}
	if page == len(s.Lengths) {
		s.Lengths = append(s.Lengths, 0)
	}
	s.Lengths[page] = len(deliveries)
	return nil
}

// save needs no version. If a node that has lost the lease gets a last write in, the book is an older one that is
// true in itself, and some deliveries are made again.
func (b *book) save(ctx context.Context) error {
	for _, s := range b.shelves() {
		for len(s.Recent) >= pageLength {
			if err := b.writePage(ctx, s, s.Next, s.Recent[:pageLength]); err != nil {
				return err
			}
			s.Recent, s.Next = slices.Delete(s.Recent, 0, pageLength), (s.Next+1)%s.pages
		}
	}
	return writeSlot(ctx, b.slots, b.slot, events.AnyVersion, b)
}

// reopen gives a delivery, and makes it pending if it was finished. It gives nil for one that is no longer kept.
func (b *book) reopen(ctx context.Context, id string) (*delivery, error) {
	has := func(d *delivery) bool { return d.ID == id }
	pending := slices.IndexFunc(b.Pending, has)
	if pending >= 0 {
		return b.Pending[pending], nil
	}
	for _, s := range b.shelves() {
		i := slices.IndexFunc(s.Recent, has)
		if i >= 0 {
			d := b.insert(s.Recent[i])
			s.Recent = slices.Delete(s.Recent, i, i+1)
			return d, nil
		}
	}
	for _, s := range b.shelves() {
		for page := range s.Lengths {
			kept, err := b.readPage(ctx, s, page)
			if err != nil {
				return nil, err
			}
			i := slices.IndexFunc(kept, has)
			if i < 0 {
				continue
			}
			// The book has it before the page loses it.
			d := b.insert(kept[i])
			if err := writeSlot(ctx, b.slots, b.slot, events.AnyVersion, b); err != nil {
				return nil, err
			}
			return d, b.writePage(ctx, s, page, slices.Delete(kept, i, i+1))
		}
	}
	return nil, nil
}

func (b *book) insert(d *delivery) *delivery {
	i, _ := slices.BinarySearchFunc(b.Pending, d.Number, func(d *delivery, number int) int { return d.Number - number })
	b.Pending = slices.Insert(b.Pending, i, d)
	return d
}

// discard forgets every delivery.
func (b *book) discard(ctx context.Context) error {
	for _, s := range b.shelves() {
		for page := range s.Lengths {
			if err := b.writePage(ctx, s, page, nil); err != nil {
				return err
			}
		}
		s.Recent, s.Lengths, s.Next = nil, nil, 0
	}
	b.Pending, b.LastError = nil, ""
	return nil
}
