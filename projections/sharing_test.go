package projections_test

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"weak"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/projections"
)

// lamps holds a document for each stream that last logged "on", and takes no notice of texts other than "off".
var lamps = projections.Projection{
	Name: "lamps", Version: 1,
	Project: projections.EachEvent(func(tx *projections.Transaction, e *events.Event) error {
		_, _, name := e.Stream.Parts()
		switch text := e.Fact.(*events.Logged).Text; text {
		case "on":
			return projections.Replace(tx, name, &note{name, text})
		case "off":
			return projections.Delete[note](tx, name)
		}
		return nil
	}),
}

// slowNode is a projector that reads a batch in one step, and handles it in the next.
type slowNode struct {
	*bench
	projector *projections.Projector
	cursor    *feed.Cursor
	inHand    *feed.Batch
}

func (b *bench) slowNode() *slowNode {
	config := projections.Config{Log: b.Log, Views: b.Views, Shared: true, Logger: Quiet}
	return &slowNode{bench: b, projector: projections.NewProjector(lamps, config)}
}

// step reports whether it has handled a batch that ends at the head.
func (n *slowNode) step() (caughtUp bool) {
	ctx := n.T.Context()
	if n.cursor == nil {
		n.cursor = n.feed.Open(Must(n.projector.Resume(ctx)))
	}
	if n.inHand == nil {
		n.inHand = new(Must(n.cursor.Read(ctx)))
		return false
	}
	batch := *n.inHand
	n.inHand = nil
	err := n.projector.Handle(ctx, batch)
	if errors.Is(err, projections.ErrRewound) {
		n.cursor.Close()
		n.cursor = nil
		return false
	}
	OK(n.T, err)
	return batch.Through == n.feed.Head()
}

func (b *bench) lit(names []string) (lit []string) {
	found, _, err := b.Views.Get(b.T.Context(), lamps.Space(), names)
	OK(b.T, err)
	for i, document := range found {
		if document != nil {
			lit = append(lit, names[i])
		}
	}
	return lit
}

// A batch's writes may cancel out, while another node, or a rebuild, stores what only its first half leaves.
func TestNodesThatCutTheLogIntoOtherBatchesStoreTheSame(t *testing.T) {
	names, texts := []string{"a", "b"}, []string{"on", "off", "off", "other"}
	for seed := range uint64(20) {
		synctest.Test(t, func(t *testing.T) {
			b, random, on := newBench(t), rand.New(rand.NewPCG(seed, 0)), map[string]bool{}
			nodes := []*slowNode{b.slowNode(), b.slowNode(), b.slowNode()}
			for range 300 {
				if random.IntN(2) == 0 {
					name, text := names[random.IntN(len(names))], texts[random.IntN(len(texts))]
					b.write(name, text)
					synctest.Wait()
					switch text {
					case "on":
						on[name] = true
					case "off":
						delete(on, name)
					}
				} else if nodes[random.IntN(len(nodes))].step() {
					Equal(t, b.lit(names), slices.Sorted(maps.Keys(on)))
				}
			}
		})
	}
}

// remembering is a storage whose writers each hold something, as the index's hold instances.
type remembering struct {
	projections.Storage
	memories *[]weak.Pointer[[64]byte]
}

func (r remembering) NewWriter() projections.Writer {
	memory := new([64]byte)
	*r.memories = append(*r.memories, weak.Make(memory))
	return func(context.Context, projections.Step) (projections.Writes, error) {
		return projections.Writes{Untouched: memory[0] == 0}, nil
	}
}

func (remembering) Checkpoint(context.Context, projections.Space) (string, error) { return "", nil }

// A writer never sees an erasure that another node projects first.
func TestWhatAWriterRemembersGoesWithAnErasure(t *testing.T) {
	b, storage := newBench(t), remembering{memories: new([]weak.Pointer[[64]byte])}
	p := projections.NewProjector(lamps, projections.Config{Log: b.Log, Storage: storage, Logger: Quiet})
	b.run(b.feed.Watch(p))
	OK(t, new(projections.Rebuilder).Settle(t.Context(), []*projections.Projector{p}, 0))
	runtime.GC()
	held := Pluck(*storage.memories, func(memory weak.Pointer[[64]byte]) bool { return memory.Value() != nil })
	Equal(t, held, []bool{false, true})
}
