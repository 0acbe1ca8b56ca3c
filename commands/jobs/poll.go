package jobs

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// headStart is how long a request is left to the node that gave rise to it. So nodes do not race for each one, and a
// node that dies takes none of the others' with it.
const headStart = 500 * time.Millisecond

// poll is one request for jobs.
type poll struct {
	Handler
	activate      instance.ActivateJob
	most          int
	withVariables bool

	mu   sync.Mutex
	jobs []api.Job
}

// leaseWhatIsFree leases as many jobs as are wanted, or says when one will next be free, if it knows.
func (p *poll) leaseWhatIsFree(ctx context.Context) (next time.Time, err error) {
	views, now := p.Views.For(p.Caller), p.Store.Now()
	part := api.Paging{Limit: min(p.most+executor.AtOnce, paging.MaxLimit)}
	for {
		page, err := views.Work().Jobs(ctx, p.activate.Type, part)
		if err != nil {
			return next, err
		}
		free := page.Items
		if held := slices.IndexFunc(free, func(job events.Due) bool { return job.At.After(now) }); held >= 0 {
			free, next, page.Next = free[:held], earlier(next, free[held].At), ""
		}
		free = slices.DeleteFunc(free, func(job events.Due) bool {
			isLeft := now.Before(job.At.Add(headStart)) && p.isAnothers(job)
			if isLeft {
				next = earlier(next, job.At.Add(headStart))
			}
			return isLeft
		})
		for len(free) > 0 && len(p.jobs) < p.most {
			free, err = p.leaseSome(ctx, free)
			if err != nil {
				return next, err
			}
		}
		if len(p.jobs) == p.most || page.Next == "" {
			return next, nil
		}
		part.Cursor = page.Next
	}
}

// isAnothers reports whether a job is a request that another node has probably given rise to.
func (p *poll) isAnothers(job events.Due) bool {
	_, isRequest := graph.ConnectionOf(p.activate.Type)
	return isRequest && p.Store.SharedLog && !p.Executor.Recent.Has(p.Caller.Tenant, job.InstanceID)
}

// earlier takes the zero time for none.
func earlier(known, other time.Time) time.Time {
	if known.IsZero() || other.Before(known) {
		return other
	}
	return known
}

// leaseSome tries for as many jobs as are still wanted, passing over those that another request here is after, and
// returns the rest.
func (p *poll) leaseSome(ctx context.Context, free []events.Due) ([]events.Due, error) {
	var group errgroup.Group
	group.SetLimit(executor.AtOnce)
	for wanted := p.most - len(p.jobs); wanted > 0 && len(free) > 0; free = free[1:] {
		job := free[0]
		name := p.Caller.Tenant + "/" + instance.PartID(job.InstanceID, job.Visit)
		if _, taken := p.Leasing.LoadOrStore(name, true); taken {
			continue
		}
		wanted--
		group.Go(func() error {
			err := p.lease(ctx, job)
			if errors.Is(err, api.Internal) {
				p.passOver(name, err)
				return nil
			}
			p.Leasing.Delete(name)
			if err != nil {
				// Those who passed it over must look again.
				p.Executor.Signals.Jobs(p.Caller.Tenant, p.activate.Type).Notify()
			}
			return err
		})
	}
	return free, group.Wait()
}

// passOver leaves a damaged request's job taken for a while. It stays the oldest, and must not stop those behind it.
func (p *poll) passOver(name string, cause error) {
	p.Store.Logger.Error("a job is passed over, since its request cannot be read", "job", name, "error", cause)
	leasing := p.Leasing
	time.AfterFunc(time.Minute, func() { leasing.Delete(name) })
}

func (p *poll) lease(ctx context.Context, free events.Due) error {
	token, activate := rand.Text(), p.activate
	activate.Visit, activate.LeaseHash = free.Visit, access.HashSecret(token)
	result, err := p.Executor.ExecuteWithKey(ctx, free.InstanceID, activate, repository.Idempotency{})
	if errors.Is(err, api.NotFound) {
		return nil
	}
	if err != nil || len(result.Facts) == 0 {
		return err
	}
	view, err := p.Executor.Gate.Open(ctx, result.Snapshot)
	if err != nil {
		return err
	}
	job := view.Job(free.Visit)
	if p.withVariables {
		job = view.JobWithVariables(free.Visit)
	}
	job.Type, job.Lease = activate.Type, token
	p.mu.Lock()
	defer p.mu.Unlock()
	p.jobs = append(p.jobs, job)
	return nil
}
