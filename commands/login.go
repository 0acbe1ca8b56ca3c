package commands

import (
	"cmp"
	"context"
	"net"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

const (
	// signInLife is how long a sign-in lasts.
	signInLife = 12 * time.Hour
	// Within a window, this many wrong passwords are allowed for one name from one address, for one name, and from one
	// address.
	throttleWindow                   = 5 * time.Minute
	perPair, perName, perAddress int = 5, 50, 200
)

// Login gives an expiring token for a right password. It takes as long, and answers alike, for a wrong name.
func (e *Engine) Login(ctx context.Context, tenant string, login api.Login, source string) (api.Token, error) {
	s := &Session{engine: e, tenant: cmp.Or(tenant, DefaultTenant)}
	if err := cmp.Or(values.CheckID("the tenant", s.tenant), checkText("the user", login.User, maxNameBytes),
		checkText("the password", login.Password, maxNameBytes)); err != nil {
		return api.Token{}, err
	}
	if host, _, err := net.SplitHostPort(source); err == nil {
		source = host
	}
	limits := []limit{
		{attempter{s.tenant, login.User, source}, perPair}, {attempter{s.tenant, login.User, ""}, perName},
		{attempter{s.tenant, "", source}, perAddress},
	}
	if err := e.signIns.check(limits, e.now()); err != nil {
		return api.Token{}, err
	}
	found, err := e.users.read(ctx, s, login.User)
	if err != nil {
		return api.Token{}, err
	}
	user, right := found.state, false
	if busy := e.signIns.hashing(ctx, func() {
		// Guesses sent all at once are counted one by one, as their turns come.
		err = e.signIns.check(limits, e.now())
		if err == nil {
			right = passwordMatches(user.PasswordHash, login.Password) && !user.Disabled
			if !right {
				e.signIns.fail(limits, e.now())
			}
		}
	}); cmp.Or(busy, err) != nil {
		return api.Token{}, cmp.Or(busy, err)
	}
	if !right {
		return api.Token{}, api.Unauthenticated.Errorf("the name or the password is wrong")
	}
	e.signIns.failures.Invalidate(limits[0].who)
	s.caller.ID = user.ID
	return s.issue(ctx, events.TokenIssued{User: user.ID, ExpiresAt: e.now().Add(signInLife), Generation: user.Generation})
}

// signIns throttles guessing, and keeps password hashing from using up the node. Each node counts for itself.
type signIns struct {
	mu       sync.Mutex
	failures cache[attempter, failures]
	// queue bounds those who wait to hash, and cores those who do.
	queue, cores chan struct{}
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

func newSignIns() *signIns {
	return &signIns{
		failures: otter.Must(&otter.Options[attempter, failures]{MaximumSize: 50_000}),
		queue:    make(chan struct{}, 128), cores: make(chan struct{}, hashingCores()),
	}
}

func (t *signIns) check(limits []limit, now time.Time) error {
	for _, l := range limits {
		if f, _ := t.failures.GetIfPresent(l.who); f.count >= l.most && now.Before(f.until) {
			return api.TooManyRequests.Errorf("too many wrong passwords; try again in %s", f.until.Sub(now).Round(time.Second))
		}
	}
	return nil
}

func (t *signIns) fail(limits []limit, now time.Time) {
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

// hashing runs work on one of the cores set aside for it, or refuses if too many wait.
func (t *signIns) hashing(ctx context.Context, work func()) error {
	select {
	case t.queue <- struct{}{}:
		defer func() { <-t.queue }()
	default:
		return api.TooManyRequests.Errorf("too many passwords are being checked; try again shortly")
	}
	select {
	case t.cores <- struct{}{}:
		defer func() { <-t.cores }()
		work()
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
