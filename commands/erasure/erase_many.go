package erasure

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/commands/executor"
)

// perLock is how many families are erased under one hold of the lock, which has a lease.
const perLock = 250

// eraseAll records the erasure of those of some top-level instances that may go, and gives their ids.
func (h Handler) eraseAll(
	ctx context.Context,
	ids []string,
	reason string,
	since time.Time,
) (gone []string, err error) {
	var mu sync.Mutex
	for some := range slices.Chunk(ids, perLock) {
		err := h.exclusively(ctx, func(held context.Context) error {
			group, held := errgroup.WithContext(held)
			group.SetLimit(executor.AtOnce)
			for _, id := range some {
				group.Go(func() error {
					_, err := h.eraseFamily(held, id, reason, since)
					if mustStay(err) {
						return nil
					}
					mu.Lock()
					defer mu.Unlock()
					gone = append(gone, id)
					return err
				})
			}
			return group.Wait()
		})
		if err != nil {
			return nil, err
		}
	}
	return gone, nil
}
