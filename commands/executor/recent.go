package executor

import (
	"hash/maphash"
	"sync/atomic"
)

// Recent remembers which instances this node has lately sent a command. It is a hint of fixed size, in which a later
// instance may take an earlier one's place.
type Recent struct{ places [8192]atomic.Uint64 }

var recentSeed = maphash.MakeSeed()

func (r *Recent) placeOf(tenant, id string) (place *atomic.Uint64, hash uint64) {
	hash = maphash.Comparable(recentSeed, [2]string{tenant, id})
	return &r.places[hash%uint64(len(r.places))], hash
}

func (r *Recent) add(tenant, id string) {
	place, hash := r.placeOf(tenant, id)
	place.Store(hash)
}

// Has reports whether an instance is remembered.
func (r *Recent) Has(tenant, id string) bool {
	place, hash := r.placeOf(tenant, id)
	return place.Load() == hash
}
