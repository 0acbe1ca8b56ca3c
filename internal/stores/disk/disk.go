// Package disk opens Pebble so that a failing disk is an error and not the end
// of the process. The embedded log and the embedded views share it.
package disk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// Folder is a directory that this process alone may use.
type Folder struct {
	fs     vfs.FS
	path   string
	lock   *pebble.Lock
	logger *slog.Logger
}

// Claim makes the directory if need be, and locks it. A nil file system means the real one.
func Claim(files vfs.FS, path string, logger *slog.Logger) (*Folder, error) {
	if logger == nil {
		logger = slog.New(slog.DiscardHandler)
	}
	if files == nil {
		// Within one process, Pebble tells locks apart by their path.
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		files, path = vfs.Default, absolute
	}
	if err := makeDurably(files, path); err != nil {
		return nil, err
	}
	lock, err := pebble.LockDirectory(path, files)
	if _, unwritable := errors.AsType[*fs.PathError](err); unwritable {
		return nil, err
	} else if err != nil {
		return nil, errors.New("the folder is in use by another server; stop that one, or choose another data folder")
	}
	return &Folder{fs: files, path: path, lock: lock, logger: logger}, nil
}

// makeDurably makes a directory and its parents so that they survive a power loss.
func makeDurably(files vfs.FS, path string) error {
	parent := files.PathDir(path)
	if _, err := files.Stat(path); err == nil || parent == path {
		return nil
	}
	if err := makeDurably(files, parent); err != nil {
		return err
	}
	if err := files.MkdirAll(path, 0o700); err != nil {
		return err
	}
	return SyncFolder(files, parent)
}

// SyncFolder makes the names in a folder durable.
func SyncFolder(files vfs.FS, path string) error {
	dir, err := files.OpenDir(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// Release lets others use the folder.
func (f *Folder) Release() error { return f.lock.Close() }

// Erase removes the database, and no other file.
func (f *Folder) Erase() error {
	for _, pattern := range []string{"marker.*", "MANIFEST-*", "OPTIONS-*", "[0-9]*.sst", "[0-9]*.log"} {
		paths, err := f.find(pattern)
		for _, path := range paths {
			err = errors.Join(err, f.fs.Remove(path))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// DB is a Pebble database with its health.
type DB struct {
	*pebble.DB
	*health
	folder   *Folder
	journals *journals
}

// Open opens the folder's database, adding the common settings to options.
func (f *Folder) Open(options *pebble.Options) (*DB, error) {
	db := &DB{health: newHealth(f.logger.With("folder", f.path)), folder: f}
	db.journals = &journals{FS: patientFS{FS: f.fs, health: db.health}}
	options.FS = db.journals
	// Cutting keys out of a table in place would leave their bytes in its file.
	options.Experimental.EnableDeleteOnlyCompactionExcises = func() bool { return false }
	options.Lock = f.lock
	options.Logger = pebbleLogger{db.health}
	options.EventListener = &pebble.EventListener{BackgroundError: db.noteBackground, DataCorruption: db.noteDamage}
	options.FormatMajorVersion = pebble.FormatValueSeparation
	options.MemTableSize = 16 << 20
	options.MemTableStopWritesThreshold = 4
	options.L0StopWritesThreshold = 24
	options.Levels[0].FilterPolicy = bloom.FilterPolicy(10)
	options.ApplyCompressionSettings(func() pebble.DBCompressionSettings { return pebble.DBCompressionFastest })
	if _, inMemory := f.fs.(*vfs.MemFS); inMemory {
		// The usual scheduler ticks ten times a second, which makes days on a fake clock slow.
		options.Experimental.CompactionScheduler = pebble.NewConcurrencyLimitSchedulerWithNoPeriodicGrantingForTest()
	}

	opened := make(chan *pebble.DB, 1)
	err := db.Await(func() error {
		defer close(opened)
		inner, err := pebble.Open(f.path, options)
		if err == nil {
			opened <- inner
		}
		return err
	})
	if err != nil {
		go func() {
			if late := <-opened; late != nil {
				_ = late.Close()
			}
		}()
		return nil, err
	}
	db.DB = <-opened
	db.opened.Store(true)
	return db, nil
}

// Await runs work that writes, and stops waiting for it when the disk is full
// or has failed. The work then goes on if room is made.
func (db *DB) Await(work func() error) error {
	done := make(chan error, 1)
	go func() { done <- db.Guard(work) }()
	writable := db.Writable()
	select {
	case err := <-done:
		return err
	case <-writable.Done():
	}
	if errors.Is(context.Cause(writable), ErrFull) {
		return errGaveUp
	}
	return context.Cause(writable)
}

// Room says why a write of so many bytes would fail or wait now, or gives nil.
// It knows of a full disk before any write has met it.
func (db *DB) Room(bytes uint64) error {
	if err := context.Cause(db.Writable()); err != nil {
		return err
	}
	usage, err := db.folder.fs.GetDiskUsage(db.folder.path)
	if err != nil || usage.TotalBytes == 0 {
		return nil // This file system does not tell, so only a write can.
	}
	free := usage.AvailBytes
	if os.Geteuid() == 0 {
		free = usage.TotalBytes - usage.UsedBytes // Root may use the reserved blocks too.
	}
	if free < bytes {
		return errWaitingForRoom
	}
	return nil
}

// Guard runs work that writes. Pebble panics when it cannot write its journal;
// that becomes an error here, and the database takes no more writes.
func (db *DB) Guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = db.Fail(fmt.Errorf("%v", cause))
		}
	}()
	return work()
}
