package subscribers

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands"
	"github.com/flowledger/flowledger/commands/jobs"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/projections/connections"
)

// requestsAtOnce is how many requests one node has under way through one connection.
const requestsAtOnce = 32

// DefaultDrainTime is how long a node that is stopped waits for the answers to its requests.
const DefaultDrainTime = 10 * time.Second

// Requests is the built-in worker of http nodes. It takes jobs by their leases, as any worker does, so it needs no
// checkpoint and one node sends each. Every connection that is used has a lane of its own, so that a slow one holds
// up no other.
type Requests struct {
	areas   *commands.Areas
	running sync.WaitGroup
	// taking lasts while further jobs are taken.
	taking     context.Context
	stopTaking context.CancelFunc
	// idle is closed after that, when none is in hand.
	idle chan struct{}

	mu sync.Mutex
	// lanes is nil once no more may open.
	lanes map[connections.Use]bool
}

// NewRequests must be called before the feed runs.
func NewRequests(areas *commands.Areas) *Requests {
	r := &Requests{areas: areas, lanes: map[connections.Use]bool{}, idle: make(chan struct{})}
	r.taking, r.stopTaking = context.WithCancel(areas.Store.Life)
	areas.Store.Feed.Observe(r.observe)
	return r
}

// Run works until it has been drained, or the store's life ends.
func (r *Requests) Run() {
	store := r.areas.Store
	used := func(part api.Paging) (api.Page[connections.Use], error) {
		return r.areas.Views.At("", store.Seen()).Connections().Uses(r.taking, part)
	}
	// Reading the views fails only while the node is not ready, which it reports.
	_ = retry.Until(r.taking, retry.Pauses(time.Second), func() error {
		return paging.Each(used, func(use connections.Use) error {
			r.openLane(use)
			return nil
		})
	})
	<-r.taking.Done()
	r.mu.Lock()
	r.lanes = nil
	r.mu.Unlock()
	r.running.Wait()
	close(r.idle)
}

// Drain takes no further job, and waits a while for the answers to those in hand. A request that is cut off is sent
// again, unless its instance has been cancelled meanwhile: then nobody would learn that there is something to undo.
func (r *Requests) Drain(most time.Duration) {
	r.stopTaking()
	select {
	case <-r.idle:
	case <-time.After(most):
	}
}

func (r *Requests) observe(batch []events.Event) {
	for i := range batch {
		offered, isJob := batch[i].Fact.(*events.JobOffered)
		if !isJob {
			continue
		}
		if id, isRequest := graph.ConnectionOf(offered.Type); isRequest {
			r.openLane(connections.Use{Tenant: batch[i].Stream.Tenant(), ID: id})
		}
	}
}

func (r *Requests) openLane(use connections.Use) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lanes != nil && !r.lanes[use] {
		r.lanes[use] = true
		r.running.Go(func() { r.runLane(use) })
	}
}

// runLane leases only as many jobs as it can begin at once, so no lease runs out in a queue.
func (r *Requests) runLane(use connections.Use) {
	life := r.areas.Store.Life
	busy := make(chan struct{}, requestsAtOnce)
	for {
		busy <- struct{}{} // It waits for a free place.
		<-busy
		if r.taking.Err() != nil {
			return
		}
		for _, job := range r.activate(life, use, requestsAtOnce-len(busy)) {
			busy <- struct{}{}
			r.running.Go(func() {
				response, err := r.areas.Connections(access.System(use.Tenant, "")).Send(life, job)
				<-busy
				if err == nil && life.Err() == nil {
					err = r.answer(life, use.Tenant, job, response)
				}
				r.logLoss(use, job, err)
			})
		}
	}
}

func (r *Requests) jobs(tenant string) jobs.Requests {
	return jobs.RequestsOf(r.areas.Jobs(access.System(tenant, "")))
}

// activate outlasts any outage.
func (r *Requests) activate(ctx context.Context, use connections.Use, most int) (leased []api.Job) {
	failing := false
	_ = retry.Until(r.taking, retry.Pauses(time.Second), func() (err error) {
		leased, err = r.jobs(use.Tenant).Activate(ctx, r.taking, use.ID, most)
		if err != nil && !failing && ctx.Err() == nil {
			r.areas.Store.Logger.Warn("requests cannot be taken, and will be tried again", "tenant", use.Tenant,
				"connection", use.ID, "error", err)
		}
		failing = true
		return err
	})
	return leased
}

// answer holds on to a response while the lease lasts, if the log is away or the instance suspended.
func (r *Requests) answer(ctx context.Context, tenant string, job api.Job, response instance.Response) error {
	return retry.Until(ctx, retry.Pauses(time.Second), func() error {
		err := r.jobs(tenant).Answer(ctx, job, response)
		mayPass := errors.Is(err, api.Unavailable) || errors.Is(err, api.Suspended)
		if err != nil && (!mayPass || r.areas.Store.Now().After(job.LeaseEnds)) {
			return backoff.Permanent(err)
		}
		return err
	})
}

// logLoss tells of an attempt whose end is not in the log. A job that is over, as after a cancel, is no loss.
func (r *Requests) logLoss(use connections.Use, job api.Job, err error) {
	if err != nil && !errors.Is(err, api.LeaseLost) && r.areas.Store.Life.Err() == nil {
		r.areas.Store.Logger.Warn("a request is not recorded, and is sent again when its lease has run out",
			"tenant", use.Tenant, "connection", use.ID, "job", job.ID, "error", err)
	}
}
