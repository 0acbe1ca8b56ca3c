package subscribers

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/message/router/middleware"
	"golang.org/x/sync/singleflight"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/fair"
	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/core/repository"
)

const (
	// window is how many of one tenant's messages a subscriber has under way, those that wait for a retry included.
	// Further events wait in the backlog, which all tenants share, at about 200 bytes each.
	window, backlog = 2000, 1_000_000
	// Of the messages under way, so many are worked on at once, and so many for any one tenant.
	atOnce, atOncePerTenant = 128, 32

	// A failure is tried again this often, within half a second, before the work is parked.
	retriesOfFailure = 4
	// A store that does not answer although the node is ready gets this many, within about a minute.
	retriesOfUnavailable = 16
)

// pipeline is what every subscriber's messages pass through, outermost first: parking, retrying, waiting out an
// outage, a tenant's share of the node, and catching a panic.
type pipeline struct {
	router *message.Router
	areas  *commands.Areas
	outage outage
}

func (p *pipeline) add(name string, source message.Subscriber, handle message.NoPublishHandlerFunc) error {
	park, err := middleware.PoisonQueue(parkingLot{p.areas}, "parked")
	if err != nil {
		return err
	}
	tryAgain := middleware.Retry{
		MaxRetries: retriesOfUnavailable, ShouldRetry: shouldRetry,
		InitialInterval: 10 * time.Millisecond, MaxInterval: 5 * time.Second, Multiplier: math.Sqrt2,
		RandomizationFactor: 0.2,
	}
	handler := p.router.AddConsumerHandler(name, name, source, handle)
	handler.AddMiddleware(park, tryAgain.Middleware, p.outage.waitOut, shareFairly(), middleware.Recoverer)
	return nil
}

// shouldRetry parks a refusal at once, since trying again would not change it. Watermill takes two steps of the
// back-off for each retry when it has this to ask, so the pauses double.
func shouldRetry(try middleware.RetryParams) bool {
	if errors.Is(try.Err, api.Unavailable) {
		return true
	}
	return !repository.IsRefusal(try.Err) && try.RetryNum < retriesOfFailure
}

func shareFairly() message.HandlerMiddleware {
	slots := fair.NewSlots(atOnce, atOncePerTenant)
	return func(next message.HandlerFunc) message.HandlerFunc {
		return func(msg *message.Message) ([]*message.Message, error) {
			return nil, slots.Do(msg.Context(), tenantOf(msg), func() error {
				_, err := next(msg)
				return err
			})
		}
	}
}

func tenantOf(msg *message.Message) string {
	return cmp.Or(msg.Metadata.Get(tenantKey), events.Stream(msg.Metadata.Get("stream")).Tenant())
}

// outage keeps work from using up its retries while the node's stores are away: that is no fault of the work's, and
// /readyz tells of it.
type outage struct {
	ready func(context.Context) error
	// probes lets all who wait share one question to the stores.
	probes singleflight.Group
}

func (o *outage) waitOut(next message.HandlerFunc) message.HandlerFunc {
	return func(msg *message.Message) ([]*message.Message, error) {
		produced, err := next(msg)
		if errors.Is(err, api.Unavailable) {
			ctx := msg.Context()
			_, _, _ = o.probes.Do("", func() (any, error) {
				return nil, retry.Until(ctx, retry.Pauses(500*time.Millisecond), func() error { return o.ready(ctx) })
			})
		}
		return produced, err
	}
}
