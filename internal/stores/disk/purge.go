package disk

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/flowledger/flowledger/internal/base/signal"
)

// Range is the keys from Start up to End, and a little beyond if they share a file.
type Range struct{ Start, End []byte }

// Purge leaves in no file what has been overwritten or deleted in some ranges. One may run at a time.
func (db *DB) Purge(ctx context.Context, ranges []Range) error {
	return db.Await(func() error {
		if err := db.emptyJournals(); err != nil {
			return err
		}
		for _, r := range ranges {
			if err := db.Compact(ctx, r.Start, r.End, true); err != nil {
				return err
			}
		}
		return db.awaitDeadTables(ctx)
	})
}

// journals stands between Pebble and its journal's files. It keeps old ones to write over, which makes an fsync
// cheaper, and their bytes with them.
type journals struct {
	vfs.FS
	mu sync.Mutex
	// emptying has a new journal begin empty.
	emptying bool
	removed  signal.Signal
}

func (j *journals) ReuseForWrite(from, to string, category vfs.DiskWriteCategory) (vfs.File, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.emptying {
		return j.FS.ReuseForWrite(from, to, category)
	}
	if err := j.FS.Remove(from); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return j.Create(to, category)
}

func (j *journals) Remove(name string) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	defer j.removed.Notify()
	return j.FS.Remove(name)
}

func (j *journals) Unwrap() vfs.FS { return j.FS }

func (j *journals) setEmptying(emptying bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.emptying = emptying
}

// empty leaves a file of no bytes in a journal's place, unless that is gone.
func (j *journals) empty(path string) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if info, err := j.Stat(path); err != nil || info.Size() == 0 {
		return nil
	}
	file, err := j.Create(path, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// emptyJournals flushes, after which no journal from before is needed.
func (db *DB) emptyJournals() error {
	db.journals.setEmptying(true)
	defer db.journals.setEmptying(false)
	before, err := db.folder.find("[0-9]*.log")
	if err != nil {
		return err
	}
	if err := db.Flush(); err != nil {
		return err
	}
	for _, path := range before {
		if err := db.journals.empty(path); err != nil {
			return err
		}
	}
	return nil
}

// awaitDeadTables waits for the files that compactions have replaced. Pebble removes each once its last reader is done.
func (db *DB) awaitDeadTables(ctx context.Context) error {
	dead, err := db.folder.find("[0-9]*.sst")
	for err == nil {
		removed := db.journals.removed.Next()
		dead, err = db.stillDead(dead)
		if err != nil || len(dead) == 0 {
			break
		}
		select {
		case <-removed:
		case <-time.After(retryPause): // One that was being written may have come into use.
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if err != nil {
		return err
	}
	return db.folder.sync()
}

// stillDead gives those of some tables that are on the disk and not in use.
func (db *DB) stillDead(paths []string) ([]string, error) {
	levels, err := db.SSTables()
	if err != nil {
		return nil, err
	}
	live := map[string]bool{}
	for _, table := range slices.Concat(levels...) {
		live[table.BackingSSTNum.String()+".sst"] = true
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		if live[db.folder.fs.PathBase(path)] {
			return true
		}
		_, err := db.folder.fs.Stat(path)
		return errors.Is(err, fs.ErrNotExist)
	}), nil
}

// DropOldManifests is for a database that has just been opened. The manifests before its own name the first and last
// keys of tables that are gone.
func (f *Folder) DropOldManifests() error {
	paths, err := f.find("MANIFEST-*")
	if err != nil || len(paths) < 2 {
		return err
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	for _, path := range paths[:len(paths)-1] {
		if err := f.fs.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return f.sync()
}

// find gives the paths of the files whose names fit a pattern.
func (f *Folder) find(pattern string) ([]string, error) {
	names, err := f.fs.List(f.path)
	var paths []string
	for _, name := range names {
		if fits, _ := filepath.Match(pattern, name); fits {
			paths = append(paths, f.fs.PathJoin(f.path, name))
		}
	}
	return paths, err
}

func (f *Folder) sync() error { return SyncFolder(f.fs, f.path) }
