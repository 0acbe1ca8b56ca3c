package repository

import (
	"context"

	"github.com/maypok86/otter/v2"

	"github.com/flowledger/flowledger/events"
)

// cache is what the engine uses of [otter.Cache]. Fields must not have that type itself: every package
// that imports the engine, users' too, would compile its methods again for each kind of value, which takes seconds.
type cache[K comparable, V any] interface {
	GetIfPresent(key K) (V, bool)
	Get(ctx context.Context, key K, loader otter.Loader[K, V]) (V, error)
	Set(key K, value V) (V, bool)
	Invalidate(key K) (V, bool)
}

func newCache[V any](bytes int, weigh func(V) int) cache[events.Stream, V] {
	return otter.Must(&otter.Options[events.Stream, V]{
		MaximumWeight: uint64(max(bytes, 1)),
		// One large entry may crowd out others, but is never refused: it would be loaded for every command.
		Weigher: func(_ events.Stream, value V) uint32 { return uint32(max(1, min(weigh(value), bytes/2, 1<<30))) },
	})
}
