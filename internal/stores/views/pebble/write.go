package pebble

import (
	"context"

	"github.com/cockroachdb/pebble/v2"

	"github.com/flowledger/flowledger/projections"
)

// Set, Delete and DeleteRange fail only on an indexed batch, and none here is.

// Commit implements [projections.Views].
func (v *Views) Commit(
	ctx context.Context, name projections.Space, expected, next string, changes projections.Changes,
) error {
	s, err := v.enter(ctx, name)
	if err != nil {
		return err
	}
	defer v.mu.RUnlock()

	batch := v.db.NewBatch()
	var room [256]byte
	_ = batch.Set(spaceKey(name), spaceValue(s.shelf, next), nil)
	for _, document := range changes.Put {
		_ = batch.Set(s.key(room[:], documentTag, document.Key), document.Value, nil)
	}
	for _, key := range changes.Delete {
		_ = batch.Delete(s.key(room[:], documentTag, key), nil)
	}
	for _, entry := range changes.Add {
		_ = batch.Set(s.key(room[:], entryTag, entry), nil, nil)
	}
	for _, entry := range changes.Remove {
		_ = batch.Delete(s.key(room[:], entryTag, entry), nil)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.checkpoint != expected {
		_ = batch.Close()
		return projections.ErrCheckpointMoved
	}
	if err := v.apply(batch); err != nil {
		return err
	}
	s.checkpoint = next
	s.gaps.fill(changes.Add)
	return nil
}

// Replace implements [projections.Views].
func (v *Views) Replace(_ context.Context, name, with projections.Space, expected string) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	source, err := v.prepare(with)
	if err != nil {
		return err
	}
	if source.checkpoint != expected {
		return projections.ErrCheckpointMoved
	}
	if name == with {
		return nil
	}
	batch := v.dropping(name)
	_ = batch.Delete(spaceKey(with), nil)
	_ = batch.Set(spaceKey(name), spaceValue(source.shelf, source.checkpoint), nil)
	if err := v.apply(batch); err != nil {
		return err
	}
	v.spaces[name] = source
	delete(v.spaces, with)
	return nil
}

// Clear implements [projections.Views].
func (v *Views) Clear(_ context.Context, name projections.Space) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if _, err := v.prepare(name); err != nil {
		return err
	}
	if err := v.apply(v.dropping(name)); err != nil {
		return err
	}
	delete(v.spaces, name)
	return nil
}

// dropping starts a batch that removes a space.
func (v *Views) dropping(name projections.Space) *pebble.Batch {
	batch := v.db.NewBatch()
	if s := v.spaces[name]; s != nil {
		_ = batch.Delete(spaceKey(name), nil)
		_ = batch.DeleteRange(shelfKey(nil, s.shelf), shelfKey(nil, s.shelf+1), nil)
	}
	return batch
}

// apply refuses while the disk is full, well before Pebble would stall the write with readers locked out.
func (v *Views) apply(batch *pebble.Batch) error {
	defer batch.Close()
	if err := context.Cause(v.db.Writable()); err != nil {
		return err
	}
	return batch.Commit(pebble.NoSync)
}
