// Package pebble is the embedded log: one folder, one process, and an fsync
// before every acknowledgement.
package pebble

import (
	"context"
	"encoding/binary"
	"errors"
	"log/slog"
	"sync"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/google/uuid"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/locks"
	"github.com/flowledger/flowledger/internal/stores/disk"
	"github.com/flowledger/flowledger/internal/stores/log/record"
	"github.com/flowledger/flowledger/internal/stores/log/tail"
)

// Options may be left zero.
type Options struct {
	// FS replaces the real file system.
	FS     vfs.FS
	Logger *slog.Logger
}

// Log is an [events.Log]. Its positions count from 1 without gaps.
type Log struct {
	id     string
	folder *disk.Folder
	db     *disk.DB
	tail   tail.Tail
	locks  locks.Table
	slots  locks.Table // has one writer at a time change a slot

	erasing sync.Mutex

	unfinished    bool // a restore was, when the log was opened
	restoreFormat int

	readers sync.WaitGroup
	wake    chan struct{} // tells the committer of a group
	closing chan struct{}
	stopped chan struct{} // closed by the committer

	mu          sync.Mutex
	closed      bool
	last        events.Position // given to an append, durable or not
	gathering   *group
	latest      *group // the newest that must be synced
	about       about  // as last added to a group
	durable     about  // as last synced
	lengths     lengths
	checkpoints map[string]events.Position
	key, value  []byte // scratch
}

// Open opens the log in a folder, or makes it.
func Open(dir string, options Options) (*Log, error) {
	folder, err := disk.Claim(options.FS, dir, options.Logger)
	if err != nil {
		return nil, err
	}
	if err := checkFormat(folder); err != nil {
		return nil, errors.Join(err, folder.Release())
	}
	settings := &pebble.Options{Comparer: byStream, CacheSize: 80 << 20}
	settings.Experimental.SpanPolicyFunc = apart
	settings.TargetFileSizes[0] = 8 << 20
	db, err := folder.Open(settings)
	if err != nil {
		return nil, errors.Join(err, folder.Release())
	}
	l := &Log{
		folder: folder, db: db,
		wake: make(chan struct{}, 1), closing: make(chan struct{}), stopped: make(chan struct{}),
		checkpoints: map[string]events.Position{},
	}
	if err := db.Await(l.load); err != nil {
		_ = db.Await(l.release)
		return nil, err
	}
	l.id, l.durable, l.gathering = l.about.ID, l.about, l.newGroup()
	go l.commitGroups()
	return l, nil
}

// load reads the log's identity, checkpoints and head.
func (l *Log) load() error {
	iter, err := l.db.NewIter(nil)
	if err != nil {
		return err
	}
	defer iter.Close()
	if !iter.First() {
		if iter.Error() != nil {
			return iter.Error()
		}
		l.about = about{Format: events.FirstFormat, ID: uuid.NewString()}
		return l.db.Set([]byte{aboutTag}, l.about.encode(), pebble.Sync)
	}
	l.about, err = decodeAbout(iter.Value())
	l.unfinished = l.about.Format >= record.RestoreMark
	if err != nil || l.unfinished {
		return err
	}
	for iter.Next() && iter.Key()[0] == checkpointTag {
		l.checkpoints[string(iter.Key()[1:])] = events.Position(lastNumber(iter.Value()))
	}
	if iter.Error() == nil && iter.Last() && iter.Key()[0] == appendTag {
		l.last = events.Position(lastNumber(iter.Key()))
		l.tail.Advance(l.last)
	}
	return iter.Error()
}

// ID implements [events.Log].
func (l *Log) ID() string { return l.id }

// Checkpoint implements [events.Checkpoints].
func (l *Log) Checkpoint(_ context.Context, name string) (events.Position, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return 0, record.ErrClosed
	}
	return l.checkpoints[name], nil
}

// SaveCheckpoint implements [events.Checkpoints]. It reaches the disk with the next append, or at Close.
func (l *Log) SaveCheckpoint(_ context.Context, name string, position events.Position) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return record.ErrClosed
	}
	l.checkpoints[name] = position
	l.gathering.checkpoints = true
	return nil
}

func (l *Log) writeCheckpoints(batch *pebble.Batch) {
	for name, position := range l.checkpoints {
		_ = batch.Set(checkpointKey(name), binary.BigEndian.AppendUint64(nil, uint64(position)), nil)
	}
}

// Close implements [events.Log].
func (l *Log) Close() error {
	l.mu.Lock()
	again := l.closed
	l.closed = true
	l.mu.Unlock()
	if again {
		return nil
	}
	close(l.closing)
	return l.db.Await(func() error {
		<-l.stopped
		l.readers.Wait()
		return l.release()
	})
}

func (l *Log) release() error { return errors.Join(l.db.Close(), l.folder.Release()) }
