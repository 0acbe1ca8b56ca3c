package pebble

import (
	"bytes"
	"context"
	"errors"

	"github.com/cockroachdb/pebble/v2"

	"github.com/flowledger/flowledger/projections"
)

// Get implements [projections.Views].
func (v *Views) Get(ctx context.Context, name projections.Space, keys []string) ([][]byte, string, error) {
	s, err := v.enter(ctx, name)
	if err != nil {
		return nil, "", err
	}
	defer v.mu.RUnlock()
	s.mu.RLock()
	defer s.mu.RUnlock()

	documents := make([][]byte, len(keys))
	if len(keys) == 0 {
		return documents, s.checkpoint, nil
	}
	iter, err := v.db.NewIter(&pebble.IterOptions{UseL6Filters: true})
	if err != nil {
		return nil, "", err
	}
	var key []byte
	for i := 0; i < len(keys) && iter.Error() == nil; i++ {
		key = s.key(key, documentTag, keys[i])
		if iter.SeekPrefixGE(key) {
			documents[i] = bytes.Clone(iter.Value())
		}
	}
	if err := iter.Close(); err != nil {
		return nil, "", err
	}
	return documents, s.checkpoint, nil
}

// Scan implements [projections.Views].
func (v *Views) Scan(
	ctx context.Context, name projections.Space, ranges []projections.Range,
) ([][]string, string, error) {
	s, err := v.enter(ctx, name)
	if err != nil {
		return nil, "", err
	}
	defer v.mu.RUnlock()
	s.mu.RLock()
	defer s.mu.RUnlock()

	iter, err := v.db.NewIter(nil)
	if err != nil {
		return nil, "", err
	}
	entries := make([][]string, len(ranges))
	for i := 0; i < len(ranges) && err == nil; i++ {
		if r := ranges[i]; r.From < r.To && r.Limit > 0 {
			entries[i], err = s.scan(iter, r)
		}
	}
	if err := errors.Join(err, iter.Close()); err != nil {
		return nil, "", err
	}
	return entries, s.checkpoint, nil
}

// scan reads a range, going round the known gaps and noting new ones.
func (s *space) scan(iter *pebble.Iterator, r projections.Range) ([]string, error) {
	first, next := iter.First, iter.Next
	if r.Reverse {
		first, next = iter.Last, iter.Prev
	}
	var entries []string
	crossed := 0 // known gaps since the last entry
	iter.ResetStats()
	// reach notes that there is nothing between the last entry and a bound, if finding that out was costly.
	reach := func(from, to string) {
		if crossed > 1 || iter.Stats().InternalStats.PointCount > worthSkipping {
			if n := len(entries); n > 0 && r.Reverse {
				to = entries[n-1]
			} else if n > 0 {
				from = successor(entries[n-1])
			}
			s.gaps.note(gap{span: span{from, to}, reverse: r.Reverse})
		}
		crossed = 0
		iter.ResetStats()
	}

	for _, part := range s.gaps.around(r) {
		if part.from < part.to {
			iter.SetBounds(s.key(nil, entryTag, part.from), s.key(nil, entryTag, part.to))
			for more := first(); more; more = next() {
				entry := string(iter.Key()[prefixBytes:])
				if r.Reverse {
					reach(successor(entry), r.To)
				} else {
					reach(r.From, entry)
				}
				entries = append(entries, entry)
				if len(entries) == r.Limit {
					return entries, nil
				}
			}
			if err := iter.Error(); err != nil {
				return nil, err
			}
		}
		crossed++
	}
	crossed--
	reach(r.From, r.To)
	return entries, nil
}
