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

// HTTPWorker is the built-in worker of http nodes. It takes jobs by their leases, as any worker does, so it needs no
// checkpoint and one node sends each. Every connection that is used has a lane of its own, so that a slow one holds
// up no other.
type HTTPWorker struct {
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

// NewHTTPWorker must be called before the feed runs.
func NewHTTPWorker(areas *commands.Areas) *HTTPWorker {
	w := &HTTPWorker{areas: areas, lanes: map[connections.Use]bool{}, idle: make(chan struct{})}
	w.taking, w.stopTaking = context.WithCancel(areas.Store.Life)
	areas.Store.Feed.Observe(w.observe)
	return w
}

// Run works until it has been drained, or the store's life ends.
func (w *HTTPWorker) Run() {
	store := w.areas.Store
	used := func(part api.Paging) (api.Page[connections.Use], error) {
		return w.areas.Views.At("", store.Seen()).Connections().Uses(w.taking, part)
	}
	// Reading the views fails only while the node is not ready, which it reports.
	_ = retry.Until(w.taking, retry.Pauses(time.Second), func() error {
		return paging.Each(used, func(use connections.Use) error {
			w.openLane(use)
			return nil
		})
	})
	<-w.taking.Done()
	w.mu.Lock()
	w.lanes = nil
	w.mu.Unlock()
	w.running.Wait()
	close(w.idle)
}

// Drain takes no further job, and waits a while for the answers to those in hand. A request that is cut off is sent
// again, unless its instance has been cancelled meanwhile: then nobody would learn that there is something to undo.
func (w *HTTPWorker) Drain(most time.Duration) {
	w.stopTaking()
	select {
	case <-w.idle:
	case <-time.After(most):
	}
}

func (w *HTTPWorker) observe(batch []events.Event) {
	for i := range batch {
		offered, isJob := batch[i].Fact.(*events.JobOffered)
		if !isJob {
			continue
		}
		if id, isRequest := graph.ConnectionOf(offered.Type); isRequest {
			w.openLane(connections.Use{Tenant: batch[i].Stream.Tenant(), ID: id})
		}
	}
}

func (w *HTTPWorker) openLane(use connections.Use) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.lanes != nil && !w.lanes[use] {
		w.lanes[use] = true
		w.running.Go(func() { w.runLane(use) })
	}
}

// runLane leases only as many jobs as it can begin at once, so no lease runs out in a queue.
func (w *HTTPWorker) runLane(use connections.Use) {
	life := w.areas.Store.Life
	busy := make(chan struct{}, requestsAtOnce)
	for {
		busy <- struct{}{} // It waits for a free place.
		<-busy
		if w.taking.Err() != nil {
			return
		}
		for _, job := range w.activate(life, use, requestsAtOnce-len(busy)) {
			busy <- struct{}{}
			w.running.Go(func() {
				response, err := w.areas.Connections(access.System(use.Tenant, "")).Send(life, job)
				<-busy
				if err == nil && life.Err() == nil {
					err = w.answer(life, use.Tenant, job, response)
				}
				w.logLoss(use, job, err)
			})
		}
	}
}

func (w *HTTPWorker) jobs(tenant string) jobs.Requests {
	return jobs.RequestsOf(w.areas.Jobs(access.System(tenant, "")))
}

// activate outlasts any outage.
func (w *HTTPWorker) activate(ctx context.Context, use connections.Use, most int) (leased []api.Job) {
	failing := false
	_ = retry.Until(w.taking, retry.Pauses(time.Second), func() (err error) {
		leased, err = w.jobs(use.Tenant).Activate(ctx, w.taking, use.ID, most)
		if err != nil && !failing && ctx.Err() == nil {
			w.areas.Store.Logger.Warn("requests cannot be taken, and will be tried again", "tenant", use.Tenant,
				"connection", use.ID, "error", err)
		}
		failing = true
		return err
	})
	return leased
}

// answer holds on to a response while the lease lasts, if the log is away or the instance suspended.
func (w *HTTPWorker) answer(ctx context.Context, tenant string, job api.Job, response instance.Response) error {
	return retry.Until(ctx, retry.Pauses(time.Second), func() error {
		err := w.jobs(tenant).Answer(ctx, job, response)
		mayPass := errors.Is(err, api.Unavailable) || errors.Is(err, api.Suspended)
		if err != nil && (!mayPass || w.areas.Store.Now().After(job.LeaseEnds)) {
			return backoff.Permanent(err)
		}
		return err
	})
}

// logLoss tells of an attempt whose end is not in the log. A job that is over, as after a cancel, is no loss.
func (w *HTTPWorker) logLoss(use connections.Use, job api.Job, err error) {
	if err != nil && !errors.Is(err, api.LeaseLost) && w.areas.Store.Life.Err() == nil {
		w.areas.Store.Logger.Warn("a request is not recorded, and is sent again when its lease has run out",
			"tenant", use.Tenant, "connection", use.ID, "job", job.ID, "error", err)
	}
}
