// Package spawn bounds what one request sets going, so that a model which calls or messages itself cannot fill the log.
package spawn

import (
	"context"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
)

const (
	// DefaultLimit is how many calls, sent messages and escalations one request, with all that it has set going, may make
	// in a Period.
	DefaultLimit = 10_000
	Period       = time.Hour

	// remembered bounds the requests and senders that a node keeps count of.
	remembered = 100_000
	// longestTrace bounds the senders that are read to find the request behind one that is not remembered.
	longestTrace = 64
)

// Budget counts what one node does, in its memory and from its start: a request that runs away uses up its budget
// within seconds, and the refusal that then stops it is in the log. It needs only its Limit.
type Budget struct {
	Limit int

	mu     sync.Mutex
	period time.Time
	// spent is by the stream of the request, and requests gives that for instances which sent messages have started.
	spent    map[events.Stream]int
	requests map[events.Stream]events.Stream
}

// Spend counts one call or message of an instance against its request, or refuses it.
func (b *Budget) Spend(ctx context.Context, store *repository.Store, caller *access.Caller, by *instance.State) error {
	of, err := b.requestOf(ctx, store, caller, by.RootID(), longestTrace)
	if err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if now := store.Now(); b.spent == nil || now.Sub(b.period) >= Period {
		b.period, b.spent = now, map[events.Stream]int{}
	}
	if len(b.spent) >= remembered {
		b.forgetTheModest()
	}
	if b.spent[of] >= b.Limit {
		_, _, id := of.Parts()
		return api.TooLarge.Errorf(
			"request %q and all that it set going have made %d calls, messages and escalations within "+
				"an hour, which is the limit; end the recursion or the loop, or retry in an hour",
			id, b.Limit)
	}
	b.spent[of]++
	return nil
}

// forgetTheModest makes room, and keeps the requests that have spent the most.
func (b *Budget) forgetTheModest() {
	for modest := 16; len(b.spent) > remembered/2; modest *= 2 {
		maps.DeleteFunc(b.spent, func(_ events.Stream, spent int) bool { return spent < modest })
	}
}

// requestOf follows a root back through the send nodes that started it and its senders.
func (b *Budget) requestOf(
	ctx context.Context, store *repository.Store, caller *access.Caller, rootID string, steps int,
) (events.Stream, error) {
	stream := events.KindInstance.Stream(caller.Tenant, rootID)
	if !instance.IsDerived(rootID) || steps == 0 {
		return stream, nil
	}
	b.mu.Lock()
	of, known := b.requests[stream]
	b.mu.Unlock()
	if known {
		return of, nil
	}
	of, err := b.trace(ctx, store, caller, rootID, steps)
	if err != nil {
		return "", err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.requests == nil || len(b.requests) >= remembered {
		b.requests = map[events.Stream]events.Stream{}
	}
	b.requests[stream] = of
	return of, nil
}

func (b *Budget) trace(
	ctx context.Context, store *repository.Store, caller *access.Caller, rootID string, steps int,
) (events.Stream, error) {
	root, err := store.Instances.Read(ctx, caller, rootID)
	if err != nil {
		return "", err
	}
	part, sent := strings.CutPrefix(root.FirstKey(instance.SystemActor), sendKeyPrefix)
	senderID, _, named := instance.SplitPartID[events.VisitID](part)
	if !sent || !named {
		return events.KindInstance.Stream(caller.Tenant, rootID), nil
	}
	sender, err := store.Instances.State(ctx, caller, senderID)
	if err != nil {
		return "", err
	}
	return b.requestOf(ctx, store, caller, sender.RootID(), steps-1)
}

const sendKeyPrefix = "send "

// SendKey is the idempotency key of a send node's message. Receivers remember by it what they have heard, and an
// instance that the message starts, who sent it.
func SendKey(senderID string, visit events.VisitID) string {
	return sendKeyPrefix + instance.PartID(senderID, visit)
}
