package pebble

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/disk"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// CanDestroy implements [events.Log].
func (*Log) CanDestroy() bool { return true }

// Erase implements [events.Log]. It writes each append again, and then has the files that held it rewritten.
func (l *Log) Erase(ctx context.Context, erasures []events.Event) error {
	if err := l.enter(ctx); err != nil {
		return err
	}
	defer l.readers.Done()
	l.erasing.Lock()
	defer l.erasing.Unlock()

	var positions []events.Position
	for some := range slices.Chunk(erasures, 256) {
		rewritten, err := l.rewrite(some)
		if err != nil {
			return classify(err)
		}
		positions = append(positions, rewritten...)
	}
	l.tail.Forget()
	return l.db.Purge(ctx, rangesOf(positions))
}

// rewrite gives the positions of the appends that some erasures cover, also of those that a crash left half done.
func (l *Log) rewrite(erasures []events.Event) (positions []events.Position, err error) {
	// One append may be covered twice, so the batch must show its own writes.
	batch := l.db.NewIndexedBatch()
	defer batch.Close()
	for i := range erasures {
		appends, err := l.appendsBefore(&erasures[i])
		if err != nil {
			return nil, err
		}
		for _, last := range appends {
			covered, err := eraseAppend(batch, last, &erasures[i])
			if err != nil {
				return nil, fmt.Errorf("position %d: %w", last, err)
			}
			if covered {
				positions = append(positions, last)
			}
		}
	}
	return positions, l.db.Await(func() error { return batch.Commit(pebble.NoSync) })
}

// appendsBefore gives the last position of each append of an event's stream, up to its own.
func (l *Log) appendsBefore(e *events.Event) (appends []events.Position, err error) {
	index, err := l.db.NewIter(&indexOptions)
	if err != nil {
		return nil, err
	}
	for more := index.SeekPrefixGE(indexKey(nil, e.Stream, 0)); more; more = index.Next() {
		appends = append(appends, events.Position(lastNumber(index.Value())))
		if int(lastNumber(index.Key())) >= e.Revision {
			break
		}
	}
	return appends, index.Close()
}

func eraseAppend(batch *pebble.Batch, last events.Position, erasure *events.Event) (covered bool, err error) {
	key := appendKey(nil, last)
	stored, closer, err := batch.Get(key)
	if err != nil {
		return false, err
	}
	erased, covered, err := record.Erase(stored, erasure)
	changes := err == nil && !bytes.Equal(erased, stored)
	if err := errors.Join(err, closer.Close()); err != nil || !changes {
		return covered, err
	}
	return covered, batch.Set(key, erased, nil)
}

// rangesOf joins positions that are likely to share a file, and leaves out the long stretches between them.
func rangesOf(positions []events.Position) (ranges []disk.Range) {
	const near = 20_000
	slices.Sort(positions)
	for i, position := range positions {
		if i == 0 || position-positions[i-1] > near {
			ranges = append(ranges, disk.Range{Start: appendKey(nil, position)})
		}
		ranges[len(ranges)-1].End = appendKey(nil, position+1)
	}
	return ranges
}
