package projections

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
)

// projection is the rule of one read model.
type projection struct {
	name Space
	// version is raised when what it stores changes, which makes every node build it anew.
	version int
	// project gives the writes for some events, which follow a position.
	project func(tx *transaction, after events.Position, batch iter.Seq[*events.Event]) error
}

// Projector keeps one read model in step with the log. Several nodes may run
// it on one store: whoever commits a batch first wins, and the others skip it.
type Projector struct {
	projection
	views    Views
	log      events.Log
	logger   *slog.Logger
	progress *feed.Progress
	// identity begins each checkpoint: the log's id and the projection's version.
	identity string
	// floor is the highest stored checkpoint seen. Everything handled so far rests on it, so no query may read less.
	floor       atomic.Uint64
	committedAt time.Time
}

const (
	// pace is how long events gather while no query waits. Writes to one key within it are merged.
	pace = 100 * time.Millisecond
	// checkpointEvery is how often a projector that has nothing to write still moves its checkpoint.
	checkpointEvery = time.Second
)

// errRewound means that the store no longer holds what this node has seen in it.
var errRewound = errors.New("the views were emptied, rewound or replaced")

func newProjector(p projection, config Config) *Projector {
	projector := &Projector{
		projection: p, views: config.Views, log: config.Log, logger: config.Logger,
		identity: fmt.Sprintf("%s:%d:", config.Log.ID(), p.version),
		progress: feed.NewProgress("projector", string(p.name), pace),
	}
	if config.External {
		projector.progress.Heartbeat = time.Second
	}
	return projector
}

// Progress is how far the projector is.
func (p *Projector) Progress() *feed.Progress { return p.progress }

func (p *Projector) checkpoint(position events.Position) string {
	return p.identity + strconv.FormatUint(uint64(position), 10)
}

// positionOf reads a checkpoint. It reports false for that of another log or version.
func (p *Projector) positionOf(checkpoint string) (events.Position, bool) {
	digits, ours := strings.CutPrefix(checkpoint, p.identity)
	position, err := strconv.ParseUint(digits, 10, 64)
	return events.Position(position), checkpoint == "" || ours && err == nil
}

// Resume goes on from the stored checkpoint, or from nothing if that belongs to another log or version.
func (p *Projector) Resume(ctx context.Context) (events.Position, error) {
	_, checkpoint, err := p.views.Get(ctx, p.name, nil)
	if err != nil {
		return 0, err
	}
	position, ours := p.positionOf(checkpoint)
	if ours && position > 0 {
		// Views ahead of the log were made from events that a restored log no longer has.
		var head events.Position
		head, err = p.log.Head(ctx)
		ours = position <= head
	}
	if !ours && err == nil {
		p.logger.Warn("the views belong to another log or release, and are built anew", "name", p.name)
		return 0, p.views.Clear(ctx, p.name)
	}
	if err == nil {
		p.relyOn(position)
	}
	return position, err
}

func (p *Projector) relyOn(stored events.Position) {
	p.floor.Store(max(p.floor.Load(), uint64(stored)))
}

// Handle writes what a batch changes, together with the checkpoint.
func (p *Projector) Handle(ctx context.Context, batch feed.Batch) error {
	for {
		_, checkpoint, err := p.views.Get(ctx, p.name, nil)
		if err != nil {
			return err
		}
		stored, ours := p.positionOf(checkpoint)
		// Batches that changed nothing may lie between the floor and this one.
		if !ours || stored < min(batch.After, events.Position(p.floor.Load())) {
			return errRewound
		}
		if stored < batch.Through {
			stored, err = p.commit(ctx, batch, checkpoint, stored)
		}
		if !errors.Is(err, ErrCheckpointMoved) {
			if err == nil {
				p.relyOn(stored)
			}
			return err
		}
	}
}

func (p *Projector) commit(
	ctx context.Context, batch feed.Batch, checkpoint string, stored events.Position,
) (events.Position, error) {
	after := max(stored, batch.After)
	tx := newTransaction(ctx, p.views, p.name, checkpoint)
	if err := p.project(tx, after, batch.Since(after)); err != nil {
		return 0, err
	}
	changes, err := tx.changes()
	if err != nil || changes.empty() && uint64(stored) >= p.floor.Load() && time.Since(p.committedAt) < checkpointEvery {
		return stored, err
	}
	p.committedAt = time.Now()
	return batch.Through, p.views.Commit(ctx, p.name, checkpoint, p.checkpoint(batch.Through), changes)
}

func (c Changes) empty() bool { return len(c.Put)+len(c.Delete)+len(c.Add)+len(c.Remove) == 0 }
