package feed

import (
	"container/list"
	"math"

	"github.com/flowledger/flowledger/events"
)

// windowBytes bounds the data of one tenant's messages under way.
const windowBytes = 16 << 20

// windows keeps count of a subscription's unacknowledged events. Each tenant has a window of its own, so that one
// whose messages are slow or failing holds up no other. It is not safe for concurrent use.
type windows struct {
	size     int
	byTenant map[string]*window
	// all holds every pending event, oldest first, and waiting counts those that are in no window yet.
	all     list.List
	waiting int
}

type window struct {
	count, bytes int
	// queue waits for room, oldest first.
	queue []*pending
}

// pending is an event that has not been acknowledged. It is small, so that very many can wait.
type pending struct {
	stream          events.Stream
	revision, bytes int
	// before is the position of the event before it in the log.
	before events.Position
	place  *list.Element
}

func (w *windows) areEmpty() bool { return w.all.Len() == 0 }

// beforeOldest is the position up to which nothing is pending.
func (w *windows) beforeOldest() events.Position {
	if w.areEmpty() {
		return math.MaxUint64
	}
	return w.all.Front().Value.(*pending).before
}

func (w *windows) hasRoom(tenant string) bool {
	own := w.byTenant[tenant]
	return own == nil || own.count < w.size && own.bytes < windowBytes
}

// add takes an event, and reports whether its window has admitted it. If not, it waits in the queue.
func (w *windows) add(before events.Position, e *events.Event) (added *pending, admitted bool) {
	added = &pending{stream: e.Stream, revision: e.Revision, bytes: len(e.Data), before: before}
	added.place = w.all.PushBack(added)
	tenant := e.Stream.Tenant()
	if w.byTenant[tenant] == nil {
		w.byTenant[tenant] = &window{}
	}
	own := w.byTenant[tenant]
	if !w.hasRoom(tenant) {
		own.queue = append(own.queue, added)
		w.waiting++
		return added, false
	}
	own.count, own.bytes = own.count+1, own.bytes+added.bytes
	return added, true
}

// remove ends an event that was admitted, and gives those that its window admits instead.
func (w *windows) remove(done *pending) (admitted []*pending) {
	w.all.Remove(done.place)
	tenant := done.stream.Tenant()
	own := w.byTenant[tenant]
	own.count, own.bytes = own.count-1, own.bytes-done.bytes
	for len(own.queue) > 0 && w.hasRoom(tenant) {
		next := own.queue[0]
		admitted, own.queue = append(admitted, next), own.queue[1:]
		own.count, own.bytes = own.count+1, own.bytes+next.bytes
		w.waiting--
	}
	if own.count == 0 {
		delete(w.byTenant, tenant)
	}
	return admitted
}
