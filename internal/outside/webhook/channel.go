// Package webhook is the outbox's channel to other programs. Its requests follow Standard Webhooks.
package webhook

import (
	"context"
	"slices"
	"sync"

	"github.com/flowledger/flowledger/aggregates/webhooks"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/locks"
	"github.com/flowledger/flowledger/internal/core/notice"
	"github.com/flowledger/flowledger/internal/core/outbox"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// AtOnce is how many requests one webhook has open at a time.
const AtOnce = 16

// Channel is an [outbox.Channel] with a queue for each webhook. A notice is chosen by the webhook as it was when the
// thing happened, so no change reaches into the past. It is sent by the webhook as it is now, so a mended URL serves
// what is pending.
type Channel struct {
	store *repository.Store
	// tenants holds a *tenant by name, until its webhooks change.
	tenants sync.Map
	// loading guards each tenant. It is held while the log is read, so waiting for it must end with a context.
	loading locks.Table
}

type tenant struct {
	loaded bool
	hooks  []*hook
}

// hook is a webhook that exists, with each version that it has had.
type hook struct {
	queue    string
	versions []version
	// receiver is that of the last version.
	receiver func() (*receiver, error)
}

type version struct {
	*events.WebhookSaved
	since events.Position
}

// at gives the webhook as it was at a position, or nil.
func (h *hook) at(position events.Position) *events.WebhookSaved {
	for _, v := range slices.Backward(h.versions) {
		if v.since < position {
			return v.WebhookSaved
		}
	}
	return nil
}

// NewChannel must be called before the store's feed runs.
func NewChannel(store *repository.Store) *Channel {
	c := &Channel{store: store}
	store.Feed.Observe(func(batch []events.Event) {
		for i := range batch {
			switch batch[i].Fact.(type) {
			case *events.WebhookSaved, *events.WebhookDeleted:
				c.tenants.Delete(batch[i].Stream.Tenant())
			}
		}
	})
	return c
}

func (c *Channel) hooksOf(ctx context.Context, name string) ([]*hook, error) {
	kept, found := c.tenants.Load(name)
	if !found {
		kept, _ = c.tenants.LoadOrStore(name, &tenant{})
	}
	t := kept.(*tenant)
	if err := c.loading.Lock(ctx, name); err != nil {
		return nil, err
	}
	defer c.loading.Unlock(name)
	if !t.loaded {
		hooks, err := c.load(ctx, name)
		if err != nil {
			return nil, err
		}
		t.hooks, t.loaded = hooks, true
	}
	return t.hooks, nil
}

// load passes over an event that cannot be read, since failing at it would stop every tenant's webhooks.
func (c *Channel) load(ctx context.Context, tenant string) ([]*hook, error) {
	const pageEvents = 1024
	versions := map[string][]version{}
	for from := 0; from%pageEvents == 0; {
		page, err := c.store.ReadStream(ctx, webhooks.Stream(tenant), from, pageEvents)
		if err != nil {
			return nil, err
		}
		if len(page) == 0 {
			break
		}
		for _, e := range events.DecodeAll(page) {
			switch f := e.Fact.(type) {
			case *events.WebhookSaved:
				versions[f.ID] = append(versions[f.ID], version{f, e.Position})
			case *events.WebhookDeleted:
				delete(versions, f.ID)
			}
		}
		from += len(page)
	}
	var hooks []*hook
	for _, all := range versions {
		last := all[len(all)-1].WebhookSaved
		open := func() (*receiver, error) { return c.receiverOf(tenant, last) }
		hooks = append(hooks, &hook{queue: webhooks.Queue(last), versions: all, receiver: sync.OnceValues(open)})
	}
	return hooks, nil
}

// find gives nil for a webhook that has been deleted.
func (c *Channel) find(ctx context.Context, queue outbox.Queue) (*hook, error) {
	hooks, err := c.hooksOf(ctx, queue.Tenant)
	for _, h := range hooks {
		if h.queue == queue.Name {
			return h, nil
		}
	}
	return nil, err
}

// Queues implements [outbox.Channel].
func (c *Channel) Queues(ctx context.Context, tenant string, at events.Position) ([]string, error) {
	hooks, err := c.hooksOf(ctx, tenant)
	var names []string
	for _, h := range hooks {
		if h.at(at) != nil {
			names = append(names, h.queue)
		}
	}
	return names, err
}

// Recipients implements [outbox.Channel]. A webhook is its queue's one recipient, and needs no name.
func (c *Channel) Recipients(ctx context.Context, queue outbox.Queue, n *notice.Notice) ([]string, error) {
	h, err := c.find(ctx, queue)
	if h == nil {
		return nil, err
	}
	then := h.at(n.Position)
	if then == nil || n.Skipped || !webhooks.Wants(then, &n.Notice) {
		return nil, nil
	}
	return []string{""}, nil
}

// Send implements [outbox.Channel].
func (c *Channel) Send(ctx context.Context, message outbox.Message) error {
	h, err := c.find(ctx, message.Queue)
	if err != nil {
		return err
	}
	if h == nil {
		return outbox.ErrNeedless
	}
	to, err := h.receiver()
	if err != nil {
		return err
	}
	body, err := to.body.Of(&message.Notice.Notice)
	if err != nil {
		return outbox.Permanent(err)
	}
	got, err := to.post(ctx, message.ID, body)
	if got.status != 0 {
		return answer{status: got.status}.failure() // Its text may repeat what it was sent.
	}
	return err
}
