// Package recut checks that the read models depend on a log alone, and not on how it falls into batches. A live node
// takes a few events at a time, and a rebuild thousands.
package recut

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/readmodels"
)

var quiet = slog.New(slog.DiscardHandler)

// Check projects a log one append at a time, in threes and at once, and says where the results differ. Nothing may
// write to the log meanwhile.
func Check(ctx context.Context, log events.Log) error {
	ends, err := endsOfAppends(ctx, log)
	if err != nil || len(ends) == 0 {
		return err
	}
	singly, err := project(ctx, log, ends, 1)
	if err != nil {
		return fmt.Errorf("in batches of 1: %w", err)
	}
	for _, size := range []int{3, len(ends)} {
		stored, err := project(ctx, log, ends, size)
		if err == nil {
			err = singly.compare(stored)
		}
		if err != nil {
			return fmt.Errorf("in batches of %d: %w", size, err)
		}
	}
	return nil
}

func endsOfAppends(ctx context.Context, log events.Log) (ends []events.Position, err error) {
	for after := events.Position(0); ; after = ends[len(ends)-1] {
		page, err := log.ReadAll(ctx, after, 1000)
		if err != nil || len(page) == 0 {
			return ends, err
		}
		for i := range page {
			if page[i].Last {
				ends = append(ends, page[i].Position)
			}
		}
	}
}

// cutLog gives readers of the whole log nothing past a position.
type cutLog struct {
	events.Log
	through events.Position
}

func (l *cutLog) ReadAll(ctx context.Context, after events.Position, limit int) ([]events.Event, error) {
	page, err := l.Log.ReadAll(ctx, after, limit)
	return slices.DeleteFunc(page, func(e events.Event) bool { return e.Position > l.through }), err
}

// project gives what the read models hold after batches of so many appends.
func project(ctx context.Context, log events.Log, ends []events.Position, size int) (_ contents, err error) {
	views, err := stores.OpenViews(ctx, stores.Memory, "", quiet)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, views.Close()) }()
	rows, err := stores.OpenIndex(ctx, stores.Memory, "", quiet)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()

	cut, stored := &cutLog{Log: log}, contents{}
	store, err := repository.New(ctx, repository.Config{Log: cut, Logger: quiet, CacheBytes: 16 << 20})
	if err != nil {
		return nil, err
	}
	models := readmodels.New(store, readmodels.Stores{Views: notedViews{views, stored}, Index: strictIndex{rows}})
	cursor := store.Feed.Open(0)
	defer cursor.Close()
	for some := range slices.Chunk(ends, size) {
		cut.through = some[len(some)-1]
		if err := handle(ctx, models.Projectors, cursor, cut.through); err != nil {
			return nil, err
		}
	}
	return stored, stored.addIndex(ctx, rows)
}

func handle(ctx context.Context, all []*projections.Projector, cursor *feed.Cursor, through events.Position) error {
	for {
		batch, err := cursor.Read(ctx)
		if err != nil {
			return err
		}
		for _, projector := range all {
			if err := projector.Handle(ctx, batch); err != nil {
				return err
			}
		}
		if batch.Through >= through {
			return nil
		}
	}
}

// contents are documents, entries and rows, by their keys.
type contents map[string]string

func (c contents) compare(other contents) (differences error) {
	both := maps.Clone(c)
	maps.Copy(both, other)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if c[key] != other[key] {
			differences = errors.Join(differences, fmt.Errorf("%q is %q, not %q", key, other[key], c[key]))
		}
	}
	return differences
}
