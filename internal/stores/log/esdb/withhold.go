package esdb

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"

	"github.com/flowledger/flowledger/events"
)

// The server cannot change an event. So the erasures that have been carried out are noted in a stream, which each node
// keeps in memory, and what they cover is erased as it is read.

// withheld is the notes that a node has read.
type withheld struct {
	mu       sync.RWMutex
	notes    uint64
	erasures map[events.Stream][]events.Reference
}

// CanDestroy implements [events.Log].
func (*Log) CanDestroy() bool { return false }

// Erase implements [events.Log].
func (l *Log) Erase(ctx context.Context, erasures []events.Event) error {
	if err := l.usable(); err != nil {
		return err
	}
	if err := l.readNotes(ctx); err != nil {
		return err
	}
	for some := range slices.Chunk(l.withheld.lacking(erasures), 200) {
		written, err := l.write(ctx, l.names.withheld(), esdb.Any{}, note("DataWithheld", some))
		if err != nil {
			return err
		}
		err = untilReadable(ctx, func(ctx context.Context) (bool, error) {
			err := l.readNotes(ctx)
			return l.withheld.count() > written.NextExpectedVersion, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// readNotes takes in those that any node has written since.
func (l *Log) readNotes(ctx context.Context) error {
	const pageNotes = 64
	for more := true; more; {
		from := l.withheld.count()
		_, err := call(ctx, l.clients, func(ctx context.Context, client *esdb.Client) (none struct{}, err error) {
			options := esdb.ReadStreamOptions{From: esdb.Revision(from)}
			read, err := client.ReadStream(ctx, l.names.withheld(), options, pageNotes)
			if err != nil {
				return none, err
			}
			return none, receive(read, func(stored *esdb.RecordedEvent) (bool, error) { return true, l.withheld.add(stored) })
		})
		if err != nil {
			return err
		}
		more = l.withheld.count() >= from+pageNotes
	}
	return nil
}

func (w *withheld) count() uint64 {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.notes
}

func (w *withheld) add(stored *esdb.RecordedEvent) error {
	var erasures []events.Reference
	if err := json.Unmarshal(stored.Data, &erasures); err != nil {
		return fmt.Errorf("%w: in %q: %w", events.ErrDamaged, stored.StreamID, err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if stored.EventNumber < w.notes {
		return nil
	}
	if w.erasures == nil {
		w.erasures = map[events.Stream][]events.Reference{}
	}
	for _, erasure := range erasures {
		w.erasures[erasure.Stream] = append(w.erasures[erasure.Stream], erasure)
	}
	w.notes = stored.EventNumber + 1
	return nil
}

// lacking gives those of some erasures that have no note yet.
func (w *withheld) lacking(erasures []events.Event) (lacking []events.Reference) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	for i := range erasures {
		e := &erasures[i]
		reference := events.Reference{Stream: e.Stream, Revision: e.Revision, Type: e.Type}
		if !slices.Contains(w.erasures[e.Stream], reference) {
			lacking = append(lacking, reference)
		}
	}
	return lacking
}

// erase destroys the covered data of events that have just been read.
func (w *withheld) erase(read []events.Event) []events.Event {
	w.mu.RLock()
	defer w.mu.RUnlock()
	for i := range read {
		for _, noted := range w.erasures[read[i].Stream] {
			erasure := events.Event{Stream: noted.Stream, Revision: noted.Revision, Type: noted.Type}
			if erasure.Covers(&read[i]) {
				read[i].Erase()
			}
		}
	}
	return read
}

// withhold is erase with the notes of all nodes.
func (l *Log) withhold(ctx context.Context, read []events.Event) ([]events.Event, error) {
	if len(read) == 0 {
		return read, nil
	}
	if err := l.readNotes(ctx); err != nil {
		return nil, err
	}
	return l.withheld.erase(read), nil
}
