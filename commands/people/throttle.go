package people

import (
	"context"
	"net"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/flowledger/flowledger/api"
)

// Within a window, this many wrong passwords are allowed for one name from one address, for one name, and from one
// address.
const (
	throttleWindow                   = 5 * time.Minute
	perPair, perName, perAddress int = 5, 50, 200
)

// SignIns throttles guessing, and keeps password hashing from using up the node. Each node counts for itself.
type SignIns struct {
	mu       sync.Mutex
	failures failureCache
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

type limit struct {
	who  attempter
	most int
}

type failures struct {
	count int
	until time.Time
}

// NewSignIns makes a throttle that has counted nothing yet.
func NewSignIns() *SignIns {
	return &SignIns{
		failures: otter.Must(&otter.Options[attempter, failures]{MaximumSize: 50_000}),
		queue:    make(chan struct{}, 128), cores: make(chan struct{}, hashingCores()),
	}
}

// limitsOf gives the limit for the name from that address first.
func limitsOf(tenant, user, source string) []limit {
	if host, _, err := net.SplitHostPort(source); err == nil {
		source = host
	}
	return []limit{
		{attempter{tenant, user, source}, perPair},
		{attempter{tenant, user, ""}, perName},
		{attempter{tenant, "", source}, perAddress},
	}
}

func (t *SignIns) check(limits []limit, now time.Time) error {
	for _, l := range limits {
		if f, _ := t.failures.GetIfPresent(l.who); f.count >= l.most && now.Before(f.until) {
			return api.TooManyRequests.Errorf("too many wrong passwords; try again in %s", f.until.Sub(now).Round(time.Second))
		}
	}
	return nil
}

func (t *SignIns) fail(limits []limit, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, l := range limits {
		f, _ := t.failures.GetIfPresent(l.who)
		if !now.Before(f.until) {
			f = failures{until: now.Add(throttleWindow)}
		}
		f.count++
		t.failures.Set(l.who, f)
	}
}

// onHashingCore runs work on one of the cores set aside for it, or refuses if too many wait.
func (t *SignIns) onHashingCore(ctx context.Context, work func() error) error {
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
