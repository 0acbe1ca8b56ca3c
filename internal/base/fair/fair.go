// Package fair shares a bounded amount of concurrent work among tenants.
package fair

import (
	"context"
	"sync"
)

// Slots lets each tenant take a share, and queues the rest of its work apart. So however much one tenant has waiting,
// another's work waits for one share at most.
type Slots struct {
	all   chan struct{}
	share int
	// tenants holds a channel of the size of a share for each.
	tenants sync.Map
}

// NewSlots allows total things at once, and share for any one tenant.
func NewSlots(total, share int) *Slots { return &Slots{all: make(chan struct{}, total), share: share} }

// Do waits for a slot and does the work in it.
func (s *Slots) Do(ctx context.Context, tenant string, work func() error) error {
	own, known := s.tenants.Load(tenant)
	if !known {
		own, _ = s.tenants.LoadOrStore(tenant, make(chan struct{}, s.share))
	}
	return within(ctx, own.(chan struct{}), func() error { return within(ctx, s.all, work) })
}

func within(ctx context.Context, slots chan struct{}, work func() error) error {
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}
