package index

import (
	"cmp"
	"context"
	"fmt"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
)

// tracked is an instance as far as the index has followed it, with the positions that its state does not keep.
type tracked struct {
	state *instance.State
	// length is the number of its events so far, and bytes their size.
	length, bytes int
	ord           int64
	// opened holds the ord of each item, and closed the position at which each of its ClosedItems closed.
	opened, closed []int64
	forwards       []forward
	// damage is why an event could not be applied. The instance then changes no more, until it is deleted.
	damage error
}

// forward is someone's passing on of an item.
type forward struct {
	by       string
	item     events.ItemNumber
	position int64
}

func (t *tracked) apply(e *events.Event) {
	t.length, t.bytes = e.Revision+1, t.bytes+len(e.Data)
	if e.Revision == 0 {
		t.ord = int64(e.Position)
	}
	_, deletes := e.Fact.(*events.InstanceDeleted)
	deletes = deletes || events.ErasesInstance(e.Fact)
	opened, opens := e.Fact.(*events.WorkItemOpened)
	if t.damage == nil && opens && int(opened.Number) != len(t.opened)+1 {
		t.damage = fmt.Errorf("item %d opens out of turn", opened.Number)
	}
	if t.damage != nil && !deletes {
		return
	}
	if err := t.state.Apply(e.Fact, e.At, e.Actor); err != nil {
		t.damage = cmp.Or(t.damage, err)
	}
	if t.state.Erased {
		return
	}
	if opens {
		t.opened = append(t.opened, int64(e.Position))
	}
	if f, forwards := e.Fact.(*events.WorkItemForwarded); forwards && t.state.Item(f.Number) != nil {
		t.forwards = append(t.forwards, forward{e.Actor, f.Number, int64(e.Position)})
	}
	for len(t.closed) < len(t.state.ClosedItems()) {
		t.closed = append(t.closed, int64(e.Position))
	}
}

func (t *tracked) ordOf(item *instance.Item) int64 { return t.opened[item.Number-1] }

func (t *tracked) weight() int { return t.state.Weight() + 2*min(t.bytes, values.MaxBytes) }

// states keeps the instances that changed lately, in two generations. Any other is read from the log.
type states struct {
	log        events.Log
	young, old map[events.Stream]*tracked
	// weight is that of the young, who grow old when it passes half of the budget.
	weight, budget int
}

// take gives an instance as it was before an event. It is the caller's until they keep it.
func (s *states) take(ctx context.Context, before *events.Event) (*tracked, error) {
	t := cmp.Or(s.young[before.Stream], s.old[before.Stream])
	if s.young[before.Stream] != nil {
		s.weight -= t.weight()
	}
	delete(s.young, before.Stream)
	delete(s.old, before.Stream)
	// One that is ahead has seen a batch that was not committed.
	if t == nil || t.length > before.Revision {
		_, _, id := before.Stream.Parts()
		t = &tracked{state: instance.New(id)}
	}
	for t.length < before.Revision {
		page, err := s.log.ReadStream(ctx, before.Stream, t.length, min(before.Revision-t.length, 1000))
		if err != nil {
			return nil, err
		}
		if len(page) == 0 {
			return nil, fmt.Errorf("stream %q ends before its event %d", before.Stream, before.Revision)
		}
		page = events.DecodeAll(page)
		for i := range page {
			t.apply(&page[i])
		}
	}
	return t, nil
}

func (s *states) keep(stream events.Stream, t *tracked) {
	if t.state.Ended() || !t.state.Exists() {
		return
	}
	if s.young == nil || s.weight > s.budget/2 {
		s.old, s.young, s.weight = s.young, map[events.Stream]*tracked{}, 0
	}
	s.young[stream] = t
	s.weight += t.weight()
}
