package projections_test

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/internal/core/format"
	"github.com/flowledger/flowledger/internal/core/paging"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

const byName sorted.List = 'n'

type note struct{ Name, Text string }

func (n *note) Entries(add func(string)) { add(byName.Entry(n.Name, n.Text)) }

// notes keeps the last text logged in each stream, in a list of that text.
func notes(version int) projections.Projection {
	project := func(tx *projections.Transaction, e *events.Event) error {
		_, _, name := e.Stream.Parts()
		return projections.Replace(tx, name, &note{name, e.Fact.(*events.Logged).Text})
	}
	return projections.Projection{Name: "notes", Version: version, Project: projections.EachEvent(project)}
}

// bench is a feed on real stores in memory, with no engine.
type bench struct {
	*Cluster
	feed  *feed.Feed
	tails map[string]events.Tail
}

func newBench(t *testing.T) *bench {
	b := &bench{Cluster: NewCluster(t, 0), tails: map[string]events.Tail{}}
	b.feed = feed.New(b.Log, 0, format.NewGuard(b.Log, func(error) {}), Quiet)
	b.run(b.feed.Run)
	return b
}

func (b *bench) run(work func(context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { work(b.T.Context()) })
	b.T.Cleanup(running.Wait)
}

func (b *bench) start(projection projections.Projection, shared bool) *projections.Projector {
	p := projections.NewProjector(projection,
		projections.Config{Log: b.Log, Views: b.Views, Shared: shared, Logger: Quiet})
	b.run(b.feed.Watch(p))
	return p
}

func (b *bench) write(name, text string) {
	facts := []events.Fact{&events.Logged{Text: text}}
	batch := Must(events.Chain(events.KindInstance.Stream("t", name), b.tails[name], events.Stamp{}, facts))
	Must(b.Log.Append(b.T.Context(), batch))
	b.tails[name] = events.Tail{Length: batch[0].Revision + 1, Hash: batch[0].Hash}
}

// names pages through the lists of some texts together.
func (b *bench) names(p *projections.Projector, reverse bool, limit int, texts ...string) []string {
	ctx := b.T.Context()
	from := projections.Source{Projector: p, Position: Must(b.Log.Head(ctx))}
	span := projections.Span{
		Prefixes: Pluck(texts, func(text string) string { return byName.Prefix(text) }), Reverse: reverse,
	}
	return Must(paging.All(func(part api.Paging) (api.Page[string], error) {
		part.Limit = limit
		return projections.List(ctx, from, span, part, projections.Suffixes(func(name string) string { return name }))
	}))
}

func (b *bench) checkpointOf(projection projections.Projection) string {
	_, checkpoint, err := b.Views.Get(b.T.Context(), projection.Space(), nil)
	OK(b.T, err)
	return checkpoint
}

func TestTwoVersionsOfAReadModelShareAStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t)
		var projected atomic.Int64
		counted := notes(1)
		counted.Project = func(tx *projections.Transaction, after events.Position, batch iter.Seq[*events.Event]) error {
			for range batch {
				projected.Add(1)
			}
			return notes(1).Project(tx, after, batch)
		}
		older := b.start(counted, true)
		b.write("a", "x")
		Equal(t, b.names(older, false, 10, "x"), []string{"a"})

		newer := b.start(notes(2), true)
		b.write("b", "x")
		Pass(time.Minute)
		Equal(t, b.names(older, false, 10, "x"), []string{"a", "b"})
		Equal(t, b.names(newer, false, 10, "x"), []string{"a", "b"})
		Equal(t, projected.Load(), 2) // The older one never had to begin again.
	})
}

func TestAnOlderVersionIsFreedByARebuildOrWhereNobodySharesIt(t *testing.T) {
	for _, shared := range []bool{true, false} {
		b := newBench(t)
		OK(t, b.Views.Commit(t.Context(), notes(1).Space(), "", "of an older release", projections.Changes{}))
		p := b.start(notes(3), shared)
		b.write("a", "x")
		Equal(t, b.names(p, false, 10, "x"), []string{"a"})
		Equal(t, b.checkpointOf(notes(1)) != "", shared)

		Equal(t, Must(new(projections.Rebuilder).Rebuild(t.Context(), b.feed, []*projections.Projector{p})), 1)
		Equal(t, b.checkpointOf(notes(1)), "")
		Equal(t, b.names(p, false, 10, "x"), []string{"a"})
	}
}

func TestViewsThatAreEmptiedGiveNoWrongAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t)
		p := b.start(notes(1), true)
		b.write("a", "x")
		Equal(t, b.names(p, false, 10, "x"), []string{"a"})
		OK(t, b.Views.Clear(t.Context(), notes(1).Space()))
		Equal(t, b.names(p, false, 10, "x"), []string{"a"})
	})
}

func TestListsHoldWhatTheirDocumentsSayNowAndMergeInOrder(t *testing.T) {
	b, random := newBench(t), rand.New(rand.NewPCG(1, 2))
	// Two nodes run the projector, and one text is the beginning of another.
	projectors := []*projections.Projector{b.start(notes(1), true), b.start(notes(1), true)}
	texts, last := []string{"a", "ab", "b", "", strings.Repeat("long", 40)}, map[string]string{}
	for round := range 20 {
		for range 20 {
			name := fmt.Sprint(random.IntN(60))
			last[name] = texts[random.IntN(len(texts))]
			b.write(name, last[name])
		}
		asked, reverse := texts[random.IntN(len(texts)):], round%3 == 0
		want := slices.DeleteFunc(slices.Sorted(maps.Keys(last)),
			func(name string) bool { return !slices.Contains(asked, last[name]) })
		if reverse {
			slices.Reverse(want)
		}
		Equal(t, b.names(projectors[round%2], reverse, 1+random.IntN(9), asked...), want)
	}
}
