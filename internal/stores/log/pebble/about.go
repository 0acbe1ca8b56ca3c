package pebble

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cockroachdb/pebble/v2"

	"github.com/flowledger/flowledger/internal/stores/disk"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// about is what a log says of itself. Every release reads it first.
type about struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
}

func (a about) encode() []byte {
	text, _ := json.Marshal(a) // Its fields cannot fail.
	return text
}

func decodeAbout(stored []byte) (found about, err error) {
	if err := json.Unmarshal(stored, &found); err != nil {
		return about{}, fmt.Errorf("it is not a Flowledger log: %w", err)
	}
	return found, record.CheckStoredFormat(found.Format)
}

// checkFormat refuses a later release's log without touching it: to open a database for writing rewrites its files.
func checkFormat(folder *disk.Folder) error {
	db, err := folder.Open(&pebble.Options{Comparer: byStream, ReadOnly: true})
	if errors.Is(err, pebble.ErrDBDoesNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer db.Close()
	stored, closer, err := db.Get([]byte{aboutTag})
	if errors.Is(err, pebble.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	defer closer.Close()
	_, err = decodeAbout(stored)
	return err
}

// Format implements [events.Log].
func (l *Log) Format(context.Context) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return 0, record.ErrClosed
	}
	return l.durable.Format, nil
}

// RaiseFormat implements [events.Log].
func (l *Log) RaiseFormat(ctx context.Context, format int) error {
	return l.changeAbout(ctx, func(a *about) { a.Format = max(a.Format, format) })
}

// changeAbout commits a change in order with the appends, and waits until it is durable.
// The change runs under l.mu.
func (l *Log) changeAbout(ctx context.Context, change func(*about)) error {
	l.mu.Lock()
	if l.closed {
		l.mu.Unlock()
		return record.ErrClosed
	}
	before := l.about
	change(&l.about)
	if l.about != before {
		_ = l.gathering.batch.Set([]byte{aboutTag}, l.about.encode(), nil)
		l.wakeCommitter()
	}
	settled, latest := l.about == l.durable, l.latest
	l.mu.Unlock()
	if settled {
		return nil
	}
	return l.await(ctx, latest)
}
