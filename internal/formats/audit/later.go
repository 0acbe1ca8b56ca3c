package audit

import (
	"io"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// LaterErasures are those of a newer backup, to be applied to an older one of the same log. The zero value has none.
type LaterErasures struct {
	// first is the hash of the log's first event.
	first    events.Hash
	byStream map[events.Stream][]events.Event
	// tails are where those streams end in the older backup.
	tails map[events.Stream]events.Tail
}

// ReadErasures verifies a backup, and keeps its erasures.
func ReadErasures(newer io.Reader) (LaterErasures, error) {
	later := LaterErasures{byStream: map[events.Stream][]events.Event{}, tails: map[events.Stream]events.Tail{}}
	verdict, err := VerifyBackup(newer, nil, func(e *events.Event) {
		if later.first == (events.Hash{}) {
			later.first = e.Hash
		}
		if events.IsErasure(e.Type) {
			later.byStream[e.Stream] = append(later.byStream[e.Stream], *e)
		}
	})
	if err == nil && !verdict.OK {
		err = api.Malformed.Errorf("nothing was restored: in the backup with the erasures, %s", verdict.Fault)
	}
	return later, err
}

// observer follows the older backup, and says afterwards whether it is of the same log.
func (later LaterErasures) observer() (observe Observer, check func() error) {
	var first events.Hash
	observe = func(e *events.Event) {
		if first == (events.Hash{}) {
			first = e.Hash
		}
		if later.byStream[e.Stream] != nil {
			later.tails[e.Stream] = events.Tail{Length: e.Revision + 1, Hash: e.Hash}
		}
	}
	return observe, func() error {
		if later.byStream != nil && first != (events.Hash{}) && first != later.first {
			return api.WrongState.Errorf("nothing was restored: the backup with the erasures is of another log")
		}
		return nil
	}
}

func (later LaterErasures) covers(e *events.Event) bool {
	return slices.ContainsFunc(later.byStream[e.Stream], func(erasure events.Event) bool { return erasure.Covers(e) })
}

// spare leaves out the files that are erased.
func (later LaterErasures) spare(files []StoredFile) []StoredFile {
	return slices.DeleteFunc(files, func(file StoredFile) bool {
		return later.byStream[events.KindFile.Stream(file.Tenant, file.ID)] != nil
	})
}

// missing gives, in the order of their times, copies of the erasures that the older backup lacks, which continue its
// streams.
func (later LaterErasures) missing() (copies []events.Event, err error) {
	for stream, tail := range later.tails {
		for _, erasure := range events.DecodeAll(later.byStream[stream]) {
			if erasure.Revision < later.tails[stream].Length {
				continue
			}
			fact, err := events.Decode(&erasure)
			if err != nil {
				return nil, err
			}
			stamp := events.Stamp{At: erasure.At, Actor: erasure.Actor, Via: erasure.Via}
			chained, err := events.Chain(stream, tail, stamp, []events.Fact{fact})
			if err != nil {
				return nil, err
			}
			copies, tail = append(copies, chained...), events.Tail{Length: tail.Length + 1, Hash: chained[0].Hash}
		}
	}
	slices.SortStableFunc(copies, func(a, b events.Event) int { return a.At.Compare(b.At) })
	return copies, nil
}
