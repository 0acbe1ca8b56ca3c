package passwords

import (
	"context"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/projections"
)

// Within a window, this many wrong passwords are allowed for one name from one address, for one name, and from one
// address.
const (
	throttleWindow                   = 5 * time.Minute
	perPair, perName, perAddress int = 5, 50, 200
)

// maxCounts bounds the counts that a node keeps, and those that the nodes share.
const maxCounts = 50_000

// Throttle slows guessing, and keeps password hashing from using up the node. A wrong password is counted by its
// node and among the nodes, and either count can reach a limit.
type Throttle struct {
	mu       sync.Mutex
	failures failureCache
	shared   *sharedFailures
	// queue bounds those who wait to hash, and cores those who do.
	queue, cores chan struct{}
}

// failureCache is what is used of [otter.Cache], whose methods would otherwise be compiled again by every importer.
type failureCache interface {
	GetIfPresent(attempter) (failures, bool)
	Set(attempter, failures) (failures, bool)
	Invalidate(attempter) (failures, bool)
}

type attempter struct{ tenant, user, source string }

// Limit is how many wrong passwords someone may try.
type Limit struct {
	who  attempter
	most int
}

type failures struct {
	count int
	until time.Time
}

func (f failures) andOneMore(now time.Time) failures {
	if !now.Before(f.until) {
		f = failures{until: now.Add(throttleWindow)}
	}
	f.count++
	return f
}

// NewThrottle makes a throttle that counts with the other nodes that use some views, or alone if those are nil.
func NewThrottle(shared projections.Views, logger *slog.Logger) *Throttle {
	return &Throttle{
		shared:   &sharedFailures{views: shared, logger: logger, most: maxCounts},
		failures: otter.Must(&otter.Options[attempter, failures]{MaximumSize: maxCounts}),
		queue:    make(chan struct{}, 128), cores: make(chan struct{}, hashingCores()),
	}
}

// limitsOf gives the limit for the name from that address first.
func limitsOf(tenant, user, source string) []Limit {
	source = networkOf(source)
	return []Limit{
		{attempter{tenant, user, source}, perPair},
		{attempter{tenant, user, ""}, perName},
		{attempter{tenant, "", source}, perAddress},
	}
}

// LimitsOf gives the limits of several accounts, each once.
func LimitsOf(accounts []Account, source string) (limits []Limit) {
	for _, who := range accounts {
		for _, l := range limitsOf(who.Tenant, who.User, source) {
			if !slices.Contains(limits, l) {
				limits = append(limits, l)
			}
		}
	}
	return limits
}

// networkOf leaves out of an address what one caller can change at will: the port, and half of an IPv6 address.
func networkOf(source string) string {
	if host, _, err := net.SplitHostPort(source); err == nil {
		source = host
	}
	address, err := netip.ParseAddr(source)
	switch {
	case err != nil:
		return source
	case address.Unmap().Is4():
		return address.Unmap().String()
	}
	return netip.PrefixFrom(address, 64).Masked().String()
}

// Check refuses once any of some limits has been reached.
func (t *Throttle) Check(ctx context.Context, limits []Limit, now time.Time) error {
	shared := t.shared.counts(ctx, limits)
	for i, l := range limits {
		own, _ := t.failures.GetIfPresent(l.who)
		for _, f := range []failures{own, shared[i]} {
			if f.count >= l.most && now.Before(f.until) {
				wait := f.until.Sub(now).Round(time.Second)
				return api.TooManyRequests.Errorf("too many wrong passwords; try again in %s", wait)
			}
		}
	}
	return nil
}

// Fail counts a wrong password against some limits.
func (t *Throttle) Fail(ctx context.Context, limits []Limit, now time.Time) {
	t.shared.add(ctx, limits, now)
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, l := range limits {
		f, _ := t.failures.GetIfPresent(l.who)
		t.failures.Set(l.who, f.andOneMore(now))
	}
}

// Succeed forgives the wrong passwords for the name from that address.
func (t *Throttle) Succeed(ctx context.Context, who Account, source string, now time.Time) {
	pair := limitsOf(who.Tenant, who.User, source)[0]
	t.failures.Invalidate(pair.who)
	t.shared.forget(ctx, pair, now)
}

// OnHashingCore runs work on one of the cores set aside for it, or refuses if too many wait.
func (t *Throttle) OnHashingCore(ctx context.Context, work func() error) error {
	select {
	case t.queue <- struct{}{}:
		defer func() { <-t.queue }()
	default:
		return api.TooManyRequests.Errorf("too many passwords are being checked; try again shortly")
	}
	select {
	case t.cores <- struct{}{}:
		defer func() { <-t.cores }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}
