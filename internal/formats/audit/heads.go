package audit

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/disk"
)

const streamsInMemory = 50_000

// head is how far a stream has been read. The zero head is that of a stream not met yet.
type head struct {
	length int
	hash   events.Hash
	gaps   gaps
}

func (h head) encode() []byte {
	value := h.hash[:]
	for _, number := range [...]int{h.length, h.gaps.whole, h.gaps.partial} {
		value = binary.BigEndian.AppendUint64(value, uint64(number))
	}
	return value
}

func decodeHead(value []byte) head {
	number := func(i int) int { return int(binary.BigEndian.Uint64(value[len(events.Hash{})+8*i:])) }
	return head{hash: events.Hash(value), length: number(0), gaps: gaps{whole: number(1), partial: number(2)}}
}

// heads holds every stream's head: the recent ones in memory, and the rest, if
// there are many, in a temporary database.
type heads struct {
	limit  int
	recent map[events.Stream]head

	dir    string
	folder *disk.Folder
	older  *disk.DB
}

func newHeads(limit int) *heads { return &heads{limit: limit, recent: map[events.Stream]head{}} }

func (h *heads) get(stream events.Stream) (head, error) {
	if found, known := h.recent[stream]; known || h.older == nil {
		return found, nil
	}
	value, closer, err := h.older.Get([]byte(stream))
	if errors.Is(err, pebble.ErrNotFound) {
		return head{}, nil
	} else if err != nil {
		return head{}, err
	}
	return decodeHead(value), closer.Close()
}

func (h *heads) set(stream events.Stream, to head) error {
	h.recent[stream] = to
	if len(h.recent) < h.limit {
		return nil
	}
	if err := h.spill(); err != nil {
		return fmt.Errorf("cannot keep notes in the temporary folder: %w", err)
	}
	clear(h.recent)
	return nil
}

func (h *heads) spill() (err error) {
	if h.older == nil {
		h.dir, err = os.MkdirTemp("", "flowledger-verify-")
		if err != nil {
			return err
		}
		h.folder, err = disk.Claim(nil, h.dir, nil)
		if err != nil {
			return err
		}
		h.older, err = h.folder.Open(&pebble.Options{DisableWAL: true, CacheSize: 48 << 20})
		if err != nil {
			return err
		}
	}
	batch := h.older.NewBatch()
	for _, stream := range slices.Sorted(maps.Keys(h.recent)) {
		_ = batch.Set([]byte(stream), h.recent[stream].encode(), nil)
	}
	return h.older.Await(func() error { return errors.Join(batch.Commit(pebble.NoSync), batch.Close()) })
}

// withGaps finds a stream that has some, and says how many.
func (h *heads) withGaps() (events.Stream, int, error) {
	for _, stream := range slices.Sorted(maps.Keys(h.recent)) {
		if count := h.recent[stream].gaps.total(); count > 0 {
			return stream, count, nil
		}
	}
	if h.older == nil {
		return "", 0, nil
	}
	iter, err := h.older.NewIter(nil)
	if err != nil {
		return "", 0, err
	}
	for more := iter.First(); more; more = iter.Next() {
		stream, count := events.Stream(iter.Key()), decodeHead(iter.Value()).gaps.total()
		if _, superseded := h.recent[stream]; count > 0 && !superseded {
			return stream, count, iter.Close()
		}
	}
	return "", 0, iter.Close()
}

func (h *heads) close() {
	if h.older != nil {
		_ = h.older.Await(h.older.Close)
	}
	if h.folder != nil {
		_ = h.folder.Release()
	}
	if h.dir != "" {
		_ = os.RemoveAll(h.dir)
	}
}
