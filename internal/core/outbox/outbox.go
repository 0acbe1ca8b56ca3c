// Package outbox sends notices out of the process: at least once, under ids that stay the same, and from one node.
//
// The log itself is the backlog. Each receiver has a queue, which reads on from its own place in the log for as long
// as it has room, so a dead receiver costs neither memory nor writes. What a queue has under way and has lately
// finished is kept in the log's slots, and holds references, not content. A channel, such as webhooks or mail, says
// which queues there are and how to send. The node that holds a channel's lease runs its queues.
package outbox

import (
	"context"
	"crypto/rand"
	"errors"
	"sync/atomic"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/notice"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Queue names one receiver's deliveries. A name is the channel's, or begins with that and a hyphen.
type Queue struct{ Tenant, Name string }

// Channel is one way to tell of notices. Its methods are called from many goroutines. After an error, Queues and
// Recipients are asked again until they answer, so they must fail only while a store is away.
type Channel interface {
	// Queues names the queues that may want a tenant's notices at a position. It is asked for every event that has
	// notices, so it must be quick.
	Queues(ctx context.Context, tenant string, at events.Position) ([]string, error)
	// Recipients gives those who are to have a notice through a queue. Each gets a delivery of their own.
	Recipients(ctx context.Context, queue Queue, n *notice.Notice) ([]string, error)
	// Send makes one attempt, and must bound its time. Its error means another attempt later, unless it is
	// ErrNeedless or comes from Permanent. It is kept for admins and never erased, so it must hold nobody's data.
	Send(ctx context.Context, message Message) error
}

// Message is a delivery, as its channel is given it.
type Message struct {
	// ID is the same for every attempt, on any node.
	ID     string
	Queue  Queue
	To     string
	Notice *notice.Notice
}

// ErrNeedless is Send's answer for a delivery that nobody wants any more. It is forgotten.
var ErrNeedless = errors.New("the delivery is no longer wanted")

type permanent struct{ error }

// Permanent marks an error that waiting will not mend. The delivery fails at once, and holds up no later one.
func Permanent(err error) error { return permanent{err} }

// DefaultLease is how long a node that has died keeps a channel from the others.
const DefaultLease = 5 * time.Second

// Config describes a channel.
type Config struct {
	// Name is that of its slots, so it never changes.
	Name    string
	Channel Channel
	// AtOnce is how many of one queue's deliveries are sent at a time.
	AtOnce int
	// Lease must be the same on all nodes: one that waits judges by its own.
	Lease time.Duration
}

// Outbox is one node's part in one channel.
type Outbox struct {
	Config
	// Delivered, Retried and Failed count this node's attempts by their outcome. Pending is how many deliveries it has
	// under way.
	Delivered, Retried, Failed, Pending atomic.Int64
	// Stuck counts the times that it could not do its own part, as when the log is away.
	Stuck atomic.Int64

	store *repository.Store
	// node tells this one's lease from others'.
	node string
	// began is where the log ended when the node started, and prepared means that the channel's ledger knows of it.
	began    events.Position
	prepared bool
	trouble  trouble
}

// Open switches a channel on. If it was off or never on, as in a restored log, it begins at the log's end. The node
// must not take commands before, and must then call Run.
func Open(store *repository.Store, config Config) *Outbox {
	o := &Outbox{Config: config, store: store, node: rand.Text(), began: store.Feed.Head()}
	o.trouble = trouble{logger: store.Logger.With("channel", config.Name), count: &o.Stuck}
	ctx, cancel := context.WithTimeout(store.Life, closingTime)
	defer cancel()
	// A log that cannot be written takes no commands either, and Run tries again.
	o.trouble.note(ctx, o.prepare(ctx))
	return o
}

// Run takes turns at sending until the node closes.
func (o *Outbox) Run() {
	for ctx := o.store.Life; ctx.Err() == nil; {
		err := o.takeTurn(ctx)
		o.trouble.note(ctx, err)
		if err != nil {
			pause(ctx, o.Lease/10)
		}
	}
}

func (o *Outbox) takeTurn(ctx context.Context) error {
	if err := o.prepare(ctx); err != nil {
		return err
	}
	taken, err := o.awaitLease(ctx)
	if err != nil {
		return err
	}
	return taken.run(ctx)
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
