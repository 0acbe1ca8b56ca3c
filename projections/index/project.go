package index

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections"
)

// Storage keeps the index in a store.
type Storage struct {
	Store
	Log *repository.Store
}

// NewWriter gives a writer that remembers the instances which it has lately seen.
func (s Storage) NewWriter() projections.Writer {
	known := &states{log: s.Log.Log, budget: s.Log.CacheBytes / 4}
	// Most steps read only where people are placed, which few change.
	placedSomeone := false
	return func(ctx context.Context, step projections.Step) (projections.Writes, error) {
		if placedSomeone {
			if err := step.AwaitEarlier(); err != nil {
				return projections.Writes{}, err
			}
		}
		b := &batch{
			Storage: s, ctx: ctx, step: step, known: known, changes: Changes{},
			changed: map[events.Stream]*changed{}, directory: newDirectoryChanges(), days: map[day]span{},
			definitions: map[events.Stream]*definitionChanges{},
		}
		err := b.project()
		placedSomeone = b.changes[placements] != nil
		return projections.Writes{
			Untouched: len(b.changed)+len(b.definitions)+len(b.changes) == 0,
			Commit:    func(next string) error { return s.Commit(ctx, step.Space, step.Checkpoint, next, b.changes) },
		}, err
	}
}

// batch gathers what some events change, and then makes each one's rows once.
type batch struct {
	Storage
	ctx     context.Context
	step    projections.Step
	known   *states
	changes Changes

	changed     map[events.Stream]*changed
	inOrder     []*changed
	directory   *directoryChanges
	definitions map[events.Stream]*definitionChanges
	days        map[day]span
}

// changed is an instance that a batch touches.
type changed struct {
	*tracked
	stream events.Stream
	tenant scope
	before *instance.State
	// forwardsBefore is how many forwards there had been by then.
	forwardsBefore int
	// rows takes its changes.
	rows Changes
	// department is the starter's, for a new instance. It is looked up unless the batch itself has placed them.
	department string
	placed     bool
	// consulted names the people of whom the batch has it record something.
	consulted []string
	// erasedUnseen means that the batch holds its erasure, and that its earlier events were erased already.
	erasedUnseen bool
}

func (b *batch) project() error {
	var current *changed
	for e := range b.step.Events {
		if current == nil || e.Stream != current.stream {
			var err error
			current, err = b.touch(e)
			if err != nil {
				return err
			}
		}
		if current == nil {
			continue
		}
		wasSound, existed := current.damage == nil, current.state.Exists()
		current.apply(e)
		if wasSound && current.damage != nil {
			b.Log.Logger.Error("the lists no longer follow a damaged instance; run audit verify", "stream", e.Stream,
				"revision", e.Revision, "error", current.damage)
		}
		current.noteErasure(e.Fact)
		if !existed && current.state.Exists() {
			current.department, current.placed = b.directory.placed[current.tenant.user(current.state.Starter)]
		}
	}
	if err := b.placeStarters(); err != nil {
		return err
	}
	if err := b.writeInstances(); err != nil {
		return err
	}
	if err := b.sweepErased(); err != nil {
		return err
	}
	for day, span := range b.days {
		b.changes.put(days, string(day.tenant), day.number, span.least, span.greatest)
	}
	b.directory.write(b.changes)
	return b.writeDefinitions()
}

// writeInstances keeps the rows of instances that begin in this batch apart, since nothing can be in their way.
func (b *batch) writeInstances() error {
	added := Changes{}
	for _, c := range b.inOrder {
		c.rows = b.changes
		if events.Position(c.ord) > b.step.After {
			c.rows = added
		}
		if err := b.writeInstance(c); err != nil {
			return err
		}
		b.known.keep(c.stream, c.tracked)
	}
	for table, change := range added {
		b.changes.of(table).Add = change.Put
	}
	return nil
}

// touch gives the instance that an event belongs to. An event of anything else it notes, and gives nil.
func (b *batch) touch(e *events.Event) (*changed, error) {
	tenant, kind, id := e.Stream.Parts()
	if kind != events.KindInstance {
		b.noteDefinition(e)
		fact, err := b.standInFor(e)
		b.directory.note(scope(tenant), id, fact)
		return nil, err
	}
	if c := b.changed[e.Stream]; c != nil {
		return c, nil
	}
	t, err := b.known.take(b.ctx, e)
	if err != nil {
		return nil, err
	}
	c := &changed{tracked: t, stream: e.Stream, tenant: scope(tenant), before: t.state, forwardsBefore: len(t.forwards)}
	t.state = t.state.Clone()
	b.changed[e.Stream], b.inOrder = c, append(b.inOrder, c)
	return c, nil
}

// placeStarters finds the departments that the starters of new instances were in before the batch.
func (b *batch) placeStarters() error {
	unplaced := map[string][]*changed{}
	for _, c := range b.inOrder {
		if !c.before.Exists() && !c.placed {
			starter := c.tenant.user(c.state.Starter)
			unplaced[starter] = append(unplaced[starter], c)
		}
	}
	if len(unplaced) == 0 {
		return nil
	}
	return b.read(func(query Query) error {
		var who, department string
		statement := build("SELECT who, department FROM {placements} WHERE who IN (?)", slices.Collect(maps.Keys(unplaced)))
		return query(statement, []any{&who, &department}, func() error {
			for _, c := range unplaced[who] {
				c.department = department
			}
			return nil
		})
	})
}

// read gives the rows as they were before the batch. The commit's check is not enough, since a rebuild can bring back
// the checkpoint that another node has moved. A rebuild's own rows may still lack its step before.
func (b *batch) read(with func(Query) error) error {
	return b.Read(b.ctx, b.step.Space, func(checkpoint string, query Query) error {
		if b.step.Earlier == nil && checkpoint != b.step.Checkpoint {
			return projections.ErrCheckpointMoved
		}
		return with(query)
	})
}

// graph gives a model, or nil for one that is damaged, which must not hold up the lists of everything else.
func (b *batch) graph(tenant scope, id events.ContentID) (*graph.Graph, error) {
	g, err := b.Log.Graph(b.ctx, string(tenant), id)
	if errors.Is(err, api.Internal) {
		return nil, nil
	}
	return g, err
}

const dayMicroseconds = int64(24 * time.Hour / time.Microsecond)

type day struct {
	tenant scope
	number int64
}

type span struct{ least, greatest int64 }

func (b *batch) noteStart(c *changed) {
	on := day{c.tenant, c.state.StartedAt.UnixMicro() / dayMicroseconds}
	so := b.days[on]
	b.days[on] = span{least: min(cmp.Or(so.least, c.ord), c.ord), greatest: max(so.greatest, c.ord)}
}
