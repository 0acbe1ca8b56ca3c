package projections

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
)

// Config is what all projectors of a node share.
type Config struct {
	Log   events.Log
	Views Views
	// Storage, if set, keeps the read model in place of Views.
	Storage Storage
	// Shared means that other nodes use the views too, and that they can change behind this node's back.
	Shared bool
	Graphs Graphs
	Logger *slog.Logger
}

// Projector keeps one read model in step with the log. Several nodes may run
// it on one store: whoever commits a batch first wins, and the others skip it.
type Projector struct {
	projection Projection
	config     Config
	storage    Storage
	write      Writer
	space      Space
	progress   *feed.Progress
	// identity begins each checkpoint: the log's id and the projection's version.
	identity string
	// floor is the highest stored checkpoint seen. Everything handled so far rests on it, so no query may read less.
	floor atomic.Uint64
	// forgetting has the next round begin with a new writer, since the old may remember what has been erased.
	forgetting  atomic.Bool
	committedAt time.Time
	loggedAt    time.Time
}

const (
	// pace is how long events gather while no query waits. Writes to one key within it are merged.
	pace = 100 * time.Millisecond
	// checkpointEvery is how often a projector that no event concerns still moves its checkpoint.
	checkpointEvery = time.Second
)

// ErrRewound means that the store no longer holds what this node has seen in it.
var ErrRewound = errors.New("the views were emptied, rewound or replaced")

// NewProjector makes a projector, which does nothing until a router runs it.
func NewProjector(projection Projection, config Config) *Projector {
	p := &Projector{
		projection: projection, config: config, space: projection.Space(),
		identity: fmt.Sprintf("%s:%d:", config.Log.ID(), projection.Version),
		progress: feed.NewProgress(feed.Projector, projection.Name, pace),
	}
	p.storage = config.Storage
	if p.storage == nil {
		p.storage = inViews{config.Views, projection, config.Graphs, config.Log}
	}
	p.write, p.loggedAt = p.storage.NewWriter(), time.Now()
	if config.Shared {
		p.progress.Heartbeat = time.Second
	}
	return p
}

// Progress is how far the projector is.
func (p *Projector) Progress() *feed.Progress { return p.progress }

func (p *Projector) checkpoint(position events.Position) string {
	return p.identity + strconv.FormatUint(uint64(position), 10)
}

// positionOf reads a checkpoint. It reports false for that of another log.
func (p *Projector) positionOf(checkpoint string) (events.Position, bool) {
	digits, ours := strings.CutPrefix(checkpoint, p.identity)
	position, err := strconv.ParseUint(digits, 10, 64)
	return events.Position(position), checkpoint == "" || ours && err == nil
}

// Resume goes on from the stored checkpoint, or from nothing if that belongs to another log.
func (p *Projector) Resume(ctx context.Context) (events.Position, error) {
	checkpoint, err := p.storage.Checkpoint(ctx, p.space)
	if err != nil {
		return 0, err
	}
	if checkpoint == "" && !p.config.Shared {
		return 0, p.clearOlderVersions(ctx)
	}
	position, ours := p.positionOf(checkpoint)
	if ours && position > 0 {
		head, err := p.config.Log.Head(ctx)
		if err != nil {
			return 0, err
		}
		// Views ahead of the log were made from events that a restored log no longer has.
		ours = position <= head
	}
	if !ours {
		p.config.Logger.Warn("the views belong to another log, and are built anew", "name", p.projection.Name)
		return 0, p.storage.Clear(ctx, p.space)
	}
	p.relyOn(position)
	return position, nil
}

// clearOlderVersions frees what earlier releases stored. A node that still runs one would build it again.
func (p *Projector) clearOlderVersions(ctx context.Context) error {
	for version := 1; version < p.projection.Version; version++ {
		space := p.projection.spaceOf(version)
		checkpoint, err := p.storage.Checkpoint(ctx, space)
		if err == nil && checkpoint != "" {
			err = p.storage.Clear(ctx, space)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Projector) relyOn(stored events.Position) {
	p.floor.Store(max(p.floor.Load(), uint64(stored)))
}

// Handle writes what a batch changes, together with the checkpoint.
func (p *Projector) Handle(ctx context.Context, batch feed.Batch) error {
	p.logProgress(ctx, batch)
	if p.forgetting.Swap(false) {
		p.write = p.storage.NewWriter()
	}
	for {
		err := p.tryBatch(ctx, batch)
		if !errors.Is(err, ErrCheckpointMoved) {
			return err
		}
	}
}

// logProgress says now and then how far a projector is that has been behind for a while.
func (p *Projector) logProgress(ctx context.Context, batch feed.Batch) {
	const every = 10 * time.Second
	if batch.More && time.Since(p.loggedAt) < every {
		return
	}
	p.loggedAt = time.Now()
	if batch.More && p.progress.Lag() >= every {
		p.config.Logger.Info("a read model is catching up with the log", "name", p.space, "percent", p.percent(ctx))
	}
}

// percent is how much of the log has been handled.
func (p *Projector) percent(ctx context.Context) int {
	head, err := p.config.Log.Head(ctx)
	if err != nil || head == 0 {
		return 0
	}
	return int(100 * float64(p.progress.At()) / float64(head))
}

// tryBatch fails with ErrCheckpointMoved if another node writes first.
func (p *Projector) tryBatch(ctx context.Context, batch feed.Batch) error {
	checkpoint, err := p.storage.Checkpoint(ctx, p.space)
	if err != nil {
		return err
	}
	stored, ours := p.positionOf(checkpoint)
	// Batches that touched nothing may lie between the floor and this one.
	if !ours || stored < min(batch.After, events.Position(p.floor.Load())) {
		return ErrRewound
	}
	if stored < batch.Through {
		stored, err = p.commit(ctx, batch, checkpoint, stored)
		if err != nil {
			return err
		}
	}
	p.relyOn(stored)
	return nil
}

// commit gives the position of the checkpoint that it leaves in the store.
func (p *Projector) commit(
	ctx context.Context, batch feed.Batch, checkpoint string, stored events.Position,
) (events.Position, error) {
	after := max(stored, batch.After)
	writes, err := p.write(ctx, Step{Space: p.space, Checkpoint: checkpoint, After: after, Events: batch.Since(after)})
	if err != nil {
		return 0, err
	}
	if writes.Untouched && uint64(stored) >= p.floor.Load() && time.Since(p.committedAt) < checkpointEvery {
		return stored, nil
	}
	p.committedAt = time.Now()
	return batch.Through, writes.Commit(p.checkpoint(batch.Through))
}
