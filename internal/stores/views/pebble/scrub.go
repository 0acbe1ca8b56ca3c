package pebble

import (
	"context"
	"errors"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"github.com/flowledger/flowledger/internal/stores/disk"
	"github.com/flowledger/flowledger/projections"
)

// Scrub implements [projections.Views]. Pebble keeps a deleted key for as long as it likes, and users' text is in keys
// too. So what is live moves to new shelves, and the old ones are dropped whole.
func (v *Views) Scrub(ctx context.Context, spared []projections.Space) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.db == nil {
		return errClosed
	}
	if v.db.Damaged() {
		return v.mend()
	}
	dropped, err := v.moveShelves(spared)
	if err != nil {
		return err
	}
	if err := v.db.Purge(ctx, dropped); err != nil {
		return err
	}
	purged := v.db
	v.db = nil
	if err := errors.Join(purged.Await(purged.Close), v.open()); err != nil {
		return err
	}
	return v.folder.DropOldManifests()
}

// moveShelves gives the ranges that hold nothing live after it.
func (v *Views) moveShelves(spared []projections.Space) (dropped []disk.Range, err error) {
	batch, shelves, firstNew := v.db.NewBatch(), map[*space]uint32{}, v.lastShelf+1
	kept := []uint32{firstNew}
	for name, s := range v.spaces {
		if slices.Contains(spared, name) {
			kept = append(kept, s.shelf)
			continue
		}
		shelves[s] = v.nextShelf()
		_ = batch.Set(spaceKey(name), spaceValue(shelves[s], s.checkpoint), nil)
		if err := v.copyShelf(batch, s.shelf, shelves[s]); err != nil {
			return nil, errors.Join(err, batch.Close())
		}
	}
	slices.Sort(kept)
	from := uint32(0)
	for _, shelf := range kept {
		if from < shelf {
			dropped = append(dropped, disk.Range{Start: shelfKey(nil, from), End: shelfKey(nil, shelf)})
			_ = batch.DeleteRange(shelfKey(nil, from), shelfKey(nil, shelf), nil)
		}
		from = shelf + 1
	}
	if err := v.apply(batch); err != nil {
		return nil, err
	}
	for s, shelf := range shelves {
		s.shelf = shelf
	}
	return dropped, nil
}

func (v *Views) copyShelf(batch *pebble.Batch, from, to uint32) error {
	iter, err := v.db.NewIter(&pebble.IterOptions{LowerBound: shelfKey(nil, from), UpperBound: shelfKey(nil, from+1)})
	if err != nil {
		return err
	}
	key := shelfKey(nil, to)
	for width, more := len(key), iter.First(); more; more = iter.Next() {
		key = append(key[:width], iter.Key()[width:]...)
		_ = batch.Set(key, iter.Value(), nil)
	}
	return iter.Close()
}
