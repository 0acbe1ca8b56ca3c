// Package pebble is the embedded store of read models. It keeps no journal: a
// crash takes every space back to the last flush, checkpoint and contents together.
package pebble

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/flowledger/flowledger/internal/stores/disk"
	"github.com/flowledger/flowledger/projections"
)

// A space's contents lie on a numbered shelf, so that Replace only changes a number.
//
//	a                    layout
//	b SPACE              shelf, checkpoint
//	s SHELF d KEY        a document
//	s SHELF e ENTRY      nothing
const (
	layoutTag   = 'a'
	spaceTag    = 'b'
	shelfTag    = 's'
	documentTag = 'd'
	entryTag    = 'e'
	prefixBytes = 1 + 4 + 1
)

// layout numbers the keys above. What a space holds has its projector's version.
const layout = "1"

var errClosed = errors.New("the views are closed")

// Options may be left zero.
type Options struct {
	// FS replaces the real file system.
	FS     vfs.FS
	Logger *slog.Logger
}

// Views is a [projections.Views].
type Views struct {
	folder *disk.Folder
	logger *slog.Logger

	// mu is held exclusively to change any field below.
	mu        sync.RWMutex
	db        *disk.DB // nil once closed
	spaces    map[projections.Space]*space
	lastShelf uint32
}

type space struct {
	// mu is held exclusively to commit, so that readers find contents and checkpoint in step.
	mu         sync.RWMutex
	shelf      uint32
	checkpoint string
	gaps       gaps
}

func shelfKey(key []byte, shelf uint32) []byte {
	return binary.BigEndian.AppendUint32(append(key, shelfTag), shelf)
}

func (s *space) key(room []byte, tag byte, name string) []byte {
	return append(append(shelfKey(room[:0], s.shelf), tag), name...)
}

func spaceKey(name projections.Space) []byte { return append([]byte{spaceTag}, name...) }

func spaceValue(shelf uint32, checkpoint string) []byte {
	return append(binary.BigEndian.AppendUint32(nil, shelf), checkpoint...)
}

// Open opens the views in a folder. If they are missing, damaged or in another layout, it makes them anew.
func Open(dir string, options Options) (*Views, error) {
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	folder, err := disk.Claim(options.FS, dir, options.Logger)
	if err != nil {
		return nil, err
	}
	v := &Views{folder: folder, logger: options.Logger}
	err = v.open()
	if err != nil && !errors.Is(err, disk.ErrFull) {
		err = v.renew(err)
	}
	if err != nil {
		return nil, errors.Join(err, folder.Release())
	}
	return v, nil
}

func (v *Views) open() error {
	// Each flush touches every index, so compacting several at once rewrites far less.
	db, err := v.folder.Open(&pebble.Options{DisableWAL: true, CacheSize: 128 << 20, L0CompactionThreshold: 12})
	if err != nil {
		return err
	}
	v.spaces, v.lastShelf = map[projections.Space]*space{}, 0
	if err := v.load(db); err != nil {
		return errors.Join(err, db.Close())
	}
	v.db = db
	return nil
}

func (v *Views) load(db *disk.DB) error {
	iter, err := db.NewIter(&pebble.IterOptions{UpperBound: []byte{shelfTag}})
	if err != nil {
		return err
	}
	defer iter.Close()
	if !iter.First() {
		return errors.Join(iter.Error(), db.Set([]byte{layoutTag}, []byte(layout), pebble.NoSync))
	}
	if string(iter.Value()) != layout {
		return fmt.Errorf("they are in layout %q, not %s", iter.Value(), layout)
	}
	for iter.Next() {
		s := &space{shelf: binary.BigEndian.Uint32(iter.Value()), checkpoint: string(iter.Value()[4:])}
		v.spaces[projections.Space(iter.Key()[1:])], v.lastShelf = s, max(v.lastShelf, s.shelf)
	}
	return iter.Error()
}

func (v *Views) renew(cause error) error {
	v.logger.Warn("the embedded views cannot be used, and will be rebuilt from the log", "cause", cause)
	if err := v.folder.Erase(); err != nil {
		return err
	}
	return v.open()
}

// enter gives a space, with v.mu held for reading unless it fails.
func (v *Views) enter(ctx context.Context, name projections.Space) (*space, error) {
	for ctx.Err() == nil {
		v.mu.RLock()
		if s := v.spaces[name]; s != nil && v.db != nil && !v.db.Damaged() {
			return s, nil
		}
		v.mu.RUnlock()

		v.mu.Lock()
		_, err := v.prepare(name)
		v.mu.Unlock()
		if err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

// prepare mends a damaged store and gives a space, new if need be. The caller holds v.mu exclusively.
func (v *Views) prepare(name projections.Space) (*space, error) {
	if v.db == nil {
		return nil, errClosed
	}
	if v.db.Damaged() {
		if err := v.mend(); err != nil {
			return nil, err
		}
	}
	if v.spaces[name] == nil {
		v.spaces[name] = &space{shelf: v.nextShelf()}
	}
	return v.spaces[name], nil
}

func (v *Views) nextShelf() uint32 {
	v.lastShelf++
	return v.lastShelf
}

// mend makes a damaged store anew.
func (v *Views) mend() error {
	damaged := v.db
	if err := context.Cause(damaged.Writable()); err != nil {
		return err
	}
	v.db = nil
	return v.renew(errors.Join(errors.New("a file is damaged"), damaged.Close()))
}

// Close implements [projections.Views]. It flushes, so nothing is lost.
func (v *Views) Close() error {
	v.mu.Lock()
	db, folder := v.db, v.folder
	v.db, v.folder = nil, nil
	v.mu.Unlock()
	switch {
	case folder == nil:
		return nil
	case db == nil:
		return folder.Release()
	}
	return db.Await(func() error { return errors.Join(db.Flush(), db.Close(), folder.Release()) })
}
