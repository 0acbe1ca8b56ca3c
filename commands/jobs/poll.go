package jobs

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// poll is one request for jobs.
type poll struct {
	Handler
	activate instance.ActivateJob
	most     int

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
			free, next, page.Next = free[:held], free[held].At, ""
		}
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
	job.Type, job.Lease = activate.Type, token
	p.mu.Lock()
	defer p.mu.Unlock()
	p.jobs = append(p.jobs, job)
	return nil
}
